extends "res://tour/act.gd"
## Presses a cube on the table and throws it, pushes a crate, lifts another, and hits balls.

const BallMachine := preload("res://parts/ball_machine.gd")


func play() -> void:
	await _press_and_throw()
	await stand(Vector3(-2, 0, 1.6), Vector3(-2, 1, 0.6))
	expect("cm that the balloon pushes the crate", await _push_with(^"Things/Balloon"), 0.0, 2.0)
	expect("cm that the box pushes it", await _push_with(^"Things/Box"), 10.0)
	await _lift_the_heavy_crate()
	await _play_tennis()
	await stand(Vector3(1.5, 0, 3.2), Vector3(1.5, 1, 2.7))
	await poke(right, find(^"Reset"))
	await wait(1.0)
	expect("cans down after the reset button", _count_fallen_cans(), 0, 0)


func _press_and_throw() -> void:
	var cube: VelocityGrabbable = find(^"Things/Cube2")
	await stand(Vector3(-0.3, 0, 1.8), point_of(cube))
	var height := point_of(cube).y
	await take_by_side(right, point_of(cube), 0.07)
	await shift(right, Vector3.UP * 0.1, 0.2)
	await wait(0.2)
	var offset := point_of(cube) - hand_pose(right).origin
	await shift(right, Vector3.DOWN * 0.35, 0.3)
	await wait(0.5)
	expect(
		"mm that a held cube sinks into the table", 1000 * (height - point_of(cube).y), -5.0, 5.0
	)
	await shift(right, Vector3.UP * 0.7)
	await wait(0.2)
	var gap := point_of(cube).distance_to(hand_pose(right).origin + offset)
	expect("mm from the hand once free", 1000 * gap, 0.0, 5.0)

	const FLIGHT_TIME := 0.5
	var from := Vector3(0, 1.55, 1.2)
	var target := Vector3(0, 1.2, -1.8)
	var velocity := (target - from) / FLIGHT_TIME - cube.get_gravity() * FLIGHT_TIME / 2.0
	look(target)
	await throw(right, from, velocity)
	var share := cube.linear_velocity.length() / velocity.length()
	expect("speed of the throw, as a share of the hand's", share, 0.85, 1.1)
	await wait(2.0)
	expect("cans of 10 knocked down", _count_fallen_cans(), 3, 10)


func _count_fallen_cans() -> int:
	var is_down := func(can: Node3D) -> bool: return can.position.y < 1.0 or can.basis.y.y < 0.9
	return find(^"Cans").get_children().filter(is_down).size()


func _push_with(path: NodePath) -> float:
	var crate := find(^"Things/Crate")
	var start := point_of(crate)
	var home := point_of(find(path))
	await take_by_side(right, home, 0.12)
	var offset := hand_pose(right).origin - point_of(find(path))
	await move(right, start + Vector3(0, 0.01, 0.32) + offset)
	await shift(right, Vector3.FORWARD * 0.25, 1.0)
	await shift(right, Vector3.BACK * 0.25)
	await move(right, home + offset)
	await let_go(right)
	return 100.0 * point_of(crate).distance_to(start)


func _lift_the_heavy_crate() -> void:
	var crate := find(^"Things/HeavyCrate")
	var start := point_of(crate)
	await stand(Vector3(start.x, 0, start.z + 0.65), start)
	await take_by_side(right, start, 0.28)
	await shift(right, Vector3.UP * 0.3, 1.0)
	expect("cm that one hand lifts 50 kg", 100.0 * (point_of(crate).y - start.y), -1.0, 5.0)
	await let_go(right)
	await take_by_side(left, start, 0.28)
	await take_by_side(right, start, 0.28)
	shift(left, Vector3.UP * 0.3, 1.0)
	await shift(right, Vector3.UP * 0.3, 1.0)
	await wait(0.5)
	expect("cm that two hands lift it", 100.0 * (point_of(crate).y - start.y), 25.0, 35.0)
	await let_go(left)
	await let_go(right)


func _play_tennis() -> void:
	const SERVES := 5
	const SWING_TIME := 0.12
	var machine: BallMachine = find(^"BallMachine")
	var racket := find(^"Things/Racket")
	await stand(Vector3(2.1, 0, 1.9), point_of(machine) + Vector3.UP)
	await take(right, point_of(racket))
	await shift(right, Vector3.UP * 0.4, 0.3)
	# The racket's face, which is its X, looks down the court; its head is 38 cm from the grip.
	var wrist := Basis(Vector3.BACK, Vector3.DOWN, Vector3.RIGHT)
	var contact := Transform3D(wrist, point_of(machine.target) + Vector3.RIGHT * 0.38)
	var returned := 0
	for _serve in SERVES:
		await reach(right, contact.translated(Vector3.BACK * 0.4))
		var ball: RigidBody3D = await machine.served
		await wait(BallMachine.FLIGHT_TIME - SWING_TIME / 2.0 - 0.01)
		await shift(right, Vector3.FORWARD * 0.8, SWING_TIME)
		returned += int(ball.linear_velocity.dot(-station.global_basis.z) > 3.0)
	expect("balls of 5 returned with a 10 m/s swing", returned, SERVES, SERVES)
	await let_go(right)
