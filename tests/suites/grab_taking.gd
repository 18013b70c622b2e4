extends "res://suites/holding/suite.gd"
## Hovering, taking hold, grab points, and two hands on one body.

const ALSO_IRREGULAR := true
const GRIP := Transform3D(Basis(), Vector3(0, 1, 0))


func test_it_is_held_where_it_was_touched():
	var body = add_floating_cube(at(0.08, 1.03, 0, random_orientation()))
	var offset: Transform3D = GRIP.inverse() * body.transform
	await hold(right, body, GRIP)
	await reach(right, at(0.5, 1.4, 0.2, random_orientation()))
	await seconds(0.2)
	var wanted := right.pose * offset
	check_near("position", drawn_pose(body).origin, wanted.origin, 0.002)
	check_at_most("degrees", degrees_apart(drawn_pose(body).basis, wanted.basis), 0.5)


func test_it_eases_to_a_grab_point():
	var body = add_rod(GRIP, Vector3(0.04, 0.04, 0.5), {gravity_scale = 0.0})
	var point = add(&"HeftGrabPoint", {transform = at(0, 0, -0.4, turned(Vector3.RIGHT, 70))}, body)
	var hand = add_hand(right, GRIP)
	await ticks(3)
	var gap := func(): return (drawn_pose(body) * point.position).distance_to(GRIP.origin)
	hand.grab(body)
	await frames(2)
	check_at_least("m left after two frames", gap.call(), 0.2)
	await seconds(0.5)
	check_at_most("m left after half a second", gap.call(), 0.002)
	check_at_most("degrees", degrees_apart(point.global_basis, hand.global_basis), 0.5)


func test_letting_go_while_easing_throws_nothing():
	var body = add_rod(GRIP, Vector3(0.04, 0.04, 0.5), {gravity_scale = 0.0})
	add(&"HeftGrabPoint", {position = Vector3(0, 0, -0.4)}, body)
	var hand = add_hand(right, GRIP)
	await ticks(3)
	hand.grab(body)
	await seconds(0.05)
	check_at_most("m/s", (await let_go(hand)).length(), 0.5)


func test_each_hand_takes_the_point_for_its_side():
	for case in [[left, {}, -0.04], [right, {}, 0.04], [right, {side = 1}, -0.04]]:
		var body = add_floating_cube(GRIP)
		add(&"HeftGrabPoint", {hand = 1, position = Vector3(-0.04, 0, 0)}, body)
		add(&"HeftGrabPoint", {hand = 2, position = Vector3(0.04, 0, 0)}, body)
		var hand = await hold(case[0], body, GRIP, case[1])
		await seconds(0.2)
		check_near("x of the grip", body.to_local(GRIP.origin).x, case[2], 0.002)
		await clear([body, hand])


func test_the_nearest_enabled_point_is_taken():
	var body = add_rod(GRIP, Vector3(0.04, 0.04, 1), {gravity_scale = 0.0})
	for z in [-0.1, -0.5, -0.56, -0.9]:
		add(&"HeftGrabPoint", {position = Vector3(0, 0, z), enabled = z != -0.56}, body)
	await hold(right, body, at(0, 1, -0.55))
	await seconds(0.2)
	check_near("z of the grip", body.to_local(right.position).z, -0.5, 0.002)


func test_grab_points_only():
	var body = add_rod(GRIP, Vector3(0.04, 0.04, 1), {gravity_scale = 0.0, grab_points_only = true})
	add(&"HeftGrabPoint", {hand = 2}, body)
	var hand = add_hand(right, at(0, 1, -0.8))
	var wrong_hand = add_hand(left, GRIP)
	await seconds(0.1)
	check("not by the blade", hand.get_hovered() == null and not hand.grab_nearest())
	check("not by the wrong hand", not wrong_hand.grab_nearest() and not wrong_hand.grab(body))
	await reach(right, at(0, 1.05, 0))
	check("by the point", hand.grab_nearest())


func test_the_grip_holds_while_it_is_closed():
	var body = add_floating_cube(GRIP)
	var hand = add_hand(right, GRIP)
	var signals := [hand.grabbed, hand.released, body.grabbed, body.released].map(watch)
	await ticks(3)
	check_equal("held", await _press_and_open(body), [true, false])
	check_equal("signals", signals, [[[body]], [[body]], [[hand]], [[hand]]])


func test_toggle_grab():
	var body = add_floating_cube(GRIP)
	add_hand(right, GRIP, {toggle_grab = true})
	await ticks(3)
	check_equal("held through one press", await _press_and_open(body), [true, true])
	check_equal("and the next", await _press_and_open(body), [false, false])


func test_a_trembling_grip_grabs_once():
	var body = add_floating_cube(GRIP)
	var grabs := watch(body.grabbed)
	add_hand(right, GRIP)
	await ticks(3)
	await animate(
		2.0, func(time): right.grip = clampf(time / 2 + rng.randf_range(-0.04, 0.04), 0, 1)
	)
	check_equal("grabs", grabs.size(), 1)


