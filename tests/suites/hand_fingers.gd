extends "res://suites/player/suite.gd"
## Fingers, measured on the skeleton as it is drawn, against the exact distance to each shape.

const BareHand := preload("res://support/bare_hand.gd")

const FINGERS := ["Thumb", "Index", "Middle", "Ring", "Little"]
## The flesh on each finger of the ready hand.
const RADII := [0.0095, 0.0085, 0.0085, 0.0082, 0.0076]
const GRABS := 500

var _points := []


func watch_fingers(skeleton: Skeleton3D, side := "Right") -> void:
	var read := func():
		_points = FINGERS.map(
			func(finger):
				var tip := skeleton.find_bone(side + finger + "Tip")
				return range(tip - 3, tip + 1).map(
					func(bone):
						return skeleton.to_global(skeleton.get_bone_global_pose(bone).origin)
				)
		)
	skeleton.skeleton_updated.connect(read)


func add_player() -> void:
	add_floor()
	await add_rig(Transform3D(), "player")
	watch_fingers(rig.right_hand.get_node("Body/Skeleton"))
	await frames(2)


func distance_to(shape: Shape3D, point: Vector3) -> float:
	if shape is SphereShape3D:
		return point.length() - shape.radius
	if shape is CapsuleShape3D:
		var half: float = shape.height / 2 - shape.radius
		return point.distance_to(Vector3(0, clampf(point.y, -half, half), 0)) - shape.radius
	var beyond := (
		Vector3(
			Vector2(point.x, point.z).length() - shape.radius,
			absf(point.y) - shape.height / 2,
			-INF
		)
		if shape is CylinderShape3D
		else point.abs() - (shape as BoxShape3D).size / 2
	)
	return beyond.maxf(0).length() + minf(beyond[beyond.max_axis_index()], 0)


## The least gap of any finger's flesh, and the count of tips within 5 mm.
func measure(body: Node3D, shape: Shape3D) -> Vector2:
	var result := Vector2(INF, 0)
	for finger in 5:
		var points: Array = _points[finger].map(body.to_local)
		for step in 15:
			var point: Vector3 = points[step / 5].lerp(points[step / 5 + 1], step % 5 / 4.0)
			result.x = minf(result.x, distance_to(shape, point) - RADII[finger])
		result.y += float(distance_to(shape, points[3]) - RADII[finger] < 0.005)
	return result


func random_shape() -> Shape3D:
	var size := func(): return 0.03 * pow(15, rng.randf())
	var width: float = 0.012 * pow(6, rng.randf())
	match rng.randi() % 4:
		0:
			return Shapes.sphere(size.call() / 2 + 0.005)
		1:
			return Shapes.capsule(width, 2 * width + size.call())
		2:
			return Shapes.cylinder(width, size.call() + 0.02)
	return Shapes.box(Vector3(size.call(), size.call(), size.call()))


func test_fingers_fit_random_shapes_from_any_side():
	if skip_unless(has_equal_rates() and is_jolt(), "the fit does not depend on the mode"):
		return
	await add_player()
	await reach(right, at(0, 1.3, -0.9))
	var deepest := 0.0
	var good := 0
	for _grab in GRABS:
		var shape := random_shape()
		var turn := random_orientation()
		var away := random_direction()
		var distance := 1.0
		var gap := rng.randf_range(0.0, 0.06)
		for _step in 12:
			distance -= distance_to(shape, turn.inverse() * away * -distance) - gap
		var settings := {gravity_scale = 0.0, mass = 0.5 if rng.randf() < 0.7 else 20.0}
		var body = add_body(
			&"VelocityGrabbable",
			shape,
			Transform3D(turn, right.position + away * distance),
			settings
		)
		await get_tree().physics_frame
		rig.right_hand.grab(body)
		await seconds(0.45)
		var fit := measure(body, shape)
		deepest = maxf(deepest, -fit.x)
		good += int(fit.y >= 3)
		await clear([body])
		await seconds(0.12)
	check_at_most("mm of the deepest finger", 1000 * deepest, 2.0)
	check_at_least("% of grabs with three tips on the surface", 100.0 * good / GRABS, 95.0)


