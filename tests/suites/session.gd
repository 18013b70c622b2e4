extends "res://suites/holding/suite.gd"
## What happens to a headset in use: recentring, lost controllers, menus, haptics and other makes.

const SCENES := "res://addons/heft/scenes/%s.tscn"
const UNBOUND := "/interaction_profiles/none"
const WAND := "/interaction_profiles/htc/vive_controller"
const GRIP := Transform3D(Basis(), Vector3(0.3, 1.2, -0.3))

var rig


func place(title: String, pose := Transform3D(), parent: Node = self):
	var scene = load(SCENES % title).instantiate()
	scene.transform = pose
	parent.add_child(scene)
	return scene


func add_rig() -> void:
	rig = place("rig")
	left.place(at(-0.3, 1.2, -0.3))
	right.place(GRIP)
	await seconds(0.1)


func press(action: StringName, duration := 0.1) -> void:
	right.inputs[action] = true
	await seconds(duration)
	right.inputs[action] = false
	await seconds(0.1)


func test_recentring_leaves_the_player_on_the_deck_and_facing_the_bow():
	place("water")
	var board = place("paddle_board").get_node("Board")
	await add_rig()
	rig.camera.transform = at(0.8, 1.7, 0.6, turned(Vector3.UP, 70))
	await seconds(1.0)
	rig.riding.get_on(board)
	await seconds(0.2)
	rig.get_node("OpenXRSession").recentered.emit()
	await seconds(0.1)
	rig.camera.transform = at(0, 1.7, 0)
	await seconds(0.3)
	check_near("feet", rig.locomotion.get_feet(), board.get_node("Stand").global_position, 0.03)
	check_near("gaze", rig.camera.global_basis.z, board.global_basis.z, 0.03)
	check("it still rides", board.rider == rig)


func test_recentring_on_foot_moves_nobody_and_keeps_the_hold():
	add_floor()
	await add_rig()
	rig.camera.position = Vector3(1, 1.7, 0)
	right.place(GRIP.translated(Vector3.RIGHT))
	var cube = add_cube(right.pose)
	await take(rig.right_hand, cube)
	var speed := peak(func(): return cube.linear_velocity.length())
	rig.get_node("OpenXRSession").recentered.emit()
	rig.camera.position = Vector3(0, 1.7, 0)
	right.place(GRIP)
	await seconds(0.3)
	check_near("head", rig.camera.global_position, Vector3(1, 1.7, 0), 0.01)
	check_at_most("mm from the hand", mm_from_hand(cube, rig.right_hand), 5.0)
	check_at_most("m/s of the cube", speed.value, 0.3)


func test_a_teleport_before_the_first_head_pose_still_lands_on_its_spot():
	add_floor()
	await add_rig()
	rig.teleport(at(5, 0, 5, turned(Vector3.UP, 90)))
	await seconds(0.2)
	rig.camera.transform = at(1, 1.7, -0.5, turned(Vector3.UP, -40))
	await seconds(0.2)
	check_near("head", rig.camera.global_position, Vector3(5, 1.7, 5), 0.01)
	check_near("gaze", -rig.camera.global_basis.z, Vector3.LEFT, 0.001)


func test_a_made_up_head_pose_is_not_the_first():
	var head := XRPositionalTracker.new()
	head.name = &"head"
	XRServer.add_tracker(head)
	tree_exited.connect(XRServer.remove_tracker.bind(head))
	await add_rig()
	rig.teleport(at(5, 0, 5))
	for step in [
		[at(0, 1.5, 0), XRPose.XR_TRACKING_CONFIDENCE_NONE],
		[at(1, 1.7, -0.5), XRPose.XR_TRACKING_CONFIDENCE_HIGH]
	]:
		head.set_pose(&"default", step[0], Vector3.ZERO, Vector3.ZERO, step[1])
		await seconds(0.1)
	check_near("head", rig.camera.global_position, Vector3(5, 1.7, 5), 0.01)


func test_a_small_recentring_is_no_blow():
	await add_rig()
	rig.camera.transform = at(0, 1.7, 0)
	var cube = add_cube(right.pose)
	await take(rig.right_hand, cube)
	var speed := peak(func(): return cube.linear_velocity.length())
	rig.get_node("OpenXRSession").recentered.emit()
	var shift := at(0.02, 0, 0, turned(Vector3.UP, 5))
	rig.camera.transform = shift * rig.camera.transform
	right.place(shift * GRIP)
	await seconds(0.3)
	check_at_most("m/s of the cube", speed.value, 0.3)


