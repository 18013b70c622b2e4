extends "res://tour/dungeon/part.gd"
## Fetches the key, unlocks the chest, carries it to the altar and opens the door.


func play() -> void:
	await look_at_point(Vector3(-3.3, TOP + 2.0, -14))
	await walk_to(-3.4, -11.25)
	await hold_at(right, Vector3(0.25, 1.45, -0.3), 0.3)
	await fetch(right, "Key")
	await _unlock()
	await _carry_chest()
	await _open_door()


func _unlock() -> void:
	await look_at_point(point_of(thing("Chest")))
	var keyhole := pose_of(thing("Chest/Lock/Keyhole"))
	await bring(right, "Key/Plug", keyhole.translated_local(Vector3.BACK * 0.12))
	await bring(right, "Key/Plug", keyhole)
	await reload("with the key in the lock")
	await bring(right, "Key/Plug", keyhole.rotated_local(Vector3.FORWARD, 1.7))
	await let_go(right)
	await shift(right, Vector3(0.1, 0, 0.2), 0.3)
	var lid := pose_of(thing("Chest/Lid"))
	var handle := Vector3(-0.05, 0.03, 0.37)
	await take(left, lid * handle)
	var swing := func(share: float) -> void:
		var place := lid * handle.rotated(Vector3.LEFT, 1.2 * sin(PI * share))
		put(left, Transform3D(hand_pose(left).basis, place))
	animate(1.6, swing)
	await wait(0.8)
	expect("degrees that the unlocked lid opens", rad_to_deg(thing("Chest/Lid").get(&"value")), 55)
	await wait(0.9)
	await let_go(left)
	await rest()


func _carry_chest() -> void:
	var start := pose_of(thing("Chest"))
	for hand: Controller in [left, right]:
		var side := -1.0 if hand == left else 1.0
		await move(hand, start * Vector3(0.4 * side, 0.2, 0.3), 0.3)
		await take(hand, start * Vector3(0.33 * side, 0.18, 0))
	shift(left, Vector3(0, 0.15, 0.1))
	await shift(right, Vector3(0, 0.15, 0.1))
	await walk_to(-2.6, -11.25, 0.4)
	expect_held(left, "Chest")
	await reload("with the chest")
	await walk_to(-1.8, -11.25, 0.4)
	shift(left, Vector3(0, -0.1, -0.1))
	await shift(right, Vector3(0, -0.1, -0.1))
	let_go(left)
	await let_go(right)
	await wait(0.4)
	expect("chests on the altar", float(thing("Altar").get(&"item") == thing("Chest")), 1.0)
	var inside := func(ingot: Node3D) -> bool:
		return point_of(ingot).distance_to(point_of(thing("Chest"))) < 0.27
	expect("ingots still in it", thing("Gold").get_children().filter(inside).size(), 4)
	shift(left, Vector3(-0.1, 0.1, 0.35), 0.3)
	await shift(right, Vector3(0.1, 0.1, 0.35), 0.3)
	await rest()


func _open_door() -> void:
	await walk_to(-1.3, -9.3)
	await turn(3)
	var lever := pose_of(thing("Door/Hinge/Lever")) * Vector3(-0.1, 0, 0.1)
	await look_at_point(lever)
	await take(left, lever)
	expect_held(left, "Door/Hinge/Lever")
	await shift(left, Vector3.DOWN * 0.07, 0.3)
	var hinge := point_of(thing("Door/Hinge"))
	var start := hand_pose(left).translated(-hinge)
	for stage in 2:
		var swing := func(share: float) -> void:
			var angle := -0.75 * (stage + smoothstep(0.0, 1.0, share))
			put(left, start.rotated(Vector3.UP, angle).translated(hinge))
		await animate(0.7, swing)
		if stage == 0:
			await reload("at the half-open door")
	await wait(0.2)
	await let_go(left)
	expect("degrees that the door opens", -rad_to_deg(thing("Door/Hinge").get(&"value")), 75)
	await rest()
	await look_at_point(Vector3(3, TOP + 1.3, -10))
	await walk_to(-1.0, -9.95)
	await walk_to(0.9, -10.0)
	await turn(-3)
	expect("m past the door", feet().x + 0.5, 1.3)
