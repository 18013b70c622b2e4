extends "res://suites/assemblies/workshop.gd"
## A game's own joints and ragdolls in the hand.

const ALSO_THREADED := true
const ALSO_IRREGULAR := true
const ACROSS := Basis(Vector3.BACK, Vector3.UP, Vector3.LEFT)
## A joint's class, the turn of its frame, its settings, and their limits about or along Z.
const LIMITED := [
	[
		&"HingeJoint3D",
		Basis(),
		{"angular_limit/enable": true, "angular_limit/lower": -0.2, "angular_limit/upper": 0.6},
		[-0.6, 0.2]
	],
	[&"ConeTwistJoint3D", Basis(), {swing_span = 0.4}, [-0.4, 0.4]],
	[&"ConeTwistJoint3D", ACROSS, {twist_span = 0.5, swing_span = 0.1}, [-0.5, 0.5]],
	[
		&"Generic6DOFJoint3D",
		Basis(),
		{"angular_limit_z/lower_angle": -0.2, "angular_limit_z/upper_angle": 0.6},
		[-0.6, 0.2]
	],
]
## A bone's type of joint, its constraints in degrees, and their limits about Z in radians.
const BONE_LIMITED := [
	[PhysicalBone3D.JOINT_TYPE_PIN, {}, [-1.2, 1.2]],
	[PhysicalBone3D.JOINT_TYPE_CONE, {swing_span = 23.0}, [-0.4, 0.4]],
	[
		PhysicalBone3D.JOINT_TYPE_HINGE,
		{angular_limit_enabled = true, angular_limit_lower = -11.5, angular_limit_upper = 34.4},
		[-0.6, 0.2]
	],
	[
		PhysicalBone3D.JOINT_TYPE_6DOF,
		{"z/angular_limit_lower": -11.5, "z/angular_limit_upper": 34.4},
		[-0.6, 0.2]
	],
]


func test_every_kind_of_joint_keeps_its_limits():
	for case in LIMITED:
		var handle = add_cube(GRIP)
		var arm = add_box(&"RigidBody3D", Vector3(0.04, 0.2, 0.04), GRIP * at(0, -0.2, 0))
		var joint = join(case[0], handle, arm, GRIP * at(0, -0.07, 0, case[1]), case[2])
		var hand = await hold(right, handle, GRIP)
		for side in 2:
			await reach(right, GRIP * at(0, 0, 0, Basis(Vector3.BACK, [1.2, -1.2][side])), 1.0)
			await seconds(1.0)
			var bend: float = (handle.basis.inverse() * arm.basis).get_euler().z
			check_near("%s bend" % case[0], bend, case[3][side], 0.05)
		await clear([joint, handle, arm, hand])


func test_a_slider_joint_keeps_its_limits():
	var handle = add_cube(GRIP)
	var bolt = add_box(&"RigidBody3D", Vector3.ONE * 0.04, GRIP * at(0, 0, -0.2))
	var limits := {"linear_limit/lower_distance": -0.1, "linear_limit/upper_distance": 0.2}
	join(&"SliderJoint3D", handle, bolt, bolt.transform, limits)
	await hold(right, handle, GRIP)
	for side in [[1.0, -0.1], [-1.0, 0.2]]:
		await reach(right, GRIP * at(0, 0, 0, Basis(Vector3.BACK, side[0])))
		await seconds(1.0)
		check_near("place", handle.to_local(bolt.position), Vector3(side[1], 0, -0.2), 0.01)


func test_every_kind_of_bone_joint_keeps_its_limits():
	for case in BONE_LIMITED:
		var bones := await _hold_two_bones(case[0], case[1])
		for side in 2:
			await reach(right, GRIP * at(0, 0, 0, Basis(Vector3.BACK, [1.2, -1.2][side])), 1.0)
			await seconds(1.0)
			var bend: float = (
				(bones[0].global_basis.inverse() * bones[1].global_basis).get_euler().z
			)
			check_near("bend of type %d" % case[0], bend, case[2][side], 0.05)
		right.grip = 0.0
		await clear([bones[0].get_parent().get_parent(), right.controller.get_child(-1)])


func test_a_sliding_bone_keeps_its_limits():
	var limits := {linear_limit_lower = -0.1, linear_limit_upper = 0.2}
	var bones := await _hold_two_bones(PhysicalBone3D.JOINT_TYPE_SLIDER, limits)
	for side in [[1.0, -0.1], [-1.0, 0.2]]:
		await reach(right, GRIP * at(0, 0, 0, Basis(Vector3.BACK, side[0])))
		await seconds(1.5)
		var place: Vector3 = bones[0].to_local(bones[1].global_position)
		check_near("place", place, Vector3(side[1], -0.2, 0), 0.01)
	if is_jolt():
		# Godot gives Jolt these two settings of any sliding bone, and Jolt has neither.
		expect_logged("limit damping is not supported", 2)


