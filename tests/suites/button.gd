extends "res://suites/buttons/bench.gd"

const ALSO_IRREGULAR := true
const ALSO_THREADED := true


func test_the_cap_follows_a_fingertip_in_any_orientation():
	var worst := 0.0
	for _round in 5:
		add_button(at(0, 1, 0, random_orientation()))
		var finger = await add_finger(right)
		for share in [0.2, 0.7, 0.4, 1.0]:
			await push(right, share)
			worst = maxf(worst, absf(button.get_depth() - share))
		check("it is pressed by the finger", button.is_pressed() and button.get_presser() == finger)
		finger.free()
		button.free()
	check_at_most("mm between cap and finger", worst * TRAVEL * 1000, 0.2)


func test_every_shape_presses_once_at_any_speed():
	add_button()
	var finger = await add_finger(right, Vector3(0, 0.6, 0), &"AnimatableBody3D")
	var size := Vector3(0.2, 0.01, 0.15)
	var exact := 0
	for shape in [
		Shapes.sphere(TIP),
		Shapes.box(size),
		Shapes.capsule(0.01, 0.2),
		Shapes.cylinder(0.15, 0.01),
		Shapes.convex_box(size),
		Shapes.trimesh_box(size),
	]:
		finger.get_node("Shape").shape = shape
		for speed in [1.0, 3.0, 6.0, 12.0, 20.0]:
			await reach(right, at(0, 1.5 + 0.2 * rng.randf(), 0, random_orientation()), 0.3)
			presses.clear()
			await slide(right, Vector3(0, 0.7, 0), speed)
			await slide(right, Vector3(0, 1.5, 0), speed)
			exact += int(presses.size() == 1)
	check_equal("hits of 30 with exactly one press", exact, 30)


func test_a_slash_across_the_cap_between_two_ticks_is_one_press():
	add_button()
	await add_finger(right, Vector3(-0.5, 0.5, 0))
	await slide(right, Vector3(0.5, 0.5, 0), 20.0)
	await seconds(0.2)
	check_equal("presses and releases", [presses.size(), releases.size()], [1, 1])


func test_a_tap_that_lasts_one_frame_counts():
	# A late or stale pose would not last exactly one frame.
	set_irregular(false)
	add_button()
	await add_finger(right, Vector3(0, 0.015, 0))
	for _tap in 12:
		for height in [0.985, 1.015]:
			right.position.y = height
			await frames()
		await frames(20)
	check_equal("presses", presses.size(), 12)


func test_a_side_entry_keeps_its_offset():
	add_button()
	await add_finger(right, Vector3(0.2, TIP - 0.9 * TRAVEL, 0))
	await push(right, 0.9, 2.0)
	check_at_most("depth after the stab", button.get_depth(), 0.01)
	await push(right, 1.4)
	check_near("depth after pushing on", button.get_depth(), 0.5, 0.03)
	await push(right, -1.0)
	await push(right, 0.5)
	check_near("depth on coming back from above", button.get_depth(), 0.5, 0.03)


func test_it_stays_down_as_far_as_the_trace_reaches():
	add_button(at(0, 1, 0), {trace_depth = 0.3})
	await add_finger(right)
	await push(right, 14.0)
	check("pressed 28 cm below", button.is_pressed())
	await push(right, 18.0)
	check("released 36 cm below", not button.is_pressed())
	await push(right, -5.0)
	check_equal("presses after rising through it", presses.size(), 1)


func test_hysteresis():
	add_button()
	await add_finger(right)
	var states := []
	for share in [0.75, 0.85, 0.55, 0.85, 0.45, 0.75]:
		await push(right, share)
		states.append(button.is_pressed())
	check_equal("states", states, [false, true, true, true, false, false])


func test_the_deepest_of_several_pressers_holds_it():
	add_button()
	var first = await add_finger(left, Vector3(-0.02, 0.1, 0))
	var second = await add_finger(right, Vector3(0.02, 0.1, 0))
	await push(left, 0.9, 0.5, -0.02)
	await push(right, 0.6, 0.5, 0.02)
	check_equal("presser", button.get_presser(), first)
	await push(left, -3.0, 0.5, -0.02)
	check_near("depth under the other", button.get_depth(), 0.6, 0.02)
	check_equal("presser then", button.get_presser(), second)
	check_equal("presses and releases", [presses.size(), releases.size()], [1, 0])