func test_a_closed_hand_takes_nothing_that_it_meets():
	var body = add_floating_cube(GRIP)
	add_hand(right, at(1, 1, 0))
	right.grip = 1.0
	await reach(right, GRIP, 1.0)
	await seconds(0.1)
	check("not held", not body.is_held())


func test_grab_refuses_what_is_not_grabbable():
	var hand = add_hand(right, GRIP)
	var plain = add_body(&"RigidBody3D", Shapes.cube(0.1), GRIP, {gravity_scale = 0.0})
	var disabled = add_floating_cube(at(0.11, 1, 0), {enabled = false})
	await ticks(3)
	expect_logged("not a Heft grabbable", 1)
	check("a plain body", not hand.grab(plain))
	check("a disabled one", not hand.grab(disabled))
	check("neither is hovered", hand.get_hovered() == null)


func test_a_body_brought_to_the_hand_and_taken_at_once():
	var hand = add_hand(right, GRIP)
	for type in [&"VelocityGrabbable", &"SpringSword"]:
		for is_in_tick in [false, true]:
			var body = add_body(type, Shapes.cube(0.1), at(20, 1, 0), {gravity_scale = 0.0})
			await ticks(3)
			await (ticked if is_in_tick else get_tree().process_frame)
			body.global_position = hand.global_position
			hand.grab(body)
			var speed := peak(func(): return body.linear_velocity.length())
			await seconds(0.3)
			stop_peaks()
			check_at_most("m/s of a %s, in a tick %s" % [type, is_in_tick], speed.value, 0.3)
			check_at_most("mm from the hand", mm_from_hand(body, hand), 3.0)
			await clear([body])


func test_a_held_body_that_a_script_moves_away_does_not_fly_back():
	var hand = add_hand(right, GRIP)
	for type in [&"VelocityGrabbable", &"SpringSword"]:
		var body = add_body(type, Shapes.cube(0.1), GRIP, {mass = 0.3})
		await take(hand, body)
		move_now(body, at(20, 1, 0))
		var speed := peak(func(): return body.linear_velocity.length())
		await seconds(0.5)
		stop_peaks()
		check_at_most("m/s of a %s" % type, speed.value, 10.0)
		check("it is dropped or in the hand", not body.is_held() or mm_from_hand(body, hand) < 3.0)
		await clear([body])


func test_disabling_either_side_lets_go():
	var body = add_floating_cube(GRIP)
	var hand = add_hand(right, GRIP)
	var releases := watch(body.released)
	for node in [hand, body]:
		for change in [["enabled", false, true], ["process_mode", PROCESS_MODE_DISABLED, 0]]:
			await take(hand, body)
			node.set(change[0], change[1])
			await ticks(2)
			check("%s of %s" % [change[0], node.get_class()], not body.is_held())
			node.set(change[0], change[2])
	check_equal("releases", releases.size(), 4)


func test_two_hands_steer():
	var rod = add_body(&"VelocityGrabbable", Shapes.box(Vector3(1, 0.04, 0.04)), GRIP, {mass = 2.0})
	await hold(right, rod, at(0.3, 1, 0))
	await hold(left, rod, at(-0.3, 1, 0))
	var worst := 0.0
	for _aim in 4:
		var line := (Vector3.RIGHT + 0.8 * random_direction()).normalized()
		await reach(left, Transform3D(Basis(), right.position - line * rng.randf_range(0.45, 0.8)))
		await seconds(0.3)
		worst = maxf(worst, rad_to_deg(drawn_pose(rod).basis.x.angle_to(line)))
	check_at_most("degrees off the line between the hands", worst, 5.0)
	check_equal("hands", rod.get_hands().size(), 2)


func test_two_hands_on_one_spot_stay_calm():
	var body = add_cube(GRIP)
	await hold(right, body, at(0.002, 1, 0))
	await hold(left, body, GRIP)
	var turn := peak(func(): return degrees_apart(drawn_pose(body).basis, Basis()))
	await animate(1.0, func(_time): left.position = GRIP.origin + random_direction() * 0.003)
	check_at_most("degrees", turn.value, 3.0)


func test_passing_from_hand_to_hand_has_no_jump():
	var rod = add_body(&"VelocityGrabbable", Shapes.box(Vector3(1, 0.04, 0.04)), GRIP, {mass = 2.0})
	var giver = await hold(right, rod, at(0.3, 1, 0))
	var joined := peak(func(): return 1000 * drawn_pose(rod).origin.distance_to(GRIP.origin))
	var taker = await hold(left, rod, at(-0.3, 1.04, 0, random_orientation()))
	stop_peaks()
	check_at_most("mm as the second hand joins", joined.value, 2.0)
	await reach(left, at(-0.35, 1.3, 0.1, left.pose.basis))
	await seconds(0.3)
	var before := drawn_pose(rod)
	var moved := peak(func(): return 1000 * drawn_pose(rod).origin.distance_to(before.origin))
	var turn := peak(func(): return degrees_apart(drawn_pose(rod).basis, before.basis))
	giver.release()
	await seconds(0.5)
	check_at_most("mm as the first leaves", moved.value, 5.0)
	check_at_most("degrees", turn.value, 1.0)
	check("the second hand has it", rod.get_hands().size() == 1 and taker.get_held() == rod)


