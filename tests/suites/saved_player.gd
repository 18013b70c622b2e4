extends "res://suites/player/suite.gd"
## The ready player's State, which puts things back in the hands and on the belt after a load.


func add_level() -> Node3D:
	var level = add(&"Node3D")
	place("spear", at(0.3, 1.2, -0.8), level)
	place("knife", at(0, 1, -2), level)
	var crate = add_block(
		Vector3.ONE * 0.4, at(-0.5, 1.2, -0.4), &"VelocityGrabbable", {mass = 8.0}
	)
	crate.reparent(level)
	crate.name = "Crate"
	return level


func copy_of(level: Node) -> PackedScene:
	for node in level.find_children("*", "", true, false):
		node.owner = level
		node.scene_file_path = ""
	var scene := PackedScene.new()
	scene.pack(level)
	return scene


func grips_in(level: Node) -> Array:
	return [
		level.get_node("Spear").to_local(rig.right_hand.get_drawn_transform().origin),
		level.get_node("Crate").to_local(rig.left_hand.get_drawn_transform().origin),
	]


func test_things_come_back_to_the_same_grips_wherever_the_hands_have_gone():
	add_floor()
	await add_rig(Transform3D(), "player")
	var level := add_level()
	rig.get_node("Belt/LeftHip").insert(level.get_node("Knife"))
	rig.right_hand.grab(level.get_node("Spear"))
	rig.left_hand.grab(level.get_node("Crate"))
	await seconds(0.6)
	var grips := grips_in(level)
	var text := var_to_str(rig.get_node("State").capture(level))
	var scene := copy_of(level)
	level.free()
	await walk(0.5)
	await flick(Vector2(1, 0))
	await reach(left, at(-0.5, 0.8, 0.2))
	await reach(right, at(0.5, 1.7, 0.1, turned(Vector3.UP, 40)))
	level = scene.instantiate()
	add_child(level)
	rig.get_node("State").restore(str_to_var(text), level)
	await seconds(1.5)
	check_near("feet", rig.locomotion.get_feet(), Vector3.ZERO, 0.01)
	check_equal("worn", rig.get_node("Belt/LeftHip").item, level.get_node("Knife"))
	check_near("grip on the spear", grips_in(level)[0], grips[0], 0.005)
	check_near("grip on the crate", grips_in(level)[1], grips[1], 0.005)


func test_a_rider_is_put_back_on_the_board():
	await add_rig(Transform3D(), "player")
	var level = add(&"Node3D")
	place("water", Transform3D(), level)
	var board = place("paddle_board", at(3, 0, 0), level).get_node("Board")
	var path: NodePath = level.get_path_to(board)
	rig.riding.get_on(board)
	await seconds(0.5)
	var state: Dictionary = rig.get_node("State").capture(level)
	var scene := copy_of(level)
	level.free()
	level = scene.instantiate()
	add_child(level)
	rig.get_node("State").restore(state, level)
	await seconds(0.5)
	check_equal("board", rig.riding.get_board(), level.get_node(path))
	check_near("feet", rig.locomotion.get_feet(), state.spot.origin, 0.1)


func test_what_is_missing_is_named_and_the_rest_is_restored():
	add_floor()
	await add_rig(Transform3D(), "player")
	var level := add_level()
	rig.right_hand.grab(level.get_node("Spear"))
	rig.left_hand.grab(level.get_node("Crate"))
	var state: Dictionary = rig.get_node("State").capture(level)
	level.get_node("Spear").free()
	rig.left_hand.release()
	expect_logged("the saved Spear is not under")
	rig.get_node("State").restore(state, level)
	check_equal("the other hand has", rig.left_hand.get_held(), level.get_node("Crate"))
	expect_logged("needs a dictionary")
	rig.get_node("State").restore({}, level)
	expect_logged("needs a pose")
	var nowhere := Transform3D(Basis(), Vector3(NAN, 0, 0))
	check("a pose of NaN", not rig.right_hand.grab_from_pose(level.get_node("Knife"), nowhere))
