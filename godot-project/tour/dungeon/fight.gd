extends "res://tour/dungeon/part.gd"
## Fights the guard with the flail, the shield and the sword, and drags it away.

const GUARD := Vector3(0.28, 1.2, -0.15)


func play() -> void:
	await walk_to(2.1, -10.0)
	await look_at_point(Vector3(2.1, TOP + 1.2, -13))
	await hold_at(right, Vector3(0.1, 1.3, -0.2), 0.3)
	await fetch(right, "Flail/Handle")
	await hold_at(right, Vector3(0.35, 1.4, -0.3))
	await reload("with the flail")
	await _meet_guard()
	await _swing_flail()
	await _block()
	await _stab()
	await _cut_down()
	await _drag()


func _health() -> int:
	return thing("Enemy").get(&"health")


func _distance() -> float:
	return point_of(thing("Enemy")).distance_to(feet())


func _meet_guard() -> void:
	await walk_to(4.2, -10.0)
	await walk_to(4.2, -10.6)
	await look_at_point(Vector3(4.2, TOP + 1.3, -12))
	await wait_until(func() -> bool: return _distance() < 1.02)
	expect("m to which the guard walks up", _distance(), 0.9, 1.02)


## Sweeps the right arm across the body, about the shoulders, from one angle to another.
func _sweep(from: float, to: float, radius: float, duration: float) -> void:
	var pose_at := func(angle: float) -> Transform3D:
		var arm := Basis(Vector3.UP, angle)
		return Transform3D(arm, Vector3(0, 1.4, 0) + arm * Vector3.FORWARD * radius)
	await glide(right, pose_at.call(from), 0.6)
	await wait(0.1)
	var step := func(share: float) -> void:
		right.pose = pose_at.call(lerpf(from, to, smoothstep(0.0, 1.0, share)))
	await animate(duration, step)
	await wait(0.3)


func _swing_flail() -> void:
	var health := _health()
	for _try in 3:
		if _health() == health:
			await _sweep(-2.0, 0.7, 0.5, 0.55)
	expect("health that the flail takes", health - _health(), 1, 4)
	await hold_at(right, Vector3(0.6, 1.1, 0.1))
	await let_go(right)


func _block() -> void:
	await take(right, point_of(thing("Sword")))
	await glide(right, Transform3D(Basis(Vector3.RIGHT, 1.2), GUARD), 0.5)
	await hold_at(left, Vector3(-0.25, 1.6, 0.0), 0.3)
	await take(left, point_of(thing("Shield")))
	await hold_at(left, Vector3(-0.4, 1.4, 0.0), 0.3)
	await hold_at(left, Vector3(-0.22, 1.3, -0.3), 0.3)
	var blocks := watch(Signal(thing("Enemy"), &"blocked"))
	await wait_until(func() -> bool: return not blocks.is_empty(), 4.5)
	expect("punches blocked by the shield", blocks.size(), 1)
	await hold_at(left, Vector3(-0.5, 1.1, -0.1), 0.3)


func _stab() -> void:
	var chest := player.to_local(thing("Enemy/Skeleton/Ragdoll/Chest").global_position)
	var start := Transform3D(Basis(), Vector3(0.12, chest.y, 0.3)).looking_at(chest)
	await glide(right, start, 0.7)
	await wait(0.2)
	await glide(right, start.translated_local(Vector3.FORWARD * 0.45), 0.2)
	await wait(0.2)
	await reload("with the sword in the guard")
	expect("m that the sword is in the guard", (thing("Sword/Tip") as HeftTip).get_depth(), 0.05)
	await glide(right, start, 0.4)
	await wait(0.2)


func _cut_down() -> void:
	for _cut in 10:
		if _health() > 0:
			await _sweep(-1.3, 0.3, 0.3, 0.3)
	await glide(right, Transform3D(Basis(Vector3.RIGHT, 1.2), GUARD), 0.5)
	await look_at_point(point_of(thing("Enemy")))
	await wait(1.5)
	expect("m up to the fallen guard's head", _bone("Head").y - TOP, 0.0, 0.5)


func _bone(title: String) -> Vector3:
	return point_of(thing("Enemy/Skeleton/Ragdoll/" + title))


func _drag() -> void:
	await hold_at(left, Vector3(-0.5, 1.1, 0.1), 0.3)
	await let_go(left)
	var head := _bone("Head")
	var spot := head + (feet() - head).slide(Vector3.UP).normalized() * 0.6
	await walk_to(spot.x, spot.z)
	await set_eye_height(0.9)
	await take(left, _bone("Head") + Vector3.UP * 0.13)
	shift(left, Vector3.UP * 0.45)
	await set_eye_height(1.5)
	await look_at_point(_bone("Chest"))
	expect("hands on the guard", float(hand_of(left).get_held_node() is PhysicalBone3D), 1.0)
	await reload("dragging the guard")
	var start := _bone("Hips")
	var is_far_side := start.z < -11.3
	await walk_to(3.4, -9.2 if is_far_side else -13.0, 0.35)
	expect("m that the guard is dragged", _bone("Hips").distance_to(start), 0.8)
	await let_go(left)
	await set_eye_height(1.65)
