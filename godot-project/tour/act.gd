extends RefCounted
## The base of each part of the tour: ways to move the player, and to judge what happens.
## Points and poses are in the station's own space.

const Controller := preload("res://addons/heft/rig/simulated_controller.gd")

const REST := Vector3(0.25, 1.25, -0.25)

var player: HeftRig
var station: Node3D
var failures := 0
var left: Controller:
	get:
		return player.simulated.left
var right: Controller:
	get:
		return player.simulated.right


## Each act overrides this.
func play() -> void:
	await wait(0.0)


## Prints a measurement, which must be from `low` to `high`.
func expect(label: String, value: float, low: float, high := INF) -> void:
	var line := "  %s: %s" % [label, String.num(value, 2).trim_suffix(".0")]
	if not (value >= low and value <= high):
		failures += 1
		line += "  FAILED, wanted %s to %s" % [low, high]
	print(line)


func find(path: NodePath) -> Node3D:
	return station.get_node(path)


func pose_of(node: Node3D) -> Transform3D:
	return station.global_transform.affine_inverse() * node.global_transform


func point_of(node: Node3D) -> Vector3:
	return pose_of(node).origin


## An array that gains the arguments of each emission from now on.
func watch(source: Signal) -> Array[Array]:
	var seen: Array[Array] = []
	source.connect(func(...arguments: Array) -> void: seen.append(arguments))
	return seen


## Before each frame, calls `step` with the share of `duration` that has gone by.
func animate(duration: float, step: Callable) -> void:
	var time := 0.0
	while time < duration:
		time += await player.simulated.frame_began
		step.call(minf(time / duration, 1.0))


func wait(duration: float) -> void:
	await animate(duration, func(_share: float) -> void: pass)


## Teleports to a point, with the hands at rest, and turns the head to another.
func stand(point: Vector3, watched: Vector3) -> void:
	await rest()
	player.simulated.head.basis = Basis()
	await wait(0.05)
	player.teleport(station.global_transform.translated_local(point))
	look(watched)
	await wait(0.3)


func look(point: Vector3) -> void:
	var target := player.to_local(station.to_global(point))
	player.simulated.head = player.simulated.head.looking_at(target)


func rest() -> void:
	glide(left, Controller.grip_for(Transform3D(Basis(), REST * Vector3(-1, 1, 1))), 0.4)
	await glide(right, Controller.grip_for(Transform3D(Basis(), REST)), 0.4)


func hand_pose(hand: Controller) -> Transform3D:
	return pose_of(player) * hand.pose


func put(hand: Controller, pose: Transform3D) -> void:
	hand.pose = (pose_of(player).affine_inverse() * pose).orthonormalized()


## An eased move to a pose in the rig's space.
func glide(hand: Controller, pose: Transform3D, duration: float) -> void:
	var start := hand.pose
	var step := func(share: float) -> void:
		hand.pose = start.interpolate_with(pose, smoothstep(0.0, 1.0, share))
	await animate(duration, step)


func reach(hand: Controller, pose: Transform3D, duration := 0.5) -> void:
	await glide(hand, (pose_of(player).affine_inverse() * pose).orthonormalized(), duration)


## Moves a hand without turning it.
func move(hand: Controller, point: Vector3, duration := 0.5) -> void:
	await reach(hand, Transform3D(hand_pose(hand).basis, point), duration)


func shift(hand: Controller, by: Vector3, duration := 0.5) -> void:
	await move(hand, hand_pose(hand).origin + by, duration)


## Moves a hand to a point and closes it.
func take(hand: Controller, point: Vector3) -> void:
	await move(hand, point)
	await wait(0.1)
	hand.grip = 1.0
	await wait(0.15)


## Takes a thing by its side, which is `half_width` from a point. A solid hand would knock it away
## if it came straight.
func take_by_side(hand: Controller, point: Vector3, half_width: float) -> void:
	var outwards := Vector3.LEFT if hand == left else Vector3.RIGHT
	var side := point + outwards * half_width
	await move(hand, side + outwards * 0.04 + Vector3.UP * 0.3)
	await move(hand, side + outwards * 0.04, 0.3)
	await take(hand, side)


func let_go(hand: Controller) -> void:
	hand.grip = 0.0
	await wait(0.15)


## Pushes the fingertips into a button and draws them back.
func poke(hand: Controller, button: TraceButton) -> void:
	var above := pose_of(button).translated_local(Vector3.UP * 0.2)
	await reach(hand, above)
	await reach(hand, pose_of(button).translated_local(Vector3.UP * 0.07), 0.2)
	await reach(hand, above, 0.2)


## Throws what the hand holds, letting go at `from` with this velocity.
func throw(hand: Controller, from: Vector3, velocity: Vector3) -> void:
	const SWING_TIME := 0.25
	const RELEASE := 0.8
	var start := from - velocity * SWING_TIME * (RELEASE - 0.25)
	await move(hand, start)
	var wrist := hand_pose(hand).basis
	# It speeds up for the first half of the swing, and then keeps its speed.
	var step := func(share: float) -> void:
		var way := share * share if share < 0.5 else share - 0.25
		put(hand, Transform3D(wrist, start + velocity * SWING_TIME * way))
		hand.grip = float(share < RELEASE)
	await animate(SWING_TIME, step)