func test_a_head_is_stopped_by_a_thin_wall_and_stops_its_handle():
	var handle = add_cube(GRIP)
	var head = add_box(&"RigidBody3D", Vector3.ONE * 0.1, GRIP * at(0, 0, -0.3))
	join(&"Generic6DOFJoint3D", handle, head, GRIP * at(0, 0, -0.15))
	add_wall(-0.6)
	await hold(right, handle, GRIP)
	var depth := peak(func(): return -0.55 - drawn_pose(head).origin.z)
	await slide(right, Vector3(0, 1.5, -0.45), 12.0)
	await seconds(0.3)
	check_between("m into the wall", depth.value, -0.01, 0.002)
	check_near("z of the handle", handle.position.z, -0.25, 0.03)


func test_a_flail_is_drawn_whole_and_comes_through_jumps():
	for is_nested in [false, true]:
		var parts := add_flail(6)
		if is_nested:
			_nest(parts)
		var hand = await hold(right, parts[0], GRIP)
		var gap := peak(widest_gap)
		await wave(right, 2.0)
		await seconds(0.1)
		var speed: float = parts[-1].linear_velocity.length()
		origin.transform = at(9, 0, 0, turned(Vector3.UP, 120)) * origin.transform
		await ticks(2)
		check_near("m/s of the head", parts[-1].linear_velocity.length(), speed, 1.0)
		await seconds(0.5)
		stop_peaks()
		check_at_most("mm of gap", gap.value, 20.0)
		check("it is held", parts[0].is_held())
		joints.clear()
		origin.transform = Transform3D()
		await clear(parts + [hand])


func test_the_hand_feels_all_that_hangs_from_it():
	add_floor().position.y = 0.72
	for case in [[25.0, 0.2], [60.0, 0.0]]:
		var parts := add_flail(3, case[0])
		var hand = await hold(right, parts[0], GRIP)
		await reach(right, GRIP * at(0, 0.2, 0), 1.0)
		await seconds(1.0)
		check_near("m that %d kg rise" % case[0], parts[-1].position.y - 1.25, case[1], 0.03)
		await clear(parts + [hand])


func test_what_is_anchored_stays_and_the_hand_lets_go():
	var lamp = add_cube(GRIP)
	join(&"PinJoint3D", null, lamp, GRIP * at(0, 0.5, 0))
	await hold(right, lamp, GRIP)
	origin.position.x += 0.9
	await seconds(0.1)
	check("it is let go", not lamp.is_held())
	check_near("place", lamp.position, GRIP.origin, 0.01)


func test_joints_may_be_made_changed_and_freed_in_a_hold():
	var handle = add_cube(GRIP)
	await hold(right, handle, GRIP)
	var weights := [-0.2, 0.2].map(func(x): return add_floating_cube(GRIP * at(x, 0, 0)))
	var joint = join(&"Generic6DOFJoint3D", handle, weights[0], GRIP)
	await reach(right, GRIP * at(0, 0, -0.3))
	await seconds(0.2)
	check_near("the first", weights[0].position.z, -0.3, 0.01)
	joint.node_b = weights[1].get_path()
	await reach(right, GRIP)
	await seconds(0.2)
	check_near("the first, then", weights[0].position.z, -0.3, 0.02)
	check_near("the second", weights[1].position.z, 0.3, 0.01)
	joint.free()
	await reach(right, GRIP * at(0, 0.3, 0))
	check_near("the second, then", weights[1].position.y, 1.5, 0.02)


func test_past_the_limit_of_size_it_warns_once():
	var parts := add_flail(70, 0.2)
	await hold(right, parts[0], GRIP)
	await reach(right, GRIP * at(0.2, 0, 0), 1.0)
	expect_logged("it is joined to more than 64 bodies")
	check_at_most("m from the hand", parts[0].position.distance_to(right.position), 0.05)


