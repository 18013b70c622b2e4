extends "res://suites/player/suite.gd"
## The solid hands of the ready player.

const ALSO_THREADED := true
const ALSO_IRREGULAR := true


func add_player() -> void:
	add_floor()
	await add_rig(Transform3D(), "player")


func shown_at(hand) -> Vector3:
	return hand.get_drawn_transform().origin


func test_it_rests_on_a_table_shows_a_ghost_and_grabs_from_there():
	add_block(Vector3(2, 0.02, 1), at(0, 0.99, -0.75))
	var cube = place("grabbable", at(0.19, 1.05, -0.4))
	await add_player()
	await reach(right, at(0.3, 1.2, -0.4))
	await reach(right, at(0.3, 0.8, -0.4))
	check_near("height", shown_at(rig.right_hand).y, 1.054, 0.004)
	check("a ghost shows", visible_bounds(rig.right_hand, "Ghost") != null)
	right.grip = 1.0
	await seconds(0.3)
	check_equal("held", rig.right_hand.get_held(), cube)


func test_it_passes_no_thin_wall_at_any_speed_nor_comes_back_beyond_it():
	add_wall(-0.5)
	await add_player()
	var depth := peak(func(): return -shown_at(rig.right_hand).z)
	var hits := watch(rig.right_hand.get_node("Body").struck)
	for speed in [1.0, 8.0, 20.0]:
		await slide(right, Vector3(0.3, 1.2, -1.3), speed)
		await seconds(0.8)
		await reach(right, at(0.3, 1.2, -0.3))
	check_between("m from the player", depth.value, 0.44, 0.46)
	check_at_least("hits", hits.size(), 3)


func test_the_hands_clap():
	await add_player()
	var claps := watch(rig.right_hand.get_node("Body").struck)
	await animate(0.3, func(time): _hold_apart(0.3 - 1.2 * time))
	await seconds(0.2)
	check(
		"the right hits the left",
		claps.size() > 0 and claps[0][0] == rig.left_hand.get_node("Body")
	)
	check_near(
		"m between the palms", shown_at(rig.right_hand).x - shown_at(rig.left_hand).x, -0.024, 0.01
	)


func test_a_snagged_hand_comes_back():
	add_block(Vector3(2, 0.02, 1), at(0, 1.3, -0.75))
	await add_player()
	await reach(right, at(0.3, 1.2, -0.5))
	await reach(right, at(0.3, 1.5, -0.5))
	await seconds(1.0)
	check_near("shown", shown_at(rig.right_hand), right.position, 0.005)


func test_it_presses_a_button_all_the_way_and_in_a_pause():
	await add_player()
	rig.get_node("Right/Presser").collision_layer = 0
	var button = place("button", at(0.33, 1.0, -0.3))
	button.process_mode = PROCESS_MODE_ALWAYS
	var presses := watch(button.pressed)
	for is_paused in [false, true]:
		get_tree().paused = is_paused
		await reach(right, at(0.3, 1.02, -0.3))
		check_near("depth", button.get_depth(), 1.0, 0.11)
		await reach(right, at(0.3, 1.2, -0.3))
	get_tree().paused = false
	check_equal("presses", presses.size(), 2)


func test_it_goes_through_its_player_and_through_jumps():
	await add_player()
	var cube = add_floating_cube(at(2, 1.2, -0.3))
	await reach(right, at(0, 1.2, 0))
	check_near("in the chest", shown_at(rig.right_hand), right.position, 0.003)
	await reach(right, at(0.3, 1.2, -0.3))
	var off := peak(
		func(): return shown_at(rig.right_hand).distance_to(rig.right_hand.global_position)
	)
	rig.teleport(at(4, 0, 0))
	await flick(Vector2(1, 0))
	await walk(0.5)
	check_at_most("m off", off.value, 0.006)
	check_near("a cube on the way", cube.position, Vector3(2, 1.2, -0.3), 0.001)


