extends "res://support/suite.gd"
## Each ready scene, dropped into a level with the ready rig, does its job with no set-up.

const FOLDER := "res://addons/heft/scenes/"

var rig


func place(title: String, pose := Transform3D(), parent: Node = self):
	var scene = load(FOLDER + title + ".tscn").instantiate()
	scene.transform = pose
	parent.add_child(scene)
	return scene


func add_level() -> void:
	add_floor()
	rig = place("rig")
	right.place(at(0.3, 1.2, -0.3))
	await seconds(0.1)


func take(point: Vector3) -> void:
	await reach(right, Transform3D(Basis(), point))
	await ticks(3)
	right.grip = 1.0
	await ticks(3)


func test_no_scene_has_a_set_up_warning():
	add_floor()
	var checked := 0
	for file in DirAccess.get_files_at(FOLDER):
		if file.get_extension() == "tscn":
			checked += 1
			place(file.get_basename(), at(4 * checked, 0.5, 0))
	for node in find_children("*", "", true, false):
		if node.has_method(&"get_setup_warnings"):
			check_equal(str(get_path_to(node)), node.get_setup_warnings(), PackedStringArray())
	check_at_least("scenes", checked, 11)
	await seconds(0.2)


func test_the_rig_s_hand_presses_the_button():
	await add_level()
	var button = place("button", at(0.3, 0.9, -0.3))
	var presses := watch(button.pressed)
	await reach(right, at(0.3, 0.96, -0.3))
	check_near("cap", button.cap.position.y, -button.travel, 0.002)
	await reach(right, at(0.3, 1.2, -0.3))
	check_equal("presses", presses.size(), 1)


func test_the_door_swings_clear_of_its_frame():
	await add_level()
	var hinge = place("door", at(0, 0, -1.5)).get_node("Hinge")
	var pivot: Vector3 = hinge.global_position
	await take(pivot + Vector3(0.75, 0, 0.08))
	var swing := func(time):
		right.position = pivot + Vector3(0.75, 0, 0.08).rotated(Vector3.UP, -time * PI / 2)
	await animate(1.0, swing)
	await seconds(0.3)
	check_near("degrees", rad_to_deg(hinge.value), -90.0, 2.0)


func test_the_drawer_opens_with_a_cube_in_it():
	await add_level()
	var slider = place("drawer", at(0, 0, -1.5)).get_node("Slider")
	var cube = place("grabbable", at(0, 0.82, -1.5))
	await take(Vector3(0, 0.82, -1.2))
	await reach(right, at(0, 0.82, -0.8), 1.5)
	check_near("m open", slider.value, slider.upper_limit, 0.01)
	check_near("cube", cube.position, Vector3(0, 0.82, -1.15), 0.06)


func test_the_sword_springs_into_the_hand():
	await add_level()
	var sword = place("sword", at(0.8, 0.05, -0.5, turned(Vector3.BACK, 90)))
	await take(Vector3(0.8, 0.08, -0.5))
	await reach(right, at(0.4, 1.2, -0.4))
	await seconds(1.0)
	check_near("grip", sword.position, right.position, 0.01)
	check_at_most("degrees", degrees_apart(sword.basis, right.pose.basis), 4.0)


func test_the_glove_pulls_the_cube_and_shows_its_field():
	await add_level()
	var glove = place("glove", Transform3D(), rig.get_node("RightAim"))
	glove.field_size = Vector3(2, 3, 4)
	var cube = place("grabbable", at(0.3, 0.06, -2.5))
	await seconds(0.2)
	right.inputs.ax_button = true
	await seconds(2.0)
	check_near("cube", cube.position, glove.get_grab_location(), 0.03)
	var field: MeshInstance3D = glove.get_node("Field")
	var shown := field.transform * field.get_aabb()
	check(
		"the field is drawn true",
		shown.is_equal_approx(AABB(Vector3(-1, -1.5, -4), Vector3(2, 3, 4)))
	)


