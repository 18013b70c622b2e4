extends "res://suites/player/suite.gd"
## The ready rig's body among walls, loose things and platforms.

const ALSO_THREADED := true


func test_appearing_and_teleporting_move_nothing():
	add_floor()
	var cubes := [0.1, 5.05, 10.1].map(func(x): return place("grabbable", at(x, 0.05, 0)))
	await seconds(0.5)
	var speed := peak(
		func(): return cubes.map(func(cube): return cube.linear_velocity.length()).max()
	)
	await add_rig(at(5, 0, 0))
	rig.teleport(at(10, 0, 0))
	await seconds(0.5)
	rig.position = Vector3.ZERO
	await seconds(0.5)
	check_at_most("m/s of any cube", speed.value, 0.05)
	check_near("rig", rig.position, Vector3.ZERO, 0.002)


func test_stairs_of_every_kind_are_walked_up_and_down():
	add_floor()
	var size := Vector3(2, 0.3, 4)
	add_block(size, at(0, 0.15, -3))
	add_body(&"StaticBody3D", Shapes.trimesh_box(size), at(0, 0.45, -3.3))
	add_csg_box(size, at(0, 0.75, -3.6))
	add_grid_map(Shapes.box(size), at(0, 1.05, -3.9))
	await add_rig()
	var off_floor := peak(func(): return float(not rig.locomotion.is_on_floor()))
	await walk(1.2)
	await seconds(0.6)
	check_near("at the top", rig.position, Vector3(0, 1.2, -3), 0.05)
	await walk(1.2, Vector2(0, -1))
	await seconds(0.6)
	check_near("back at the foot", rig.position, Vector3.ZERO, 0.06)
	check_equal("ever off the floor", off_floor.value, 0.0)


func test_an_area_sees_one_entry_through_steps_and_a_short_teleport():
	add_floor()
	add_block(Vector3(2, 0.2, 2), at(0, 0.1, -2))
	var area = add_block(Vector3(9, 1, 9), at(0, 1, 0), &"Area3D")
	var entries := watch(area.body_entered)
	await add_rig()
	await walk(0.8)
	rig.teleport(at(2, 0, 0))
	await seconds(0.2)
	check_equal("entries", entries.filter(func(entry): return entry[0] == rig.locomotion).size(), 1)


func test_light_things_are_kicked_aside_and_never_through_a_wall():
	add_floor()
	add_wall(-3.0)
	var cubes := range(12).map(
		func(n): return place("grabbable", at(0.03 * (n % 5 - 2), 0.05, -0.74 - 0.2 * n))
	)
	await add_rig()
	var speed := peak(
		func(): return cubes.map(func(cube): return cube.linear_velocity.length()).max()
	)
	await walk(2.0)
	check_near("the player, at the wall", rig.position, Vector3(0, 0, -2.82), 0.01)
	check_between("m/s of the fastest cube", speed.value, 1.0, 4.5)
	check(
		"all are on this side",
		cubes.all(func(cube): return cube.position.z > -3 and cube.position.y > 0)
	)


func test_a_heavy_crate_blocks_and_a_boulder_pushes():
	add_floor()
	var crate = add_block(Vector3.ONE * 0.8, at(0, 0.4, -1.4), &"RigidBody3D", {mass = 60.0})
	await add_rig()
	await walk(1.0)
	check_near("z at the crate", rig.position.z, -0.82, 0.01)
	check_near("the crate", crate.position.z, -1.4, 0.01)
	var rolling := {
		mass = 200.0, linear_velocity = Vector3(4, 0, 0), angular_velocity = Vector3(0, 0, -11)
	}
	add_body(&"RigidBody3D", Shapes.sphere(0.35), at(-1.5, 0.35, -0.62), rolling)
	rig.teleport(at(0, 0, -0.62))
	await seconds(2.0)
	check_between("m pushed", rig.position.x, 0.5, 4.0)


func test_a_thrown_cube_bounces_off_and_says_so():
	add_floor()
	await add_rig()
	var thrown := {
		linear_velocity = Vector3(0, 0, 8), contact_monitor = true, max_contacts_reported = 4
	}
	var cube = add_cube(at(0, 1.2, -1), thrown)
	var hits := watch(cube.body_entered)
	await seconds(0.4)
	check("it hit the body", [rig.locomotion] in hits)
	check_at_most("z of the cube", cube.position.z, 0.0)
	check_near("rig", rig.position, Vector3.ZERO, 0.002)


