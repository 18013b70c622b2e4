extends "res://suites/assemblies/workshop.gd"
## Mounted mechanisms, frozen children and contents, and what survives a save or a reparent.

const ALSO_THREADED := true
const ALSO_IRREGULAR := true


func test_a_pull_reaches_through_any_depth():
	add_floor()
	var chest = add_chest(at(0, 0.125, 0), {locked = true})
	var settings := {mass = 0.1, axis = Vector3.UP, upper_limit = 0.05}
	var knob = add_box(
		&"VelocitySlider", Vector3.ONE * 0.04, at(0, 0.04, 0.15), settings, chest.get_node("Lid")
	)
	await hold(right, knob, knob.global_transform)
	await reach(right, right.pose.translated(Vector3.UP * 0.45), 1.0)
	await seconds(0.3)
	check_near("the knob", knob.value, 0.05, 0.002)
	check_near("m that the chest rises", chest.position.y - 0.125, 0.4, 0.03)
	origin.transform = at(5, 0, 0, turned(Vector3.UP, 90))
	await seconds(0.2)
	check_near("the chest after a teleport", chest.position, Vector3(5, 0.525, 0), 0.05)


func test_a_lid_opens_and_leaves_its_chest_where_it_is():
	add_floor()
	var chest = add_chest(at(0, 0.125, 0))
	var lid = chest.get_node("Lid")
	var pivot: Vector3 = lid.global_position
	await hold(right, lid, at(0, pivot.y, 0.15))
	var follow := func(time):
		right.position = (
			pivot + Vector3.BACK.rotated(Vector3.LEFT, 1.3 * time) * (0.3 + 0.015 * time)
		)
	await animate(1.0, follow)
	await seconds(0.2)
	check_near("radians", lid.value, 1.3, 0.03)
	check_near("the chest", chest.position, Vector3(0, 0.125, 0), 0.005)


func test_a_string_aims_its_bow_and_a_slide_is_racked():
	var bow = add_box(&"VelocityGrabbable", Vector3(0.03, 1, 0.03), GRIP)
	var settings := {mass = 0.05, upper_limit = 0.5, spring_stiffness = 200.0}
	var string = add_box(&"VelocitySlider", Vector3.ONE * 0.03, at(0, 0, 0.15), settings, bow)
	var bow_hand = await hold(left, bow, GRIP)
	await hold(right, string, GRIP * at(0, 0, 0.15))
	await reach(right, GRIP * at(0, 0, 0.55))
	check_near("m drawn", string.value, 0.4, 0.01)
	await reach(right, GRIP * at(0.2, 0, 0.55))
	await seconds(0.3)
	check_near("aim", bow.basis.z, Vector3(0.2, 0, 0.55).normalized(), 0.06)
	check_at_most("mm that the bow leaves its hand", mm_from_hand(bow, bow_hand), 20.0)


func test_a_lid_feels_its_chest_speed_up():
	for is_held in [true, false]:
		var chest = add_chest(GRIP, {damping = 0.0})
		var lid = chest.get_node("Lid")
		var nodes := [chest]
		if is_held:
			nodes.append(await hold(right, chest, GRIP))
			await reach(right, GRIP * at(0, -0.5, 0), 0.25)
		else:
			chest.gravity_scale = 0.0
			await ticks(3)
			chest.linear_velocity.y = -3.0
		var opening := peak(func(): return lid.value)
		await reach(right, GRIP, 0.25)
		await seconds(0.3)
		stop_peaks()
		check_at_least("radians that it flies open", opening.value, 0.3)
		await clear(nodes)


