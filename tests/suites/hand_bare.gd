extends "res://suites/player/suite.gd"
## Bare hands, on the ready player.

const BareHand := preload("res://support/bare_hand.gd")

var bare: BareHand


func add_bare_player() -> void:
	add_floor()
	await add_rig(Transform3D(), "player")
	rig.right_hand.reach_distance = 0.0
	bare = BareHand.new(self)
	bare.pose = right.pose
	right.is_tracked = false
	await seconds(0.2)


func shape(bends: Array) -> void:
	bare.bends = bends
	await seconds(0.15)


func test_a_pinch_takes_small_things_a_fist_large_ones_and_pointing_none():
	await add_bare_player()
	bare.noise = 0.001
	for size in [0.7, 1.0, 1.3]:
		bare.size = size
		await shape(BareHand.PINCH)
		var pinch_point := bare.tip(1)
		for side in [0.02, 0.3]:
			await shape(BareHand.OPEN)
			var middle := pinch_point if side < 0.1 else bare.pose.origin + Vector3.LEFT * 0.17
			var cube = add_cube(Transform3D(Basis(), middle), {gravity_scale = 0.0}, side)
			var held := []
			for bends in [BareHand.POINT, BareHand.PINCH, BareHand.FIST, BareHand.OPEN]:
				await shape(bends)
				held.append(cube.is_held())
			check_equal(
				"a cube of %s at size %s" % [side, size], held, [false, side < 0.1, true, false]
			)
			await clear([cube])


func test_a_fingertip_presses_a_button():
	await add_bare_player()
	await shape(BareHand.POINT)
	var button = add(
		&"TraceButton", {position = bare.tip(1) + Vector3.DOWN * 0.03, size = Vector2.ONE * 0.02}
	)
	var presses := watch(button.pressed)
	await animate(1.0, func(time): bare.pose.origin.y = 1.2 - 0.04 * sin(PI * time))
	check_equal("presses", presses.size(), 1)


func test_throws_survive_noise_and_a_loss_of_tracking_at_the_release():
	await add_bare_player()
	bare.noise = 0.001
	for lost_seconds in [0.0, 0.08]:
		await shape(BareHand.OPEN)
		bare.pose = at(0.3, 1.2, 0.3)
		await seconds(0.3)
		var cube = add_floating_cube(
			bare.pose.translated(Vector3.LEFT * 0.06), {linear_damp_mode = 1}
		)
		await shape(BareHand.OPEN)
		await shape(BareHand.FIST)
		bare.is_tracked = false
		await seconds(0.2)
		bare.is_tracked = true
		await seconds(0.2)
		check("it is held through a loss", cube.is_held())
		var throw := func(time):
			bare.pose.origin.z -= 4.0 * minf(time / 0.1, 1) * frame_time
			bare.is_tracked = time < 0.2 or time > 0.2 + lost_seconds
			bare.bends = BareHand.FIST if time < 0.21 else BareHand.OPEN
		await animate(0.36, throw)
		check_near(
			"velocity, lost for %s s" % lost_seconds, cube.linear_velocity, Vector3(0, 0, -4), 0.4
		)
		await clear([cube])


func test_a_hold_lasts_from_a_controller_to_a_bare_hand_and_back():
	add_floor()
	await add_rig(Transform3D(), "player")
	var cube = add_floating_cube(right.pose.translated(Vector3.LEFT * 0.06))
	await close_at(right, right.pose)
	bare = BareHand.new(self)
	bare.bends = BareHand.FIST
	bare.pose = at(0.3, 1.22, -0.3)
	right.is_tracked = false
	await animate(0.5, func(time): bare.pose.origin.y = 1.22 + 0.4 * time)
	await seconds(0.1)
	check("the bare hand has it", cube.is_held() and rig.right_hand.is_closed())
	check_near("its height", cube.position.y, 1.42, 0.03)
	right.is_tracked = true
	bare.is_tracked = false
	await seconds(0.8)
	check_near("its height with the controller again", cube.position.y, 1.2, 0.03)
	right.grip = 0.0
	await seconds(0.1)
	check("the grip lets go", not cube.is_held())


func test_the_fingers_show_the_tracked_pose():
	await add_bare_player()
	var skeleton: Skeleton3D = rig.right_hand.get_node("Body/Skeleton")
	var tips := {}
	var read := func():
		for finger in [1, 2]:
			var bone := skeleton.find_bone("Right%sTip" % BareHand.FINGERS[finger])
			tips[finger] = skeleton.to_global(skeleton.get_bone_global_pose(bone).origin)
	skeleton.skeleton_updated.connect(read)
	await shape(BareHand.POINT)
	for finger in tips:
		check_near(BareHand.FINGERS[finger], tips[finger], bare.tip(finger), 0.006)