func test_a_lost_or_unbound_controller_neither_walks_nor_pushes():
	add_floor()
	await add_rig()
	var glove = place("glove", Transform3D(), rig.get_node("LeftAim"))
	await ticks(2)
	left.inputs.primary = Vector2(0, 1)
	left.trigger = 1.0
	for lose in [left.set.bind("is_tracked", false), left.set_profile.bind(UNBOUND)]:
		left.is_tracked = true
		await seconds(0.2)
		check("it pushes while it is there", glove.is_pushing())
		lose.call()
		await seconds(0.1)
		var from: Vector3 = rig.position
		await seconds(0.5)
		check_near("position", rig.position, from, 0.001)
		check("the push has ended", not glove.is_pushing())
	check_at_least("m walked while it was there", -rig.position.z, 0.8)


func test_losing_focus_pauses_only_if_asked_and_ends_only_its_own_pause():
	await add_rig()
	var focus: Signal = rig.get_node("OpenXRSession").focus_changed
	var signals := [watch(rig.headset_focus_lost), watch(rig.headset_focus_gained)]
	for case in [[false, false], [true, false], [true, true]]:
		rig.pause_without_headset_focus = case[0]
		get_tree().paused = case[1]
		focus.emit(false)
		check_equal("paused without focus", get_tree().paused, case[0])
		focus.emit(true)
		check_equal("paused with it", get_tree().paused, case[1])
	check_equal("signals", signals.map(func(seen): return seen.size()), [3, 3])
	get_tree().paused = false
	rig.headset_focus_lost.connect(func(): get_tree().paused = true)
	focus.emit(false)
	focus.emit(true)
	check("a pause that a handler began lasts", get_tree().paused)


func test_a_grip_that_relaxes_in_a_pause_can_keep_its_hold():
	for mode in [PROCESS_MODE_INHERIT, PROCESS_MODE_ALWAYS]:
		var cube = add_floating_cube(GRIP)
		var hand = add_hand(right, GRIP, {keep_through_pause = true, process_mode = mode})
		await ticks(3)
		right.grip = 1.0
		await ticks(3)
		get_tree().paused = true
		await ticks(2)
		right.grip = 0.0
		await seconds(0.1)
		get_tree().paused = false
		await seconds(0.2)
		check("it is held after the pause", cube.is_held())
		for grip in [1.0, 0.0]:
			right.grip = grip
			await ticks(3)
		check("the next squeeze lets go", not cube.is_held())
		await clear([cube, hand])


func test_a_weak_pulse_waits_under_a_strong_one():
	var hand = add_hand(right, GRIP)
	await ticks(2)
	hand.pulse(0.9, 0.2)
	await seconds(0.05)
	hand.pulse(0.2, 0.05)
	hand.pulse(0.3, 0.5)
	await seconds(0.1)
	check_equal("pulses during the strong one", right.pulses.size(), 1)
	await seconds(0.6)
	if check_equal("pulses", right.pulses.size(), 2):
		check_near("the one that outlasts it", right.pulses[1].amplitude, 0.3, 0.001)
		check_near("its seconds left", right.pulses[1].duration, 0.35, 0.03)


func test_a_wand_pulls_recalls_and_boards_with_the_buttons_that_it_has():
	add_floor()
	right.set_profile(WAND)
	await add_rig()
	var glove = place("glove", Transform3D(), rig.get_node("RightAim"))
	place("grabbable", at(0.3, 0.6, -2)).gravity_scale = 0.0
	var pickups := watch(glove.picked_up)
	await seconds(0.6)
	await press(&"primary_click", 1.0)
	check_equal("pick-ups", pickups.size(), 1)
	var pearl = place("pearl", GRIP)
	rig.right_hand.grab(pearl)
	pearl.suspend()
	await reach(right, GRIP.translated(Vector3.BACK))
	await press(&"menu_button")
	check("the pearl comes back", await until(pearl.is_held))
	var board = place("paddle_board", at(2, 0.1, 0)).get_node("Board")
	await press(&"menu_button")
	check("it rides", board.rider == rig)


func test_an_action_that_the_controller_lacks_is_warned_of_once():
	right.set_profile(WAND)
	add(&"WhaliumGlove", {}, right.controller)
	var hand = add_hand(right, GRIP)
	await seconds(1.5)
	expect_logged('the action "ax_button" has no binding in ' + WAND)
	check(
		"it has a grip and no B",
		hand.has_action_binding(&"grip") and not hand.has_action_binding(&"by_button")
	)