func test_a_frozen_child_adds_its_shape_and_weight_and_is_a_handle():
	var gun = add_floating_cube(GRIP)
	var magazine = add_box(
		&"RigidBody3D", Vector3(0.04, 0.04, 0.4), at(0, 0, -0.2), {freeze = true}, gun
	)
	add_wall(-0.6)
	await seconds(0.5)
	check_near("the gun, left alone", gun.position, GRIP.origin, 0.001)
	var hand = add_hand(right, GRIP * at(0, 0, -0.35))
	await ticks(3)
	check("the child leads to its parent", hand.get_hovered() == gun)
	hand.free()
	hand = await hold(right, gun, GRIP)
	await slide(right, Vector3(0, 1.5, -0.35), 8.0)
	await seconds(0.2)
	check_near("z of the gun", gun.position.z, -0.2, 0.01)
	await reach(right, GRIP)
	magazine.mass = 80.0
	gun.gravity_scale = 1.0
	await seconds(0.25)
	check_at_least("mm that 80 kg pull it down", mm_from_hand(gun, hand), 50.0)


func test_a_jump_takes_what_is_on_a_tray_and_not_what_it_pushes():
	add_floor().position.y = 0.9
	var tray = add_box(&"VelocityGrabbable", Vector3(0.4, 0.02, 0.4), GRIP, {mass = 2.0})
	await hold(right, tray, GRIP)
	var stack := [0.05, 0.13].map(func(y): return add_cube(GRIP * at(0, y, 0), {mass = 0.1}, 0.08))
	var crate = add_cube(at(0, 1.52, -0.33), {}, 0.24)
	await seconds(0.5)
	await reach(right, GRIP * at(0, 0, -0.05))
	var places := stack.map(func(cube): return tray.to_local(cube.position))
	var slip := peak(
		func(): return (drawn_pose(tray) * places[1]).distance_to(drawn_pose(stack[1]).origin)
	)
	for jump in [at(0, 0, 0.5, turned(Vector3.UP, 45)), at(7, 0, 3)]:
		origin.transform = jump * origin.transform
		await seconds(0.4)
	check_at_most("m that the top cube is off its place", slip.value, 0.01)
	check_near("the crate", crate.position, Vector3(0, 1.52, -0.37), 0.03)


func test_locked_axes_are_drawn_locked():
	var cube = add_cube(GRIP, {lock_rotation = true, axis_lock_linear_y = true})
	await hold(right, cube, GRIP)
	var turn := peak(func(): return degrees_apart(drawn_pose(cube).basis, Basis()))
	var rise := peak(func(): return absf(drawn_pose(cube).origin.y - 1.5))
	await reach(right, GRIP * at(0.3, 0.1, 0, turned(Vector3.UP, 60)), 0.3)
	await seconds(0.1)
	check_at_most("degrees", turn.value, 0.01)
	check_at_most("m of rise", rise.value, 0.0001)
	check_near("x", cube.position.x, 0.3, 0.005)


func test_sleep_changes_no_result():
	var results := []
	for can_sleep in [true, false]:
		var settings := {mass = 5.0, can_sleep = can_sleep}
		var door = add_rod(GRIP, Vector3(0.04, 1, 0.8), settings, &"VelocityHinge")
		var bolt = add_box(
			&"VelocitySlider", Vector3.ONE * 0.3, at(3, 1, 0), settings.merged({locked = true})
		)
		await seconds(1.0)
		var thrown := {gravity_scale = 0.0, mass = 5.0, linear_velocity = Vector3(-4, 0, 0)}
		var ball = add_body(&"RigidBody3D", Shapes.sphere(0.05), at(3.6, 1, 0), thrown)
		var stray := peak(func(): return simulated(bolt).origin.distance_to(Vector3(3, 1, 0)))
		var push := func(_delta): door.apply_torque(Vector3.UP * 0.5)
		ticked.connect(push)
		await seconds(1.0)
		ticked.disconnect(push)
		stop_peaks()
		results.append(door.value)
		check_at_most("m that a locked bolt is knocked", stray.value, 0.004)
		check_at_most("m/s that the ball keeps", -ball.linear_velocity.x, 0.3)
		await clear([door, bolt, ball])
	check_near("radians of the door", results[0], results[1], 0.01)
	check_at_least("radians of the door", results[0], 0.1)