func test_one_of_two_holders_teleports_away():
	for type in [&"VelocityGrabbable", &"SpringSword"]:
		origin.position = Vector3.ZERO
		var body = add_rod(GRIP, Vector3(0.04, 0.04, 1), {mass = 1.5}, type)
		var hands := [
			await hold(right, body, GRIP), add(&"HeftHand", {position = Vector3(0, 1, -0.2)})
		]
		await take(hands[1], body)
		origin.position.x = 9.0
		var speed := peak(func(): return body.linear_velocity.length())
		await seconds(0.5)
		stop_peaks()
		check_at_most("m/s of a %s" % type, speed.value, 10.0)
		check_equal("hands that keep it", body.get_hands().size(), 1)
		await clear(hands + [body])


func test_the_nearest_body_is_hovered_and_highlighted():
	var near = add_floating_cube(at(0.09, 1, 0))
	var far = add_floating_cube(at(-0.12, 1, 0))
	var hand = add_hand(right, at(0, 2, 0))
	var changes := watch(hand.hover_changed)
	await seconds(0.1)
	check("no highlight out of reach", _highlight_centre(hand) == null)
	for case in [[GRIP, near], [at(-0.04, 1, 0), far]]:
		await reach(right, case[0])
		await seconds(0.1)
		if check("a highlight", _highlight_centre(hand) != null):
			check_near("its centre", _highlight_centre(hand), case[1].position, 0.01)
	await reach(right, at(-0.04, 2, 0))
	check_equal("hovers", changes, [[near], [far], [null]])
	check("none is left", _highlight_centre(hand) == null)


func test_nearness_is_to_the_surface():
	var plank = add_rod(at(0.03, 1, 0.1), Vector3(0.02, 0.1, 2), {gravity_scale = 0.0})
	add_cube(at(-0.08, 1, 0), {gravity_scale = 0.0}, 0.02)
	var hand = add_hand(right, GRIP)
	await seconds(0.1)
	check("the plank, though its centre is farther", hand.get_hovered() == plank)


func test_the_highlight_goes_when_taken_or_turned_off():
	var body = add_floating_cube(GRIP)
	var hand = add_hand(right, GRIP, {highlight_hovered = false})
	await seconds(0.1)
	check("hovered, with none", hand.get_hovered() == body and _highlight_centre(hand) == null)
	hand.highlight_hovered = true
	await seconds(0.1)
	check("turned on", _highlight_centre(hand) != null)
	await take(hand, body)
	check("none once held", _highlight_centre(hand) == null)


func test_grab_radius_and_mask_limit_the_reach():
	var body = add_floating_cube(at(0.2, 1, 0), {collision_layer = 4})
	var hand = add_hand(right, GRIP)
	for case in [[0.14, 4, false], [0.16, 4, true], [0.16, 3, false]]:
		hand.grab_radius = case[0]
		hand.collision_mask = case[1]
		await seconds(0.1)
		check_equal("radius %s, mask %s" % case.slice(0, 2), hand.get_hovered() == body, case[2])


func test_nothing_is_grabbed_through_a_wall():
	var size := Vector3(2, 2, 0.01)
	var pose := at(0, 1, -0.02)
	var hidden = add_floating_cube(at(0, 1, -0.08))
	var hand = add_hand(right, GRIP, {grab_radius = 0.2})
	var walls := [
		func(): return add_body(&"StaticBody3D", Shapes.box(size), pose),
		func(): return add_body(&"StaticBody3D", Shapes.trimesh_box(size), pose),
		func(): return add_csg_box(size, pose),
		func(): return add_grid_map(Shapes.box(size), pose),
	]
	for add_a_wall in walls:
		var wall = add_a_wall.call()
		await seconds(0.1)
		check("not through a %s" % wall.get_class(), hand.get_hovered() == null)
		await clear([wall])
	await seconds(0.1)
	check("hovered with no wall", hand.get_hovered() == hidden)
	walls[0].call()
	var farther = add_floating_cube(at(0, 1, 0.2))
	await seconds(0.1)
	check("a farther body in the open is taken", hand.grab_nearest() and hand.get_held() == farther)


func test_a_body_is_taken_by_a_hand_that_dips_into_the_table():
	add_floor()
	var coin = add_body(
		&"VelocityGrabbable", Shapes.box(Vector3(0.04, 0.01, 0.04)), at(0, 0.005, 0)
	)
	var hand = add_hand(right, at(0, -0.005, 0))
	await seconds(0.3)
	check("taken", hand.grab_nearest() and hand.get_held() == coin)


## Whether the body is held after the grip closes, and after it opens.
func _press_and_open(body: Node) -> Array:
	var held := []
	for grip in [1.0, 0.0]:
		right.grip = grip
		await ticks(3)
		held.append(body.is_held())
	return held


func _highlight_centre(hand: Node):
	var bounds = visible_bounds(hand, "Highlight")
	return null if bounds == null else bounds.get_center()
