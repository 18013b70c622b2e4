extends "res://tour/act.gd"
## Works the door, the drawer, the hatch, the lever and the wheel.


func play() -> void:
	var door: VelocityHinge = find(^"Door/Hinge")
	await stand(Vector3(-1.1, 0, 1.0), point_of(door))
	await _turn(door, Vector3(0.75, 0, 0.08), deg_to_rad(-60), 1.0)
	expect("degrees that the door opens for 60", -rad_to_deg(door.value), 57.0, 63.0)
	await let_go(right)

	var drawer: VelocitySlider = find(^"Drawer/Slider")
	await stand(Vector3(-0.75, 0, 1.0), point_of(drawer))
	await take(right, pose_of(drawer) * Vector3(0, 0, 0.28))
	await shift(right, Vector3(0.1, 0.2, 0.25), 0.8)
	await wait(0.2)
	expect("cm that the drawer opens for a crooked pull of 25", 100.0 * drawer.value, 24.0, 26.0)
	await let_go(right)

	var hatch: VelocityHinge = find(^"Hatch/Hinge")
	await stand(Vector3(0.25, 0, 0.8), point_of(hatch))
	await _turn(hatch, Vector3(0, 0, 0.55), deg_to_rad(50), 0.8)
	expect("degrees that the hatch lifts for 50", rad_to_deg(hatch.value), 47.0, 53.0)
	await let_go(right)
	await wait(1.5)
	expect("degrees once it has fallen", rad_to_deg(hatch.value), -1.0, 2.0)

	var lever: VelocityHinge = find(^"Lever/Hinge")
	await stand(Vector3(1.1, 0, 0.8), point_of(lever))
	await _turn(lever, Vector3(0.05, 0.4, 0), 0.8 * lever.detent_spacing, 0.6)
	await let_go(right)
	await wait(2.0)
	expect("the detent that the lever settles in", lever.value / lever.detent_spacing, 0.9, 1.1)

	var wheel: VelocityHinge = find(^"Wheel/Hinge")
	var flag := find(^"Flagpole/Flag")
	var lowered := flag.position.y
	await stand(Vector3(1.7, 0, 1.0), point_of(wheel))
	await _turn(wheel, Vector3(0, 0.305, 0.1), 2.0 * TAU, 4.0)
	expect("turns of the wheel for 2", wheel.value / TAU, 1.95, 2.05)
	expect("m that it hoists the flag", flag.position.y - lowered, 1.5, 1.7)
	await let_go(right)


## Takes a hinge by a point in its own space, and carries the hand round its axis.
func _turn(hinge: VelocityHinge, handle: Vector3, angle: float, duration: float) -> void:
	var start := pose_of(hinge)
	await take(right, start * handle)
	var wrist := hand_pose(right).basis
	var step := func(share: float) -> void:
		var point := handle.rotated(hinge.axis, angle * smoothstep(0.0, 1.0, share))
		put(right, Transform3D(wrist, start * point))
	await animate(duration, step)
	await wait(0.3)