func test_a_reparent_keeps_the_hold():
	var cube = add_cube(GRIP)
	var hand = await hold(right, cube, GRIP)
	var releases := watch(hand.released)
	cube.reparent(add(&"Node3D", {position = Vector3.ONE}))
	await ticks(2)
	origin.reparent(add(&"Node3D"))
	await reach(right, GRIP * at(0.3, 0, 0))
	check_equal("releases", releases.size(), 0)
	check_at_most("mm from the hand", mm_from_hand(cube, hand), allowed_mm())


func test_a_scene_that_is_packed_in_play_loads_as_it_was():
	get_tree().physics_interpolation = true
	var level = add(&"Node3D")
	var drawer = add_box(
		&"VelocitySlider", Vector3.ONE * 0.2, at(2, 1, 0), {name = "Drawer"}, level
	)
	var pearl = add_body(&"WhaliumPearl", Shapes.sphere(0.05), at(4, 1, 0), {name = "Pearl"}, level)
	var button = add(&"TraceButton", {name = "Button", position = Vector3(6, 1, 0)}, level)
	button.cap = add(&"Node3D", {name = "Cap"}, button)
	var finger = add_body(&"Area3D", Shapes.sphere(0.01), at(6, 1.05, 0))
	await hold(
		right, add_box(&"VelocityGrabbable", Vector3.ONE * 0.1, GRIP, {name = "Cube"}, level), GRIP
	)
	drawer.value = 0.2
	pearl.suspend()
	await animate(0.3, func(time): finger.position.y = 1.05 - 0.2 * time)
	check("the cap is down", button.cap.position.y < -0.01)
	for node in level.find_children("*", "", true, false).filter(
		func(node): return node in node.get_parent().get_children()
	):
		node.owner = level
	var saved := PackedScene.new()
	saved.pack(level)
	await clear([level, finger])
	level = saved.instantiate()
	add_child(level)
	await seconds(0.3)
	check_near("the drawer's value", level.get_node("Drawer").value, 0.2, 0.001)
	check_near("its place", level.get_node("Drawer").position, Vector3(2, 1, 0.2), 0.001)
	check("the pearl hangs", level.get_node("Pearl").is_suspended())
	check_equal("the cap", level.get_node("Button/Cap").position, Vector3.ZERO)
	check_equal("interpolation", level.get_node("Cube").physics_interpolation_mode, 0)


func test_a_part_that_is_thawed_and_reparented_at_once_is_a_body_of_its_own():
	var gun = add_floating_cube(at(0, 1, 0))
	var magazine = add_body(
		&"VelocityGrabbable",
		Shapes.cube(0.05),
		at(0, -0.1, 0),
		{freeze = true, gravity_scale = 0.0},
		gun
	)
	await ticks(3)
	magazine.reparent(self)
	magazine.freeze = false
	move_now(magazine, at(1, 1, 0))
	var hand = add_hand(right, at(1, 1, 0))
	await ticks(4)
	check_equal("hovered", hand.get_hovered(), magazine)


func test_a_snap_turn_keeps_a_held_thing_inside_a_held_basket():
	var basket = add_body(&"VelocityGrabbable", Shapes.box(Vector3(0.3, 0.01, 0.3)), at(0, 1, -0.5))
	for z in [-0.15, 0.15]:
		add_shape(basket, Shapes.box(Vector3(0.3, 0.2, 0.01)), at(0, 0.1, z))
	await hold(left, basket, basket.transform)
	var apple = add_floating_cube(at(0, 1.08, -0.5))
	var hand = await hold(right, apple, apple.transform)
	origin.rotate_y(PI / 6)
	var off := peak(mm_from_hand.bind(apple, hand))
	await seconds(0.4)
	check_at_most("mm from the hand", off.value, allowed_mm())