func test_a_chest_and_its_contents_never_block_their_carrier():
	add_floor()
	var chest = place("chest", at(0, 0, -0.4))
	var cube = place("grabbable", at(0, 0.085, -0.4))
	await add_rig()
	await close_at(right, at(0.29, 0.18, -0.4))
	await reach(right, at(0.29, 1.0, -0.15), 1.0)
	await walk(2.0)
	check_near("rig", rig.position, Vector3(0, 0, -5), 0.06)
	check_at_most(
		"m from the cube to the chest's middle", chest.to_local(cube.position).length(), 0.3
	)


func test_a_lift_a_conveyor_and_a_moving_wall_move_the_player():
	var lift = add_block(Vector3(3, 0.2, 3), at(0, -0.1, 0), &"AnimatableBody3D")
	await add_rig()
	var rise := func(delta): lift.position += Vector3(0.5, 2, 0) * delta
	ticked.connect(rise)
	var off := peak(func(): return lift.to_local(rig.position).distance_to(Vector3(0, 0.1, 0)))
	await seconds(1.5)
	stop_peaks()
	ticked.disconnect(rise)
	check_at_most("m off the lift", off.value, 0.002)
	add_floor().constant_linear_velocity = Vector3(1, 0, 0)
	rig.teleport(at(10, 0, 0))
	await seconds(1.0)
	check_near("x on the conveyor", rig.position.x, 11.0, 0.05)
	var wall = add_block(Vector3(20, 3, 0.1), at(10, 1.5, 0.5), &"AnimatableBody3D")
	ticked.connect(func(delta): wall.position.z -= delta)
	await seconds(1.5)
	check_near("m ahead of the wall", wall.position.z - rig.position.z, 0.23, 0.02)


func test_a_roof_keeps_the_body_short_and_hides_the_view():
	add_floor()
	add_block(Vector3(4, 0.02, 2), at(0, 1.2, -2))
	await add_rig()
	await walk(0.8)
	check_near("z, standing", rig.position.z, -0.82, 0.01)
	await move_head(Vector3(0, 0.9, 0))
	await walk(0.5)
	await move_head(Vector3(0, 1.65, 0))
	check_equal("fade above the roof", rig.get_view_fade(), 1.0)
	check_near("height", player_body().get_height(), 1.19, 0.01)
	await walk(0.8)
	check_equal("fade beyond it", rig.get_view_fade(), 0.0)
	check_near("height beyond it", player_body().get_height(), 1.65, 0.01)
	check_near("y", rig.position.y, 0.0, 0.002)


func test_leaning_over_a_table_sees_and_takes():
	add_floor()
	add_block(Vector3(3, 0.9, 2), at(0, 0.45, -1.3))
	var cube = place("grabbable", at(0.2, 0.95, -1.1))
	await add_rig()
	var fade := peak(rig.get_view_fade)
	await move_head(Vector3(0, 1.3, -0.7))
	await close_at(right, at(0.2, 0.88, -1.03))
	check("a hand that has sunk into the table takes the cube", cube.is_held())
	check_equal("fade", fade.value, 0.0)


func test_nothing_is_pressed_or_pulled_through_a_wall():
	add_floor()
	add_wall(-0.4)
	var presses := watch(place("button", at(0.3, 0.9, -0.7)).pressed)
	var cube = place("grabbable", at(0.3, 0.05, -2.5))
	await add_rig()
	place("glove", Transform3D(), rig.get_node("RightAim"))
	await reach(right, at(0.3, 1.2, -0.7))
	await reach(right, at(0.3, 0.92, -0.7))
	right.inputs.ax_button = true
	await seconds(1.0)
	check_equal("presses", presses.size(), 0)
	check_near("cube", cube.position.z, -2.5, 0.01)


func test_getting_off_a_board_crosses_no_wall():
	add_block(Vector3(10, 2, 20), at(-5, -1, 0))
	var wall = add_block(Vector3(0.05, 4, 20), at(0.1, 1, 0))
	add(&"HeftWater", {position = Vector3(0, -0.3, 0)})
	var board = place("paddle_board", at(1.2, -0.3, 0)).get_node("Board")
	await add_rig(at(-0.6, 0, 0))
	rig.riding.get_on(board)
	await seconds(1.0)
	await get_tree().physics_frame
	check("it stays aboard", not rig.riding.get_off())
	wall.free()
	await ticks(2)
	await get_tree().physics_frame
	check("it gets off with no wall", rig.riding.get_off())


