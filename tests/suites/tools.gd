extends "res://suites/player/suite.gd"
## Triggers, shafts, fetching, keeping and striking.

const ALSO_THREADED := true


func test_a_trigger_has_a_strength_and_ends_with_the_hold():
	var gun = add_cube(at(0, 1, 0))
	var usable = add(&"HeftUsable", {}, gun)
	var uses := [watch(usable.activated), watch(usable.deactivated)]
	right.trigger = 1.0
	var hand = await hold(right, gun, gun.transform)
	check_equal("uses by a trigger that was down", uses[0], [])
	for level in [0.3, 0.8]:
		right.trigger = level
		await frames(3)
		check_near("strength", usable.get_strength(), level, 0.001)
	hand.release()
	await frames(3)
	check_equal("signals", uses, [[[hand]], [[hand]]])


func test_two_hands_give_way_less_and_no_hand_takes_the_impulse():
	var gun = add_rod(at(0, 1, 0), Vector3(0.04, 0.1, 0.4), {gravity_scale = 0.0})
	var usable = add(&"HeftUsable", {}, gun)
	var climbs := []
	var hands := []
	for player_hand in [right, left]:
		hands.append(await hold(player_hand, gun, at(0, 1, -0.05 * hands.size())))
		usable.apply_recoil(Vector3(0, 0, 6), Vector3(0, 1.08, -0.4))
		var climb := peak(func(): return rad_to_deg(asin(-drawn_pose(gun).basis.z.y)))
		await seconds(0.7)
		climbs.append(climb.value)
	check_between("degrees in one hand", climbs[0], 4.0, 30.0)
	check_between("two hands over one", climbs[1] / climbs[0], 0.2, 0.7)
	check_at_most("degrees afterwards", degrees_apart(gun.basis, Basis()), 0.1)
	hands.map(func(hand): hand.release())
	usable.apply_recoil(Vector3(0, 0, 2), gun.position)
	await ticks(3)
	check_near("m/s in no hand", gun.linear_velocity.z, 2.0, 0.05)


func test_a_staff_is_taken_anywhere_either_way_up_and_slides_no_further_than_its_end():
	var staff = add_body(
		&"VelocityGrabbable", Shapes.box(Vector3(0.03, 0.03, 2)), at(0, 1, 0), {gravity_scale = 0.0}
	)
	add(&"HeftGrabLine", {length = 1.8, slides = true}, staff)
	await hold(right, staff, at(0.03, 1, 0.2, turned(Vector3.UP, 180)))
	check_near("taken upside down", staff.position, Vector3(0.03, 1, 0), 0.002)
	check_at_most("degrees", degrees_apart(staff.basis, Basis()), 0.5)
	var front = await hold(left, staff, at(0.03, 1, -0.3))
	await reach(left, at(0.03, 1, -0.8))
	check_near("with the second hand slid", staff.position, Vector3(0.03, 1, 0), 0.002)
	await reach(left, at(0.03, 1, -1.0))
	await seconds(0.1)
	check_near(
		"z of the shown hand", staff.to_local(front.get_drawn_transform().origin).z, -0.9, 0.002
	)


func test_fetching_is_steady_and_takes_only_what_is_light_and_in_sight():
	var hand = add_hand(right, at(0, 1, 0), {reach_distance = 5.0})
	var pair := [-0.2, 0.2].map(func(x): return add_floating_cube(at(x, 1, -3)))
	var changes := watch(hand.hover_changed)
	await animate(2.0, func(time): right.pose.basis = turned(Vector3.UP, 0.5 + sin(40 * time)))
	check_equal("changes under a trembling hand", changes.size(), 1)
	var near = add_floating_cube(at(0.1, 1, 0))
	await seconds(0.1)
	check_equal("with one at the hand", hand.get_hovered(), near)
	near.free()
	pair.map(func(cube): cube.mass = 30.0)
	await seconds(0.3)
	check_equal("with heavy ones", hand.get_hovered(), null)
	pair[0].mass = 1.0
	add_wall(-2.0)
	await seconds(0.3)
	check_equal("behind a wall", hand.get_hovered(), null)


func test_a_fetched_thing_comes_straight_and_does_not_overshoot():
	var hand = add_hand(right, at(0, 1, 0), {reach_distance = 5.0})
	for mass in [0.2, 9.0]:
		await reach(right, at(0, 1, 0))
		var cube = add_floating_cube(at(0, 1, -4.5), {mass = mass})
		await seconds(0.3)
		hand.grab_nearest()
		var past := peak(func(): return drawn_pose(cube).origin.z)
		var aside := peak(func(): return absf(drawn_pose(cube).origin.x))
		await reach(right, at(0, 1, 0, turned(Vector3.UP, 30)), 0.3)
		await seconds(1.6)
		stop_peaks()
		check_at_most("mm of %s kg from the hand" % mass, mm_from_hand(cube, hand), 3.0)
		check_at_most("m past it", past.value, 0.005)
		check_at_most("m aside", aside.value, 0.1)
		await clear([cube])