func test_following_through_spoils_no_throw():
	await add_player()
	await reach(left, at(-0.3, 0.8, 0))
	var cube = add_floating_cube(at(0.24, 1.2, -0.3), {linear_damp_mode = 1})
	await close_at(right, right.pose)
	await swing(right, Vector3(-3, 0, 0), 0.3)
	right.grip = 0.0
	await slide(right, right.position + Vector3.LEFT * 0.06, 3.0)
	await slide(right, right.position + Vector3.LEFT * 0.3, 4.0)
	await seconds(0.3)
	check_near("velocity", cube.linear_velocity, Vector3(-3, 0, 0), 0.15)


func test_a_light_thing_comes_to_the_palm_and_the_hand_goes_to_a_heavy_one():
	await add_player()
	for mass in [0.5, 30.0]:
		var cube = add_cube(at(0.21, 1.2, -0.3), {mass = mass, gravity_scale = 0.0}, 0.08)
		await close_at(right, right.pose)
		check_near(
			"m from the grip to the face",
			shown_at(rig.right_hand).x - cube.position.x - 0.04,
			-0.02,
			0.003
		)
		check_near("x of %s kg" % mass, cube.position.x, 0.28 if mass < 1 else 0.21, 0.003)
		await clear([cube])
		await seconds(0.3)


func test_the_plain_rig_s_model_stays_on_a_sword_that_a_wall_stops():
	add_floor()
	add_wall(-1.6)
	await add_rig()
	var sword = place("sword", right.pose)
	rig.right_hand.grab(sword)
	await reach(right, at(0.3, 1.2, -0.9))
	check_at_least("m from the hand to the sword", sword.position.distance_to(right.position), 0.1)
	check_near("model", rig.get_node("Right/Model").global_position, sword.position, 0.002)
	rig.right_hand.release()
	await seconds(0.3)
	check_equal("model afterwards", rig.get_node("Right/Model").transform, Transform3D())


func test_it_pushes_a_crate_and_a_door():
	add_block(Vector3(1, 0.02, 2), at(0.6, 0.99, -1.4))
	var crate = add_block(Vector3.ONE * 0.4, at(0.3, 1.2, -0.65), &"RigidBody3D", {mass = 10.0})
	var door = place("door", at(-0.6, 0, -0.45, turned(Vector3.UP, 180))).get_node("Hinge")
	door.upper_limit = PI / 2
	await add_player()
	await reach(right, at(0.3, 1.2, -0.7), 1.0)
	await reach(left, at(-0.7, 1.4, -0.3))
	await reach(left, at(-0.7, 1.4, -0.7), 1.0)
	check_between("m that the crate goes", -0.65 - crate.position.z, 0.25, 0.4)
	check_at_least("degrees that the door opens", absf(rad_to_deg(door.value)), 25.0)


func test_it_stays_put_while_tracking_is_lost_and_then_hits_nothing():
	await add_player()
	var cube = add_floating_cube(at(0.3, 1.45, -0.3))
	right.is_tracked = false
	await seconds(0.3)
	check_near("while lost", shown_at(rig.right_hand), right.position, 0.003)
	right.place(at(0.3, 1.7, -0.3))
	right.is_tracked = true
	await seconds(0.3)
	check_near("when found", shown_at(rig.right_hand), right.position, 0.003)
	check_near("a cube in between", cube.position, Vector3(0.3, 1.45, -0.3), 0.001)


func test_it_is_not_found_again_beyond_a_wall():
	add_wall(-0.5)
	await add_player()
	right.is_tracked = false
	await seconds(0.3)
	var depth := peak(func(): return -shown_at(rig.right_hand).z)
	right.place(at(0.3, 1.2, -0.75))
	right.is_tracked = true
	await seconds(0.5)
	check_at_most("m from the player", depth.value, 0.46)


func test_drawn_comes_once_a_frame_with_the_pose_that_is_seen():
	await add_player()
	var cube = add_floating_cube(right.pose.translated(Vector3.LEFT * 0.06))
	await close_at(right, right.pose)
	var told := []
	rig.right_hand.drawn.connect(func(): told.append(drawn_pose(cube).origin))
	var off := peak(func(): return told[-1].distance_to(drawn_pose(cube).origin) if told else 0.0)
	var drawings := watch(frame_drawn)
	await wave(right, 1.0)
	check_equal("signals", told.size(), drawings.size())
	check_at_most("m from what is seen", off.value, 0.0001)


func _hold_apart(x: float) -> void:
	right.position.x = x
	left.position.x = -x