func test_a_giant_has_a_giant_s_body_and_hands():
	add_floor()
	add_block(Vector3(9, 1.1, 30), at(0, 0.55, -18))
	add_block(Vector3(9, 20, 1), at(0, 10, -8.5))
	XRServer.world_scale = 4.0
	await add_rig()
	rig.camera.position.y = 6.6
	await walk(1.2)
	await seconds(0.5)
	check_near("rig", rig.position, Vector3(0, 1.1, -7.28), 0.02)
	for path in ["Right/Model", "Left/Presser"]:
		check_near(path, rig.get_node(path).scale.abs(), Vector3.ONE * 4, 0.001)
	await reach(right, at(0.3, 1.2, 0))
	var cube = add_floating_cube(rig.right_hand.global_transform.translated(Vector3(0.4, 0, 0)))
	await ticks(4)
	check_equal("hovered from 35 cm", rig.right_hand.get_hovered(), cube)


func test_a_copy_of_the_rig_with_none_of_its_newer_nodes_takes_steps():
	add_floor()
	add_block(Vector3(2, 0.2, 4), at(0, 0.1, -3))
	rig = load(SCENES + "rig.tscn").instantiate()
	for path in ["Locomotion/Body", "Comfort", "TeleportAim"]:
		rig.get_node(path).free()
	add_child(rig)
	await walk(1.2)
	check_near("y", rig.position.y, 0.2, 0.01)


func test_a_jump_on_a_train_lands_where_it_began():
	var train = add_block(Vector3(9, 0.2, 9), at(0, -0.1, 0), &"AnimatableBody3D")
	await add_rig()
	rig.get_node("Comfort").jump_height = 0.5
	ticked.connect(func(delta): train.position.x += 7.0 * delta)
	await seconds(0.1)
	await flick(Vector2(0, -1))
	await seconds(1.5)
	check_near("x on the train", rig.position.x - train.position.x, 0.0, 0.15)


func test_a_rider_sees_nothing_through_a_wall():
	add(&"HeftWater")
	add_wall(-0.4)
	var board = place("paddle_board", at(0, 0, 0.3, turned(Vector3.UP, 90))).get_node("Board")
	await add_rig()
	rig.riding.get_on(board)
	await seconds(0.3)
	await move_head(Vector3(1.2, 1.65, 0))
	check_equal("fade", rig.get_view_fade(), 1.0)


func test_a_turning_deck_turns_the_player():
	var deck = add_block(Vector3(6, 0.2, 6), at(0, -0.1, 0), &"AnimatableBody3D")
	await add_rig(at(2, 0, 0))
	ticked.connect(func(delta): deck.rotation.y += delta)
	await seconds(1.5)
	check_near("place on the deck", deck.to_local(rig.position), Vector3(2, 0.1, 0), 0.03)
	check_at_most("degrees from the deck", degrees_apart(rig.basis, deck.basis), 1.0)


func test_the_stick_does_not_walk_in_a_pause():
	add_floor()
	await add_rig()
	get_tree().paused = true
	await walk(0.5)
	get_tree().paused = false
	await seconds(0.2)
	check_near("rig", rig.position, Vector3.ZERO, 0.002)


func test_a_lean_over_a_drop_keeps_the_footing():
	add_floor().position.y -= 3.0
	add_block(Vector3(2, 0.2, 2), at(0, -0.1, 0.9))
	await add_rig()
	await move_head(Vector3(0, 1.4, -0.7))
	await seconds(0.5)
	check_near("rig", rig.position, Vector3.ZERO, 0.003)


func test_a_locked_door_blocks_the_player_who_holds_it():
	add_floor()
	var door = place("door", at(0, 0, -0.6)).get_node("Hinge")
	door.locked = true
	await add_rig()
	await close_at(right, at(0.33, 1.06, -0.5))
	check("it is held", door.is_held())
	await walk(1.0)
	check_near("z", rig.position.z, -0.4, 0.02)
