extends "res://support/suite.gd"
## The scripted rig and the builders do what the other suites rely on.

const ALSO_THREADED := true


func test_time_passes_at_the_rates_of_the_mode():
	var seen := watch(ticked)
	await seconds(2.0)
	check_near("ticks in 2 s", seen.size(), 2 * Engine.physics_ticks_per_second, 1)
	check_near("frame time", get_process_delta_time(), frame_time, 1e-6)


func test_a_pose_arrives_before_the_ticks_of_its_frame():
	var worst := {lag = 0.0}
	var measure := func(_delta):
		worst.lag = maxf(worst.lag, right.controller.position.distance_to(right.position))
	right.place(at(0, 1, 0))
	ticked.connect(measure)
	await slide(right, Vector3(1, 1, 0), 2.0)
	check_at_most("m of lag", worst.lag, 1e-6)
	check_near("end", right.controller.position, Vector3(1, 1, 0), 1e-5)


func test_velocities_and_inputs_reach_the_controller():
	right.place(at(0, 1, 0))
	right.grip = 0.8
	right.inputs.ax_button = true
	var swing := func(time): right.pose = at(3 * time, 1, 0, Basis(Vector3.UP, 20 * time))
	await animate(0.5, swing)
	var pose := right.controller.get_pose()
	check_near("velocity", pose.linear_velocity, Vector3(3, 0, 0), 0.01)
	check_near("spin", pose.angular_velocity, Vector3(0, 20, 0), 0.01)
	check_near("grip", right.controller.get_float(&"grip"), 0.8, 1e-6)
	check("the button is down", right.controller.is_button_pressed(&"ax_button"))


func test_tracking_is_lost_and_found():
	left.is_tracked = false
	await frames()
	check("lost", not left.controller.get_has_tracking_data())
	left.is_tracked = true
	await frames()
	check("found", left.controller.get_has_tracking_data())


func test_haptic_pulses_reach_their_own_hand():
	left.controller.trigger_haptic_pulse("haptic", 0.0, 0.5, 0.1, 0.0)
	check_equal("left amplitudes", left.pulses.map(func(pulse): return pulse.amplitude), [0.5])
	check_equal("right pulses", right.pulses.size(), 0)


func test_expected_messages_are_counted():
	expect_logged("on purpose", 2)
	push_warning("a warning on purpose")
	push_error("an error on purpose")


func test_every_kind_of_ground_holds_a_ball():
	var slab := Vector3(2, 1, 2)
	var grounds := [
		Shapes.box(slab),
		Shapes.convex_box(slab),
		Shapes.trimesh_box(slab),
		Shapes.cylinder(1, 1),
		Shapes.height_map(4, func(_x, _z): return 0.5),
	]
	for index in grounds.size():
		add_body(&"StaticBody3D", grounds[index], at(5 * index, 0, 0))
	add_csg_box(slab, at(25, 0, 0))
	add_grid_map(Shapes.box(slab), at(30, 0, 0))
	add_server_body(Shapes.box(slab), at(35, 0, 0))
	var drop := func(index): return add_body(&"RigidBody3D", Shapes.sphere(0.1), at(5 * index, 1, 0))
	var balls := range(8).map(drop)
	await seconds(1.0)
	var resting := balls.filter(func(ball): return absf(ball.position.y - 0.6) < 0.03)
	check_equal("balls at rest", resting.size(), balls.size())