func test_a_thrown_ball_presses_once_and_bounces_off_the_housing():
	add_button(at(0, 1, 0, turned(Vector3.RIGHT, 90)))
	add_body(&"StaticBody3D", Shapes.cube(1.0), at(0, 1, -0.5 - TRAVEL))
	var exact := 0
	for speed in [2.0, 4.0, 8.0, 15.0, 30.0]:
		for _throw in 6:
			presses.clear()
			var ball = add_ball(at(0, 1, 1.0 + rng.randf()), Vector3(0, 0, -speed))
			await seconds(2.2 / speed + 0.3)
			exact += int(presses.size() == 1)
			ball.free()
			await seconds(0.1)
	check_equal("throws of 30 with exactly one press", exact, 30)


func test_a_ball_that_bounces_off_a_cover_presses_nothing():
	if skip_unless(is_jolt(), "Godot Physics lets a ball sink into the cover"):
		return
	add_button(at(0, 1, 0, turned(Vector3.RIGHT, 90)), {travel = 0.004})
	add_body(&"StaticBody3D", Shapes.box(Vector3(1, 1, 0.004)), at(0, 1, 0.004))
	for _throw in 12:
		var ball = add_ball(at(0, 1, 0.2 + 0.1 * rng.randf()), Vector3(0, 0, -1.15))
		await seconds(0.4)
		check("it bounced", ball.linear_velocity.z > 0.0)
		ball.free()
	check_equal("presses", presses.size(), 0)


func test_toggle_mode_and_the_click():
	add_button(at(0, 1, 0), {toggle_mode = true, haptic_strength = 0.7})
	var toggles := watch(button.toggled)
	await add_finger(right)
	await push(right, 1.0)
	check_equal("clicks", right.pulses.size(), 1)
	check_near("amplitude", right.pulses[0].amplitude, 0.7, 0.01)
	check("it is on", button.toggled_on)
	await push(right, -3.0)
	right.pulses.clear()
	button.haptic_strength = 0.0
	await tap(right)
	check_equal("toggles", toggles, [[true], [false]])
	check_equal("clicks when silent", right.pulses.size() + left.pulses.size(), 0)


func test_a_cap_springs_back_and_its_own_collider_does_not_hold_it():
	add_button(at(0, 1, 0), {return_time = 0.5})
	var cap = add_body(&"StaticBody3D", Shapes.cube(0.1), at(0, -0.05, 0), {}, button)
	button.cap = cap
	var finger = await add_finger(right)
	await push(right, 1.0)
	check_near("cap down", cap.position.y, -0.05 - TRAVEL, 0.0003)
	finger.free()
	await seconds(0.25)
	check_near("depth half way back", button.get_depth(), 0.5, 0.05)
	await seconds(0.3)
	check_near("cap up", cap.position.y, -0.05, 1e-6)


func test_the_default_cap_shows_only_without_a_cap():
	add_button(at(0, 1, 0), {size = Vector2(0.2, 0.05)})
	await add_finger(right)
	await push(right, 0.5)
	var plain: MeshInstance3D = button.get_child(0, true)
	var bounds: AABB = plain.global_transform * plain.get_aabb()
	check_near("its top corner", bounds.end, Vector3(0.1, 1 - TRAVEL / 2, 0.025), 0.0003)
	check_equal("children that a game sees", button.get_child_count(), 0)
	button.cap = add(&"Node3D", {}, button)
	await seconds(0.1)
	check("it is hidden", not plain.visible)


func test_a_scaled_button_has_a_scaled_travel():
	add_button(at(0, 1, 0, Basis.from_scale(Vector3.ONE * 2)))
	await add_finger(right, Vector3(0.08, 0.1, 0))
	await push(right, 1.0, 0.5, 0.08)
	check_near("depth", button.get_depth(), 0.5, 0.02)


func test_a_held_body_presses_and_its_hand_feels_the_click():
	add_button(at(0, 1, 0), {haptic_strength = 0.9})
	var bat = add_body(
		&"VelocityGrabbable", Shapes.cube(0.06), at(0, 1.5, 0), {gravity_scale = 0.0}
	)
	right.place(at(0, 1.5, 0))
	var hand = add(&"HeftHand", {}, right.controller)
	await seconds(0.1)
	hand.grab(bat)
	await seconds(0.1)
	right.pulses.clear()
	for speed in [0.5, 4.0, 10.0]:
		for height in [0.9, 1.5]:
			await slide(right, Vector3(0, height, 0), speed)
			await seconds(0.2)
	check_equal("presses", presses.size(), 3)
	check_equal("clicks", right.pulses.filter(func(pulse): return pulse.amplitude > 0.89).size(), 3)
