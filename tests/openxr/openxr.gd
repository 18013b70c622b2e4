extends "res://openxr/session.gd"
## Each node does its job on poses and inputs that come through a real OpenXR runtime.


func test_poses_velocities_and_inputs_come_through_the_runtime():
	left.place(at(-0.3, 1.1, -0.2, turned(Vector3(1, 2, 3), 50)))
	right.place(at(0, 1, 0))
	await join_session()
	note("runtime", openxr.get_system_info().XRRuntimeName)
	check_at_most("degrees off", degrees_apart(left.controller.basis, left.pose.basis), 0.1)
	right.grip = 0.8
	right.trigger = 0.6
	right.inputs.ax_button = true
	var swing := func(time): right.pose = at(2 * time, 1, 0, Basis(Vector3.UP, 5 * time))
	await animate(0.2, swing)
	var pose := right.controller.get_pose()
	check_near("velocity", pose.linear_velocity, Vector3(2, 0, 0), 0.01)
	check_near("spin", pose.angular_velocity, Vector3(0, 5, 0), 0.01)
	check_near("grip", right.controller.get_float(&"grip"), 0.8, 0.01)
	check_near("trigger", right.controller.get_float(&"trigger"), 0.6, 0.01)
	check("A is down", right.controller.is_button_pressed(&"ax_button"))
	check("and not on the left", not left.controller.is_button_pressed(&"ax_button"))


func test_a_fingertip_presses_a_button():
	right.place(at(0, 1.1, 0))
	await join_session()
	var button = add(&"TraceButton", {position = Vector3(0, 1, 0), travel = 0.04})
	add_body(&"Area3D", Shapes.sphere(0.01), Transform3D(), {}, right.controller)
	var presses := watch(button.pressed)
	var releases := watch(button.released)
	await ticks(3)
	await slide(right, Vector3(0, 0.99, 0), 1.0)
	await seconds(0.1)
	check_near("depth halfway", button.get_depth(), 0.5, 0.05)
	await slide(right, Vector3(0, 0.8, 0), 8.0)
	await slide(right, Vector3(0, 1.2, 0), 8.0)
	await seconds(0.3)
	check_equal("presses", presses.size(), 1)
	check_equal("releases", releases.size(), 1)


func test_the_grip_lifts_and_throws_a_cube():
	right.place(at(0, 1, 0))
	await join_session()
	var cube = add_body(&"VelocityGrabbable", Shapes.cube(0.1), at(0, 1, 0), {gravity_scale = 0.0})
	await _squeeze(cube)
	await reach(right, at(0, 1.4, 0), 0.3)
	await seconds(0.1)
	check_near("lifted to", cube.position, right.position, 0.02)
	await slide(right, Vector3(0, 1.4, -0.8), 4.0)
	right.grip = 0.0
	await slide(right, Vector3(0, 1.4, -1.2), 4.0)
	check("let go", not cube.is_held())
	check_near("thrown at", cube.linear_velocity, Vector3(0, 0, -4), 0.4)


func test_hits_keep_their_speed_while_frames_are_dropped():
	right.place(at(0, 1, 0))
	await join_session()
	add_body(&"StaticBody3D", Shapes.box(Vector3(2, 2, 0.1)), at(0, 1, -1.1))
	var cube = add_body(&"VelocityGrabbable", Shapes.cube(0.1), at(0, 1, 0), {gravity_scale = 0.0})
	await _squeeze(cube)
	var hits := watch(cube.struck)
	for dropped in [0, 1, 2, 4]:
		await reach(right, at(0, 1, 0), 0.3)
		await seconds(0.2)
		hits.clear()
		await slide(right, Vector3(0, 1, -0.9), 3.0)
		for _frame in dropped:
			OS.delay_usec(roundi(1e6 * frame_time))
			right.position.z -= 3.0 * frame_time
			right.advance(frame_time)
		await slide(right, Vector3(0, 1, -1.3), 3.0)
		await seconds(0.1)
		check_near("m/s with %d dropped" % dropped, hits[0][2] if hits else 0.0, 3.0, 0.3)