func test_a_kept_thing_comes_back_round_a_doorpost_but_never_through_a_wall():
	add_floor()
	add_block(Vector3(2, 3, 0.05), at(1.22, 1.5, -1))
	add_wall(-4.0)
	await add_rig()
	rig.right_hand.keep_when_blocked = true
	var cube = add_floating_cube(right.pose)
	rig.right_hand.grab(cube)
	await walk(1.0)
	await seconds(0.3)
	check_at_most("mm from the hand past the post", mm_from_hand(cube, rig.right_hand), 3.0)
	await walk(1.0)
	var depth := peak(func(): return -cube.position.z)
	await reach(right, at(0.3, 1.2, -1.0))
	await seconds(1.5)
	check("it is held, on this side", cube.is_held() and depth.value < 3.96)


func test_a_shot_reports_areas_in_order_and_then_the_wall():
	var wall = add_wall(-3.0)
	var areas := [-2.8, -2.6, -3.1].map(
		func(z): return add_block(Vector3(1, 1, 0.02), at(0, 1, z), &"Area3D")
	)
	var ball = add_body(
		&"RigidBody3D",
		Shapes.sphere(0.01),
		at(0, 1, 0),
		{gravity_scale = 0.0, linear_damp_mode = 1}
	)
	var striker = add(&"HeftStriker", {}, ball)
	var hits := []
	for source in [striker.struck, striker.area_struck]:
		source.connect(
			func(other, point, speed): hits.append([other, snappedf(point.z, 0.01), roundi(speed)])
		)
	await ticks(3)
	ball.linear_velocity = Vector3(0, 0, -80)
	await seconds(0.3)
	check_equal("what", hits.map(func(hit): return hit[0]), [areas[1], areas[0], wall])
	check_near(
		"where", Vector3(hits[0][1], hits[1][1], hits[2][1]), Vector3(-2.59, -2.79, -3), 0.011
	)
	check_equal("m/s into the first", hits[0][2], 80)


func test_a_kept_sword_never_comes_back_through_a_wall_of_triangles():
	add_floor()
	add(
		&"CSGBox3D",
		{size = Vector3(8, 3, 0.3), transform = at(0, 1.5, -2.15), use_collision = true}
	)
	await add_rig(Transform3D(), "player")
	var sword = place("sword", right.pose)
	rig.right_hand.grab(sword)
	var past := peak(func(): return -2.0 - sword.to_global(Vector3(0, 0, -0.9)).z)
	await walk(1.3)
	await flick(Vector2(1, 0))
	await seconds(0.5)
	check("it is held", sword.is_held())
	check_at_most("m past the wall", past.value, 0.01)


func test_a_kept_crate_stays_behind_bars():
	add_floor()
	for bar in range(-8, 9):
		add_block(Vector3(0.02, 3, 0.02), at(0.25 + 0.1 * bar, 1.5, -0.45))
	await add_rig(Transform3D(), "player")
	var crate = add_block(Vector3.ONE * 0.2, at(0.3, 1.2, -0.6), &"VelocityGrabbable")
	rig.right_hand.grab(crate)
	await walk(0.6, Vector2(0, -1))
	await seconds(0.5)
	check("it is left there", crate.position.z < -0.45 and not crate.is_held())


func test_a_cut_has_its_full_speed_though_a_wall_ends_its_tick():
	for speed in [60.0, 100.0, 150.0]:
		var y: float = speed / 10.0
		add_block(Vector3(1, 1, 0.3), at(0, y, -3.15))
		add_block(Vector3(0.5, 0.5, 0.02), at(0, y, -2.9), &"Area3D")
		var striker = place("arrow", at(0, y, 0)).get_node("Striker")
		var cuts := watch(striker.area_struck)
		await ticks(2)
		striker.launch(Vector3.FORWARD * speed)
		await seconds(0.3)
		check_near("m/s", cuts[0][2], speed, 0.03 * speed)


func test_an_arrow_that_lies_in_the_floor_is_fetched():
	add_floor()
	await add_rig(Transform3D(), "player")
	var arrow = place("arrow", at(0.3, 0.06, -2))
	await seconds(1.0)
	var aim := at(0.3, 1.2, -0.3).looking_at(arrow.position)
	await reach(right, aim)
	await seconds(0.3)
	check_equal("hovered", rig.right_hand.get_hovered(), arrow)
