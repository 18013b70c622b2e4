extends "res://suites/buttons/bench.gd"
## Buttons at other scales of space and time, and with physics interpolation.

const ALSO_THREADED := true
const WORLD_SCALES := [0.1, 10.0]


func test_a_swipe_from_afar_is_one_press_at_any_world_scale():
	for world_scale in WORLD_SCALES:
		var finger = await _set_scene(world_scale, &"AnimatableBody3D")
		for speed in [1.0, 8.0, 20.0]:
			right.place(at(0, 2, 0))
			await seconds(1.0)
			await slide(right, Vector3(0, 0.96, 0), speed)
			await slide(right, Vector3(0, 1.2, 0), speed)
			await seconds(0.2)
		check_equal("presses and releases", [presses.size(), releases.size()], [3, 3])
		finger.free()
		button.free()


func test_the_cap_follows_the_finger_at_any_world_scale():
	for world_scale in WORLD_SCALES:
		var finger = await _set_scene(world_scale)
		for share in [0.3, 0.9, 0.6]:
			await slide(right, Vector3(0, 1 + TIP - share * TRAVEL, 0), 0.3)
			await seconds(0.1)
			check_near("depth at %s" % world_scale, button.get_depth(), share, 0.01)
		finger.free()
		button.free()


func test_a_giant_s_wrist_button_is_pressed_by_a_jerk_of_that_wrist():
	await _set_scene(10.0)
	left.place(at(0, 1, 0))
	right.place(at(0, 1.02, 0))
	await seconds(0.1)
	button.reparent(left.controller)
	await seconds(0.1)
	await slide(left, Vector3(0, 1.08, 0), 4.0)
	await seconds(0.1)
	check_equal("presses", presses.size(), 1)


func test_a_giant_s_pause_menu_is_in_reach():
	origin.process_mode = PROCESS_MODE_ALWAYS
	origin.world_scale = 10.0
	right.place(at(0, 1.7, 0))
	_add_tip(10.0, &"AnimatableBody3D")
	await seconds(0.1)
	get_tree().paused = true
	add_button(at(0, 10, 0).scaled_local(Vector3.ONE * 10), {process_mode = PROCESS_MODE_ALWAYS})
	await slide(right, Vector3(0, 0.98, 0), 1.0)
	check_equal("presses", presses.size(), 1)


func test_an_announced_teleport_presses_nothing_at_any_world_scale():
	var hand = add(&"HeftHand", {}, right.controller)
	for world_scale in WORLD_SCALES:
		var finger = await _set_scene(world_scale)
		origin.position.y -= 0.15 * world_scale
		hand.notify_teleport()
		await seconds(0.2)
		check_equal("presses at %s" % world_scale, presses.size(), 0)
		finger.free()
		button.free()
		origin.position.y = 0.0


func test_a_teleport_is_announced_just_after_another_rig_is_freed():
	add_button()
	var old_rig = add(&"XROrigin3D")
	add_body(&"Area3D", Shapes.sphere(TIP), at(0.3, 1, 0), {}, old_rig)
	await add_finger(right, Vector3(0, 0.02, 0))
	var hand = add(&"HeftHand", {}, right.controller)
	await seconds(0.1)
	old_rig.free()
	origin.position.y -= 0.06
	hand.notify_teleport()
	await seconds(0.2)
	check_equal("presses", presses.size(), 0)


func test_a_tap_and_a_ball_each_press_once_at_any_time_scale():
	for time_scale in [0.05, 4.0]:
		Engine.time_scale = time_scale
		add_button()
		var finger = await add_finger(right)
		await tap(right, 3.0)
		finger.free()
		var ball = add_ball(at(0, 1.3, 0), Vector3(0, -8, 0))
		await seconds(0.4 / time_scale + 0.2)
		check_equal("presses and releases", [presses.size(), releases.size()], [2, 2])
		ball.free()
		button.free()


func test_the_cap_is_drawn_under_the_finger_with_physics_interpolation():
	get_tree().physics_interpolation = true
	add_button(at(0, 1, 0), {travel = 0.1})
	button.cap = add(&"MeshInstance3D", {mesh = BoxMesh.new()}, button)
	await add_finger(right)
	var sunk := peak(func(): return shown(button.cap).origin.y - right.position.y + TIP)
	await slide(right, Vector3(0, 0.91, 0), 0.5)
	await slide(right, Vector3(0, 1.1, 0), 0.5)
	check_at_most("mm of the finger in the cap", 1000 * sunk.value, 0.1)
	check_equal("presses", presses.size(), 1)
	check_equal(
		"the cap's mode", button.cap.physics_interpolation_mode, PHYSICS_INTERPOLATION_MODE_INHERIT
	)


func test_it_works_under_a_stretched_or_mirrored_parent():
	for stretch in [Vector3(3, 0.5, 2), Vector3(-1, 1, 1), Vector3(1, -2, 1)]:
		var panel = add(&"Node3D", {position = Vector3(0, 1, 0), scale = stretch})
		add_button(Transform3D(), {}, panel)
		button.cap = add(&"Node3D", {}, button)
		var finger = await add_finger(right)
		await push(right, 0.9 * absf(stretch.y))
		check_near("depth", button.get_depth(), 0.9, 0.01)
		check_near("the cap", button.cap.position, Vector3(0, -0.9 * TRAVEL, 0), 0.0005)
		finger.free()
		panel.free()


func test_a_menu_that_grows_from_nothing_works_and_lets_go_as_it_shrinks():
	var menu = add(&"Node3D", {transform = at(0, 1, 0, Basis.from_scale(Vector3.ZERO))})
	add_button(Transform3D(), {}, menu)
	await animate(0.2, func(time): menu.basis = Basis.from_scale(Vector3.ONE * time / 0.2))
	await add_finger(right)
	await push(right, 1.0)
	menu.basis = Basis.from_scale(Vector3.ZERO)
	await seconds(0.2)
	check_equal("presses and releases", [presses.size(), releases.size()], [1, 1])


## A button 1 m up and a fingertip 10 cm above it, both in the player's metres.
func _set_scene(world_scale: float, type := &"Area3D"):
	origin.world_scale = world_scale
	add_button(at(0, world_scale, 0).scaled_local(Vector3.ONE * world_scale))
	right.place(at(0, 1.1, 0))
	await seconds(0.1)
	var finger = _add_tip(world_scale, type)
	await seconds(0.1)
	return finger


func _add_tip(world_scale: float, type: StringName):
	var properties := {sync_to_physics = false} if type == &"AnimatableBody3D" else {}
	var shape := Shapes.sphere(TIP * world_scale)
	return add_body(type, shape, Transform3D(), properties, right.controller)