func test_one_hand_drags_a_ragdoll_by_its_wrist():
	add_floor()
	var ragdoll := await add_ragdoll(40.0)
	var grabbable = add(&"HeftGrabbable", {}, ragdoll)
	await seconds(1.0)
	var hand = await _take_bone(right, ragdoll.get_node("RightHand"))
	check(
		"the hand names no rigid body", hand.get_held() == null and grabbable.get_hands() == [hand]
	)
	var skeleton: Skeleton3D = ragdoll.get_parent()
	var skin := {wrist = Vector3.ZERO}
	var read := func():
		skin.wrist = (
			skeleton.global_transform
			* skeleton.get_bone_global_pose(skeleton.find_bone("RightHand"))
			* Vector3(0.07, 0, 0)
		)
	skeleton.skeleton_updated.connect(read)
	await reach(right, right.pose.translated(Vector3(0.2, 0.7, 0)), 1.0)
	var lag := peak(func(): return skin.wrist.distance_to(hand.get_held_node().global_position))
	await reach(right, right.pose.translated(Vector3(3, 0, 0)), 3.0)
	await seconds(0.3)
	check_at_least("m that the hips go", ragdoll.get_node("Hips").global_position.x, 2.5)
	check_at_most(
		"m from the hand", hand.get_held_node().global_position.distance_to(right.position), 0.05
	)
	check_at_most("m from the skin to the bone", lag.value, 0.001)


func test_two_hands_lift_a_ragdoll_that_one_cannot():
	add_floor()
	var ragdoll := await add_ragdoll(70.0)
	add(&"HeftGrabbable", {}, ragdoll)
	await seconds(1.0)
	await _take_bone(left, ragdoll.get_node("LeftHand"))
	var hand = await _take_bone(right, ragdoll.get_node("RightHand"))
	reach(left, at(-0.2, 2.4, -0.3, turned(Vector3.BACK, -90)), 4.0)
	await reach(right, at(0.2, 2.4, -0.3, turned(Vector3.BACK, 90)), 4.0)
	await seconds(1.0)
	var lowest := func():
		return (
			ragdoll
			. find_children("*", "PhysicalBone3D", false, false)
			. map(func(bone): return bone.global_position.y)
			. min()
		)
	check_at_least("height of the lowest bone", lowest.call(), 0.2)
	hand.release()
	await seconds(2.0)
	check_at_most("with one hand", lowest.call(), 0.12)


## The first is held at GRIP, and the second hangs from it.
func _hold_two_bones(joint_type: int, constraints: Dictionary) -> Array:
	var skeleton = add(&"Skeleton3D", {transform = GRIP})
	for index in 2:
		skeleton.add_bone(str(index))
		skeleton.set_bone_parent(index, index - 1)
		skeleton.set_bone_rest(index, at(0, -0.07 * index, 0))
	skeleton.reset_bone_poses()
	var simulator = add(&"PhysicalBoneSimulator3D", {}, skeleton)
	var bones := []
	for index in 2:
		var settings := {bone_name = str(index), gravity_scale = 0.0, linear_damp = 12.0}
		bones.append(add(&"PhysicalBone3D", settings, simulator))
		add_shape(bones[-1], Shapes.cube(0.06), Transform3D())
	bones[1].body_offset = at(0, -0.13, 0)
	bones[1].joint_type = joint_type
	for title in constraints:
		bones[1].set("joint_constraints/" + title, constraints[title])
	add(&"HeftGrabbable", {}, simulator)
	await ticks(2)
	simulator.physical_bones_start_simulation()
	await _take_bone(right, bones[0])
	bones[1].gravity_scale = 1.0
	return bones


func _take_bone(player_hand: Hand, bone: PhysicalBone3D):
	var hand = add_hand(player_hand, Transform3D(Basis(), bone.global_position))
	await ticks(3)
	player_hand.grip = 1.0
	await ticks(3)
	check("the bone is held", hand.get_held_node() == bone)
	return hand


## Many games keep each link under the one before.
func _nest(parts: Array) -> void:
	for index in range(1, parts.size()):
		parts[index].reparent(parts[index - 1])
	var pins := find_children("*", "PinJoint3D", false, false).slice(1 - parts.size())
	for index in pins.size():
		pins[index].node_a = parts[index].get_path()
		pins[index].node_b = parts[index + 1].get_path()


func test_a_motor_runs_on_a_held_thing():
	var drill = add_floating_cube(at(0, 1, 0))
	var disc = add_body(
		&"RigidBody3D", Shapes.box(Vector3(0.1, 0.1, 0.02)), at(0, 1, -0.1), {mass = 0.2}
	)
	var motor := {"motor/enable": true, "motor/target_velocity": 20.0, "position": disc.position}
	add(&"HingeJoint3D", motor.merged({node_a = drill.get_path(), node_b = disc.get_path()}))
	await hold(right, drill, drill.transform)
	var before := drawn_pose(disc).basis
	await frames(4)
	check_near(
		"rad/s as drawn",
		deg_to_rad(degrees_apart(before, drawn_pose(disc).basis)) / (4 * frame_time),
		20.0,
		3.0
	)
