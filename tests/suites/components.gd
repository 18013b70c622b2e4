extends "res://suites/player/suite.gd"
## A game replaces a component by adding a new one and then freeing the old.


func replace(type: StringName, body: Node) -> Node:
	var old = add(type, {}, body)
	await ticks(3)
	var new = add(type, {}, body)
	await ticks(3)
	await clear([old])
	return new


func test_a_body_stays_grabbable():
	var body = add_block(Vector3.ONE * 0.1, at(0, 1, 0), &"RigidBody3D", {gravity_scale = 0.0})
	var grabbable := await replace(&"HeftGrabbable", body)
	var hand = await hold(right, body, body.transform)
	check_equal("hands", grabbable.get_hands(), [hand])


func test_a_wall_stays_climbable():
	add_floor()
	var wall := add_wall(-0.5)
	await add_rig()
	var grabs := watch((await replace(&"HeftClimbable", wall)).grabbed)
	await close_at(right, at(0.3, 1.2, -0.47))
	check_equal("grabs", grabs, [[rig.right_hand]])


func test_a_block_stays_stabbable():
	var block = add_block(Vector3.ONE, at(0, 1, -1.3))
	await replace(&"HeftStabbable", block)
	var blade = add_rod(at(0, 1, 0), Vector3(0.01, 0.03, 0.6))
	var tip = add(&"HeftTip", {position = Vector3(0, 0, -0.6)}, blade)
	await hold(right, blade, blade.transform)
	await slide(right, Vector3(0, 1, -0.35), 3.0)
	await seconds(0.2)
	check_equal("stabbed", tip.get_stabbed(), block)