func test_the_rig_hears_of_the_session_s_focus_and_recentres_a_stage():
	var rig = load("res://addons/heft/scenes/rig.tscn").instantiate()
	right.place(at(0, 1, 0))
	await join_session()
	rig.pause_without_headset_focus = true
	rig.match_refresh_rate = false
	add_child(rig)
	openxr.session_visible.emit()
	check("it pauses", get_tree().paused)
	openxr.session_focussed.emit()
	check("it resumes", not get_tree().paused)
	_driver.head = at(0.8, 1.7, 0.3, turned(Vector3.UP, 60))
	await seconds(0.3)
	var head: Vector3 = rig.camera.global_position
	openxr.pose_recentered.emit()
	await seconds(0.3)
	check_near("head", rig.camera.global_position, head, 0.01)
	check_near("gaze", rig.camera.global_basis.z, Vector3.BACK, 0.01)
	XRServer.clear_reference_frame()


func test_a_post_stops_a_swung_sword():
	right.place(at(0, 1, 0, turned(Vector3.UP, -60)))
	await join_session()
	var post = add_body(&"StaticBody3D", Shapes.cylinder(0.01, 4), at(0, 1, -0.7))
	var sword = create(&"SpringSword", {mass = 1.5, transform = right.pose, gravity_scale = 0.0})
	add_shape(sword, Shapes.box(Vector3(0.04, 0.01, 1)), at(0, 0, -0.5))
	add_child(sword)
	var strikes := watch(sword.struck)
	await _squeeze(sword)
	await reach(right, at(0, 1, 0, turned(Vector3.UP, 15)), 0.1)
	await seconds(0.3)
	check("it struck the post", strikes.any(func(strike): return strike[0] == post))
	check_at_least("m that the blade stays short of it", -sword.to_local(post.position).x, 0.01)


func test_a_stroke_drives_a_board_and_its_rider():
	right.place(at(0.5, 0.5, -0.7))
	await join_session()
	add(&"HeftWater")
	var hull := Shapes.box(Vector3(0.8, 0.15, 3.2))
	var board = add_body(&"PaddleBoard", hull, at(0, 0.04, 0), {mass = 90.0})
	var blade = add(&"PaddleBlade", {size = Vector2(0.2, 0.4), board = board}, right.controller)
	board.rider = origin
	var splashes := watch(blade.entered_water)
	await seconds(0.2)
	await reach(right, at(0.5, -0.3, -0.7), 0.15)
	await reach(right, at(0.5, -0.3, 0.7), 0.5)
	await reach(right, at(0.5, 0.5, 0.7), 0.15)
	await seconds(0.3)
	check_equal("splashes", splashes.size(), 1)
	check_at_least("m the board went", -board.position.z, 0.1)
	check_near("the rider's z", origin.position.z, board.position.z, 0.05)


func test_the_glove_pulls_on_a_and_pushes_on_the_trigger():
	right.place(at(0, 1, 0))
	await join_session()
	var settings := {field_size = Vector3(2, 2, 3), grab_offset = Vector3(0, 0, -1)}
	var glove = add(&"WhaliumGlove", settings, right.controller)
	var crate = add_body(&"RigidBody3D", Shapes.cube(0.2), at(0.4, 1, -2), {gravity_scale = 0.0})
	add(&"WhaliumComponent", {}, crate)
	await ticks(3)
	right.inputs.ax_button = true
	await seconds(1.5)
	check_equal("carried", glove.get_carried().size(), 1)
	check_near("pulled to", crate.position, glove.get_grab_location(), 0.05)
	right.inputs.ax_button = false
	await seconds(0.1)
	right.trigger = 1.0
	await seconds(0.1)
	check_at_least("m/s from the push", -crate.linear_velocity.z, 2.0)


func _squeeze(body) -> void:
	var hand = add(&"HeftHand", {}, right.controller)
	await ticks(3)
	right.grip = 1.0
	check("the grip takes it", await until(func(): return hand.get_held() == body, 0.2))
	await seconds(0.1)


func test_a_bare_hand_closes_on_a_cube():
	right.place(at(0, 1, 0))
	right.inputs.curls = PackedFloat32Array([0, 0, 0, 0, 0])
	await join_session()
	var palm = add(&"XRNode3D", {tracker = &"/user/hand_tracker/right"}, origin)
	var hand = add(&"HeftHand", {}, palm)
	check("it is tracked", await until(palm.get_has_tracking_data, 2.0))
	var cube = add_body(
		&"VelocityGrabbable", Shapes.cube(0.15), palm.global_transform, {gravity_scale = 0.0}
	)
	for curl in [0.0, 1.0, 0.0]:
		right.inputs.curls = PackedFloat32Array([curl, curl, curl, curl, curl])
		await seconds(0.4)
		check_equal("held at a curl of %d" % curl, hand.get_held() == cube, curl == 1.0)