func test_the_pearl_obeys_the_hand_that_threw_it():
	await add_level()
	var pearl = place("pearl", at(0.5, 0.06, -0.5))
	var cube = place("grabbable", at(0.5, 0.06, -3.0))
	await take(Vector3(0.5, 0.08, -0.5))
	await reach(right, at(0.5, 1.2, 0))
	await slide(right, Vector3(0.5, 1.6, -0.8), 4.0)
	right.grip = 0.0
	await slide(right, Vector3(0.5, 1.7, -1.0), 4.0)
	check("it hangs", await until(pearl.is_suspended, 1.0))
	right.inputs.ax_button = true
	await seconds(2.0)
	check("it carries the cube", cube in pearl.get_carried())
	right.inputs.ax_button = false
	await seconds(1.0)
	check_at_most("the cube's height once dropped", cube.position.y, 0.2)
	right.inputs.by_button = true
	check("it comes back", await until(func(): return rig.right_hand.get_held() == pearl))


## Returns the distance covered.
func paddle_on(title: String) -> float:
	var scene = place(title)
	var board = scene.get_node("Board")
	var paddle = scene.get_node("Paddle")
	await seconds(2.0)
	rig.riding.get_on(board)
	await seconds(0.2)
	await reach(right, rig.global_transform.affine_inverse() * paddle.global_transform)
	await ticks(3)
	right.grip = 1.0
	await ticks(3)
	for side in [0.6, -0.6, 0.6, -0.6]:
		await reach(right, at(side, 1.4, -0.7), 0.6)
		await reach(right, at(side, 0.6, -0.7), 0.25)
		await reach(right, at(side, 0.6, 0.6), 0.6)
		await reach(right, at(side, 1.4, 0.6), 0.25)
	var distance: float = -board.position.z
	right.grip = 0.0
	await seconds(2.0)
	var holster: Node3D = board.get_node("Holster")
	check_near("the paddle, let go", paddle.global_position, holster.global_position, 0.05)
	scene.queue_free()
	await ticks(2)
	return distance


func test_the_lever_unlatches_its_door():
	await add_level()
	var door = place("lever_door", at(0, 0, -0.7)).get_node("Hinge")
	await take(Vector3(0.22, 1.06, -0.63))
	await reach(right, at(0.22, 1.06, -0.55))
	check_equal("radians with the lever up", door.value, 0.0)
	await reach(right, at(0.25, 0.98, -0.63))
	await reach(right, at(0.1, 0.98, -0.27), 1.0)
	check_between("radians with the lever down", -door.value, 0.45, 0.65)
	await reach(right, at(0.22, 1.06, -0.7), 1.0)
	await seconds(0.3)
	check("it latches again", door.locked)


func test_the_chest_opens_and_is_carried_with_what_is_in_it():
	await add_level()
	var chest = place("chest", at(0, 0, -0.7))
	var cube = place("grabbable", at(0, 0.085, -0.7))
	await take(Vector3(0, 0.27, -0.52))
	for step in [Vector2(0.42, -0.57), Vector2(0.55, -0.7), Vector2(0.58, -0.95)]:
		await reach(right, at(0, step.x, step.y), 0.3)
	check_at_least("radians of the lid", chest.get_node("Lid").value, 1.6)
	right.grip = 0.0
	await take(Vector3(0.29, 0.18, -0.7))
	await reach(right, at(0.29, 0.9, -0.7), 1.0)
	rig.teleport(at(6, 0, 0, turned(Vector3.UP, 90)))
	await seconds(0.5)
	check_near("the cube in the chest", chest.to_local(cube.position), Vector3(0, 0.08, 0), 0.03)
	check_at_least("x of the chest", chest.position.x, 5.0)


func test_the_arcade_board_outruns_the_realistic_one():
	place("water")
	rig = place("rig")
	var realistic := await paddle_on("paddle_board")
	check_between("m in four strokes", realistic, 2.0, 15.0)
	check_at_least("arcade over realistic", await paddle_on("paddle_board_arcade") / realistic, 1.3)
