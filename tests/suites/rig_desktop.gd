extends "res://support/suite.gd"
## The ready rig with no headset, driven by mouse and keyboard events.

const RIG := preload("res://addons/heft/scenes/rig.tscn")
const CUBE := preload("res://addons/heft/scenes/grabbable.tscn")

var rig


func add_rig() -> void:
	_headset.remove_hands()
	add_floor()
	rig = RIG.instantiate()
	add_child(rig)
	await seconds(0.1)
	await click(MOUSE_BUTTON_LEFT, true)
	await click(MOUSE_BUTTON_LEFT, false)


func key(code: Key, is_down: bool) -> void:
	send(create(&"InputEventKey", {physical_keycode = code, pressed = is_down}))
	await seconds(0.05)


func click(button: MouseButton, is_down: bool) -> void:
	send(create(&"InputEventMouseButton", {button_index = button, pressed = is_down}))
	await seconds(0.05)


func move_mouse(pixels: Vector2) -> void:
	send(create(&"InputEventMouseMotion", {screen_relative = pixels}))
	await seconds(0.5)


func send(event: InputEvent) -> void:
	get_viewport().push_input(event)


func test_it_lists_the_keys_and_tracks_both_hands():
	await add_rig()
	var help = rig.get_node("Desktop/Help")
	check("the keys are listed", help.visible)
	for side in ["Left", "Right", "LeftAim", "RightAim"]:
		var controller: XRController3D = rig.get_node(side)
		check(side + " is tracked", controller.get_has_tracking_data())
		check(side + " is in front", not rig.camera.is_position_behind(controller.global_position))
	check_near("aim", rig.get_node("RightAim").basis.z, Vector3.BACK, 0.001)
	await key(KEY_H, true)
	check("H hides them", not help.visible)


func test_the_mouse_looks_and_the_keys_walk_turn_and_crouch():
	await add_rig()
	await move_mouse(Vector2(PI / 2 / rig.desktop.mouse_sensitivity, 0))
	check_near("gaze", -rig.camera.global_basis.z, Vector3.RIGHT, 0.001)
	await key(KEY_W, true)
	await seconds(0.95)
	await key(KEY_W, false)
	check_near("position", rig.position, Vector3(2.5, 0, 0), 0.1)
	await key(KEY_LEFT, true)
	check_near("degrees turned", rig.rotation_degrees.y, 30.0, 0.01)
	await key(KEY_C, true)
	await seconds(0.5)
	check_near("eye height", rig.camera.position.y, 0.75, 0.001)


func test_the_arrows_jump_and_teleport():
	await add_rig()
	rig.get_node("Comfort").jump_height = 0.5
	var top := peak(func(): return rig.position.y)
	await key(KEY_DOWN, true)
	await key(KEY_DOWN, false)
	await seconds(0.8)
	check_near("m jumped", top.value, 0.5, 0.04)
	var aim = rig.get_node("TeleportAim")
	aim.enabled = true
	await key(KEY_UP, true)
	var target: Vector3 = aim.target
	await key(KEY_UP, false)
	check_at_most("z of the target", target.z, -2.0)
	check_near("feet", rig.locomotion.get_feet(), target, 0.01)


func test_q_and_e_each_move_one_hand():
	await add_rig()
	for case in [[KEY_Q, "Left", "Right"], [KEY_E, "Right", "Left"]]:
		var moved: Node3D = rig.get_node(case[1])
		var other: Node3D = rig.get_node(case[2])
		var before := [moved.transform, other.transform]
		await key(case[0], true)
		await click(MOUSE_BUTTON_WHEEL_UP, true)
		await move_mouse(Vector2(100, -100))
		check_near("moved", moved.position - before[0].origin, Vector3(0.15, 0.15, -0.05), 0.001)
		await key(KEY_SHIFT, true)
		await move_mouse(Vector2(0, 200))
		check_near("degrees turned", degrees_apart(moved.basis, before[0].basis), 28.6, 0.2)
		await key(KEY_SHIFT, false)
		await key(KEY_F, true)
		check_equal(
			"triggers", [moved.get_float(&"trigger"), other.get_float(&"trigger")], [1.0, 0.0]
		)
		await key(KEY_F, false)
		await key(case[0], false)
		check_near("the other hand", other.position, before[1].origin, 0.001)
	check_near("gaze", rig.camera.basis.z, Vector3.BACK, 0.001)


func test_reported_velocities_add_up_to_the_motion():
	await add_rig()
	var controller: XRController3D = rig.get_node("Right")
	var start := controller.position
	var total := {way = Vector3.ZERO, turn = Vector3.ZERO}
	frame_drawn.connect(
		func():
			total.way += controller.get_pose().linear_velocity * frame_time
			total.turn += controller.get_pose().angular_velocity * frame_time
	)
	await move_mouse(Vector2(-400, 0))
	await seconds(0.5)
	check_near("way", total.way, controller.position - start, 0.005)
	check_near("turn", total.turn, Vector3(0, 1, 0), 0.02)


func test_a_click_grabs_and_space_throws():
	await add_rig()
	var cube = CUBE.instantiate()
	cube.position = rig.right_hand.global_position
	cube.gravity_scale = 0.0
	add_child(cube)
	await seconds(0.1)
	await click(MOUSE_BUTTON_RIGHT, true)
	check("it is held", rig.right_hand.get_held() == cube)
	await key(KEY_SPACE, true)
	await click(MOUSE_BUTTON_RIGHT, false)
	check("it is let go", not cube.is_held())
	check_between("m/s forward", -cube.linear_velocity.z, 2.0, 9.0)


func test_losing_focus_stops_the_walk():
	await add_rig()
	await key(KEY_W, true)
	rig.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_OUT)
	await seconds(0.1)
	var stopped: Vector3 = rig.position
	await seconds(0.5)
	check_at_least("m walked", -stopped.z, 0.05)
	check_near("position", rig.position, stopped, 0.001)


func test_it_takes_its_trackers_away_and_brings_them_back():
	var interfaces := XRServer.get_interface_count()
	await add_rig()
	remove_child(rig)
	check("no tracker is left", XRServer.get_tracker(&"right_hand") == null)
	check_equal("interfaces", XRServer.get_interface_count(), interfaces)
	add_child(rig)
	await click(MOUSE_BUTTON_LEFT, false)
	await key(KEY_R, true)
	check("its buttons work again", rig.get_node("Right").is_button_pressed(&"ax_button"))