func test_an_empty_hand_follows_grip_trigger_and_thumb():
	await add_player()
	var open := _points.duplicate()
	var moved := func():
		return range(5).map(
			func(finger): return _points[finger][3].distance_to(open[finger][3]) > 0.02
		)
	right.grip = 1.0
	await seconds(0.3)
	check_equal("with the grip", moved.call(), [false, false, true, true, true])
	right.grip = 0.0
	right.trigger = 1.0
	right.inputs.ax_touch = true
	await seconds(0.3)
	check_equal("with the trigger and the thumb", moved.call(), [true, true, false, false, false])


func test_fingers_stay_out_of_a_table_and_take_a_ledge():
	var shape := Shapes.box(Vector3(2, 1, 1))
	var ledge = add_body(&"StaticBody3D", shape, at(0, 0.5, -0.8))
	await add_player()
	await reach(right, at(0.3, 0.98, -0.4))
	check_at_least("mm of the nearest finger, poked down", 1000 * measure(ledge, shape).x, -2.0)
	add(&"HeftClimbable", {}, ledge)
	await close_at(right, at(0.3, 1.02, -0.4, Basis(Vector3.UP, Vector3.BACK, Vector3.RIGHT)))
	var fit := measure(ledge, shape)
	check_between("mm of the nearest finger, holding", 1000 * fit.x, -2.0, 3.0)
	check_at_least("tips on it", fit.y, 3)


func test_a_bare_fist_s_fingers_stop_at_what_it_holds():
	await add_player()
	var bare := BareHand.new(self)
	bare.pose = right.pose
	right.is_tracked = false
	await seconds(0.2)
	var shape := Shapes.sphere(0.045)
	var beside := bare.pose.translated(Vector3.LEFT * 0.035)
	var ball = add_body(&"VelocityGrabbable", shape, beside, {gravity_scale = 0.0})
	bare.bends = BareHand.FIST
	await seconds(0.5)
	check("it is held", ball.is_held())
	check_between("mm of the nearest finger", 1000 * measure(ball, shape).x, -2.0, 3.0)


func test_an_authored_pose_wins_and_is_mirrored():
	await add_player()
	var tips := []
	for player_hand in [right, left]:
		var hand = rig.right_hand if player_hand == right else rig.left_hand
		var cube = add_floating_cube(player_hand.pose)
		add(
			&"HeftHandPose",
			{index = Vector3.ZERO, position = Vector3(0.02, 0, 0)},
			add(&"HeftGrabPoint", {}, cube)
		)
		hand.grab(cube)
		if player_hand == left:
			rig.right_hand.get_node("Body/Skeleton").free()
			watch_fingers(hand.get_node("Body/Skeleton"), "Left")
		await seconds(0.5)
		tips.append(cube.to_local(_points[1][3]))
	check_near("the straight index", tips[0], Vector3(0.053, -0.112, -0.0395), 0.002)
	check_near("the left one", tips[1], tips[0] * Vector3(-1, 1, 1), 0.001)


func test_a_game_s_own_skeleton_in_other_units_and_axes_is_fitted():
	var hand = add_hand(right, at(0, 1, 0), {snap_to_palm = true})
	var skeleton: Skeleton3D = load("res://addons/heft/rig/hand_right.tscn").instantiate()
	var change := Transform3D(turned(Vector3(1, 2, 3), 70))
	var rests := range(skeleton.get_bone_count()).map(skeleton.get_bone_global_rest)
	rests = rests.map(
		func(rest): return Transform3D(random_orientation(), change * rest.origin * 100)
	)
	for bone in rests.size():
		var parent := skeleton.get_bone_parent(bone)
		skeleton.set_bone_rest(
			bone, rests[bone] if parent < 0 else rests[parent].inverse() * rests[bone]
		)
	skeleton.reset_bone_poses()
	skeleton.basis = change.basis.inverse().scaled(Vector3.ONE * 0.01)
	skeleton.get_node("Poser").hand = hand
	right.controller.add_child(skeleton)
	watch_fingers(skeleton)
	var shape := Shapes.sphere(0.04)
	var ball = add_body(
		&"VelocityGrabbable", shape, at(-0.07, 1, 0), {mass = 30.0, gravity_scale = 0.0}
	)
	await take(hand, ball)
	await seconds(0.2)
	check_between("mm of the nearest finger", 1000 * measure(ball, shape).x, -2.0, 3.0)
	check_at_least("tips on it", measure(ball, shape).y, 4)


func test_a_skeleton_without_the_bones_is_named_once():
	add(&"HeftHandPoser", {}, add(&"Skeleton3D")).get_parent().add_bone("RightHand")
	await seconds(0.1)
	expect_logged("has no RightThumbMetacarpal")
