extends "res://suites/player/suite.gd"
## Climbing with the ready rig.

const ALSO_THREADED := true


func add_cliff(height := 20.0, properties := {}):
	add_floor()
	return add(
		&"HeftClimbable", properties, add_block(Vector3(4, height, 3), at(0, height / 2, -1.95))
	)


## Reaches up with one hand, lets go with the other, and pulls down by 50 cm.
func pull_up(player_hand: Hand, z := -0.4) -> void:
	var x := 0.2 if player_hand == right else -0.2
	await close_at(player_hand, rig.transform * at(x, 1.8, z), 0.3)
	(left if player_hand == right else right).grip = 0.0
	await reach(player_hand, at(x, 1.3, z), 0.4)
	await ticks(3)


func test_csg_grid_maps_and_meshes_are_climbed_with_a_hand_sunk_in():
	add_floor()
	var size := Vector3(2, 8, 1)
	var cliffs := [
		add_csg_box(size, at(0, 4, -0.9)),
		add_grid_map(Shapes.box(size), at(4, 4, -0.9)),
		add_body(&"StaticBody3D", Shapes.trimesh_box(size), at(8, 4, -0.9)),
	]
	await add_rig()
	for cliff in cliffs:
		var grabs := watch(add(&"HeftClimbable", {}, cliff).grabbed)
		rig.teleport(at(cliff.position.x, 0, 0))
		for player_hand in [right, left, right]:
			await pull_up(player_hand, -0.47)
		check_near("m up a %s" % cliff.get_class(), rig.position.y, 1.5, 0.01)
		check_equal("grabs", grabs.size(), 3)
		check(
			"the hand names it",
			rig.right_hand.get_held_node() == cliff and rig.right_hand.get_held() == null
		)


func test_letting_go_with_one_of_two_hands_moves_nothing():
	add_cliff()
	await add_rig()
	await pull_up(right)
	await close_at(left, rig.transform * at(-0.2, 1.8, -0.4))
	await reach(left, at(-0.2, 1.4, -0.4))
	await seconds(0.1)
	check_near("y, with one of two hands pulled 40 cm", rig.position.y, 0.7, 0.01)
	var before: Vector3 = rig.position
	right.grip = 0.0
	await seconds(0.5)
	check_near("rig", rig.position, before, 0.002)


func test_a_pull_over_the_top_stands_the_player_on_it():
	add_floor()
	add(&"HeftClimbable", {}, add_csg_box(Vector3(4, 2.2, 3), at(0, 1.1, -1.95)))
	await add_rig()
	await pull_up(right)
	await close_at(left, at(-0.2, 2.24, -0.55))
	right.grip = 0.0
	await reach(left, at(-0.2, 1.0, -0.5))
	await reach(left, at(-0.2, 1.0, -0.05))
	await seconds(0.2)
	var last := [rig.position.y]
	var speed := peak(func(): return absf(rig.position.y - last.pop_back()) / frame_time)
	frame_drawn.connect(func(): last.append(rig.position.y))
	left.grip = 0.0
	await seconds(1.5)
	check_near("y", rig.position.y, 2.2, 0.01)
	check_at_most("m/s of the eye", speed.value, 4.5)


func test_an_overhang_stops_the_body_and_the_hand_then_slips():
	var releases := watch(add_cliff().released)
	add_block(Vector3(4, 0.02, 3), at(0, 1.91, 0))
	await add_rig()
	await pull_up(right)
	check_near("y, with the eyes just clear of it", rig.position.y, 0.11, 0.01)
	await reach(right, at(0.2, 0.9, -0.4))
	check_equal("releases", releases.size(), 1)


func test_a_fling_keeps_its_speed_up_to_the_cap():
	add_cliff()
	await add_rig()
	for cap in [8.0, 2.5]:
		player_body().max_fling_speed = cap
		await close_at(right, at(0.2, 2.0, -0.4))
		await swing(right, Vector3(0, -4, 0), 0.3)
		right.grip = 0.0
		var start: float = rig.position.y
		var top := peak(func(): return rig.position.y)
		await slide(right, right.position + Vector3.DOWN * 0.2, 4.0)
		await seconds(1.6)
		check_near("m flown", top.value - start, pow(minf(cap, 4.0), 2) / 19.6, 0.1)
		stop_peaks()


func test_a_zip_line_carries_the_player_and_what_the_other_hand_holds():
	add_floor()
	var handle = add_block(Vector3(0.4, 0.03, 0.03), at(0.2, 2.0, -0.3), &"AnimatableBody3D")
	add(&"HeftClimbable", {}, handle)
	var cube = add_floating_cube(at(-0.3, 1.2, -0.3))
	await add_rig()
	await close_at(left, cube.transform)
	await close_at(right, handle.transform)
	ticked.connect(func(delta): handle.position += Vector3(0, 1, -6) * delta)
	var slip := peak(func(): return rig.right_hand.global_position.distance_to(handle.position))
	await seconds(1.5)
	check_at_most("m of slip", slip.value, 0.002)
	check_at_most("mm from the cube to its hand", mm_from_hand(cube, rig.left_hand), 6.0)
	right.grip = 0.0
	await seconds(0.1)
	check_near("m/s onward", rig.locomotion.velocity.z, -6.0, 0.1)


func test_hanging_drains_the_player_until_they_fall():
	add_cliff(20.0, {endurance_drain = 50.0})
	await add_rig()
	var exhaustions := watch(rig.endurance.exhausted)
	await pull_up(right)
	check_between("energy", rig.endurance.energy, 0.4, 0.9)
	check("they fall", await until(func(): return rig.position.y < 0.01))
	check_equal("exhaustions", exhaustions.size(), 1)


func test_lost_tracking_keeps_the_hold_and_a_freed_hold_ends_it():
	var climbable = add_cliff()
	await add_rig()
	await pull_up(right)
	right.is_tracked = false
	await seconds(0.3)
	right.place(at(0.3, 1.0, -0.4))
	right.is_tracked = true
	await seconds(0.3)
	check_near("rig", rig.position, Vector3(0, 0.5, 0), 0.01)
	climbable.get_parent().free()
	await seconds(1.0)
	check_near("y", rig.position.y, 0.0, 0.01)


func test_a_loose_crate_is_climbed_and_launches_nobody():
	add_floor()
	var crate = add_block(Vector3(1, 2, 1), at(0, 1, -0.8), &"RigidBody3D", {mass = 30.0})
	add(&"HeftClimbable", {}, crate)
	await add_rig()
	await pull_up(right, -0.28)
	await reach(right, at(0.2, 1.3, 0.0))
	check_near("rig", rig.position, Vector3(0, 0.5, -0.12), 0.02)
