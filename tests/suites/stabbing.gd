extends "res://suites/player/suite.gd"
## Blades in walls, fruit, doors, characters and ragdolls.

const ALSO_THREADED := true
const Ragdoll := preload("res://support/ragdoll.gd")

const STABS := 1000


## Its point is 60 cm along its -Z.
func add_blade(pose: Transform3D, properties := {}, max_depth := 0.5):
	var blade = add_rod(pose, Vector3(0.01, 0.03, 0.6), properties)
	add(&"HeftTip", {name = "Tip", position = Vector3(0, 0, -0.6), max_depth = max_depth}, blade)
	return blade


func stabbable(body: Node, properties := {}):
	add(&"HeftStabbable", properties, body)
	return body


func test_a_flat_blow_stays_out():
	stabbable(add_block(Vector3.ONE, at(0.7, 1, -0.6)))
	var blade = add_blade(at(0, 1, 0))
	var stabs := watch(blade.get_node("Tip").stabbed)
	await hold(right, blade, blade.transform)
	await slide(right, Vector3(0.3, 1, -0.05), 5.0)
	await seconds(0.3)
	check_equal("stabs", stabs, [])


func test_a_slow_thrust_stays_out_and_a_fast_one_goes_in():
	stabbable(add_block(Vector3.ONE, at(0, 1, -1.3)), {min_speed = 2.0})
	var blade = add_blade(at(0, 1, 0))
	var stabs := watch(blade.get_node("Tip").stabbed)
	await hold(right, blade, blade.transform)
	for case in [[1.6, 0], [2.4, 1]]:
		await slide(right, Vector3(0, 1, -0.35), case[0])
		await seconds(0.3)
		check_equal("stabs at %s m/s" % case[0], stabs.size(), case[1])
		await reach(right, at(0, 1, 0))


func test_two_fruit_fit_on_one_blade_and_stay_on_when_it_is_dropped():
	add_floor()
	var blade = add_blade(at(0, 1, 0))
	var hand = await hold(right, blade, blade.transform)
	var fruit := []
	for index in 2:
		fruit.append(
			stabbable(
				add_body(
					&"RigidBody3D", Shapes.sphere(0.06), at(0, 1, -0.8), {gravity_scale = 0.0}
				),
				{resistance = 200.0 + 200 * index}
			)
		)
		await slide(right, Vector3(0, 1, -0.5), 5.0 - 2.0 * index)
		await animate(
			0.3, func(time): right.position.z -= (5.0 - 2.0 * index) * (1 - time / 0.3) * frame_time
		)
		fruit[-1].gravity_scale = 1.0
		await reach(right, at(0, 1, 0), 1.0)
	var places := fruit.map(func(each): return blade.to_local(each.position))
	check_between("z of the first, which is run through", places[0].z, -0.5, -0.1)
	check_between("z of the second", places[1].z, -0.66, places[0].z - 0.1)
	hand.release()
	await seconds(2.5)
	for index in 2:
		check_near(
			"fruit on the dropped blade", blade.to_local(fruit[index].position), places[index], 0.02
		)
	var exits := watch(blade.get_node("Tip").withdrawn)
	fruit[1].free()
	await ticks(3)
	check(
		"a freed one is withdrawn from",
		exits == [[null]] and blade.get_node("Tip").get_stabbed() == fruit[0]
	)


func test_thrown_blades_ride_a_door_a_walker_and_a_bone():
	add_floor()
	var door = stabbable(
		add_block(Vector3(1, 1, 0.1), at(0, 1, -2), &"VelocityHinge", {mass = 30.0})
	)
	var walker = stabbable(add_block(Vector3(0.5, 1.8, 0.3), at(3, 0.91, -2), &"CharacterBody3D"))
	var ragdoll := Ragdoll.create(70.0)
	ragdoll.get_parent().transform = at(6, 0, -2)
	add_child(stabbable(ragdoll).get_parent())
	await ticks(3)
	var aims := [
		Vector3(0, 1.2, -1),
		Vector3(0, 0.8, -1),
		Vector3(3, 1, -1),
		Vector3(6, ragdoll.get_child(0).global_position.y + 0.01, -1)
	]
	var blades := aims.map(
		func(aim):
			return add_blade(
				Transform3D(Basis(), aim), {mass = 0.3, linear_velocity = Vector3(0, 0, -8)}
			)
	)
	await seconds(0.7)
	var targets := blades.map(func(blade): return blade.get_node("Tip").get_stabbed())
	check_equal("targets", targets, [door, door, walker, ragdoll.get_child(0)])
	var places := range(4).map(func(index): return targets[index].to_local(blades[index].position))
	door.value = 1.0
	ragdoll.physical_bones_start_simulation()
	walker.velocity = Vector3(0, 0, 1)
	ticked.connect(func(_delta): walker.move_and_slide())
	await seconds(2.0)
	for index in 4:
		check_near(
			"blade %d" % index,
			targets[index].to_local(blades[index].position),
			places[index],
			0.002
		)
	check_near("z of the walker", walker.position.z, 0.0, 0.05)
	walker.get_child(-1).free()
	await seconds(1.5)
	check_at_most("height of a blade that has come loose", blades[2].position.y, 0.7)


func test_a_stuck_blade_is_saved_stuck_and_a_teleport_leaves_it():
	var level = add(&"Node3D")
	stabbable(add_csg_box(Vector3.ONE, at(0, 1, -1.3))).reparent(level)
	var blade = add_blade(at(0, 1, 0), {name = "Blade"})
	blade.reparent(level)
	var hand = await hold(right, blade, blade.transform)
	await slide(right, Vector3(0, 1, -0.4), 3.0)
	await seconds(0.2)
	origin.position.z = 3.0
	await seconds(0.2)
	check("the hand has let go", hand.get_held() == null)
	for node in level.find_children("*", "", true, false):
		node.owner = level
	var packed := PackedScene.new()
	packed.pack(level)
	var copy = packed.instantiate()
	copy.position.x = 5
	add_child(copy)
	await seconds(1.0)
	check_near("the copy", copy.get_node("Blade").position, blade.position, 0.005)
	check_near("its depth", copy.get_node("Blade/Tip").get_depth(), 0.2, 0.01)


func test_random_stabs_keep_to_the_rules():
	if skip_unless(has_equal_rates() and not is_threaded(), "once on each engine is enough"):
		return
	var faults := []
	var entered := 0
	for batch in STABS / 25:
		var lanes := range(25).map(_add_lane)
		await ticks(3)
		for lane in lanes.filter(func(each): return each.hand != null):
			lane.hand.grab(lane.blade)
		for lane in lanes.filter(func(each): return each.hand == null):
			lane.blade.linear_velocity = lane.velocity
		var thrust := func(delta):
			for lane in lanes.filter(func(each): return each.hand != null):
				lane.hand.position = lane.hand.position.move_toward(
					lane.goal, lane.velocity.length() * delta
				)
		ticked.connect(thrust)
		for _frame in 45:
			await frames()
			lanes.map(_judge)
		ticked.disconnect(thrust)
		for lane in lanes:
			entered += int(lane.entered)
			if lane.fault:
				faults.append("%d: %s" % [batch, lane.fault])
		await clear(lanes.map(func(lane): return lane.root))
	check_equal("faults in %d stabs" % STABS, faults.slice(0, 5), [])
	check_at_least("stabs that went in", entered, 0.4 * STABS)


func _add_lane(index: int) -> Dictionary:
	var root = add(&"Node3D", {position = Vector3(12 * (index % 5), 12 * (index / 5), 0)})
	var lane := {
		root = root,
		is_soft = rng.randf() < 0.75,
		size = rng.randf_range(0.15, 0.6),
		fault = "",
		entered = false
	}
	var type: StringName = [&"StaticBody3D", &"RigidBody3D", &"CharacterBody3D"].pick_random()
	var settings := (
		{mass = 0.3 * pow(100, rng.randf()), gravity_scale = 0.0} if type == &"RigidBody3D" else {}
	)
	lane.is_round = rng.randf() < 0.4
	var shape: Shape3D = Shapes.sphere(lane.size / 2) if lane.is_round else Shapes.cube(lane.size)
	lane.target = add_body(type, shape, Transform3D(random_orientation()), settings, root)
	if lane.is_soft:
		stabbable(lane.target, {resistance = 200 * pow(15, rng.randf())})
	var turn := random_orientation()
	var start := Transform3D(
		turn,
		root.position + turn * Vector3(lane.size * rng.randf_range(-0.3, 0.3), 0, 0.7 + lane.size)
	)
	lane.blade = add_blade(
		start, {mass = 0.05 * pow(50, rng.randf()), gravity_scale = 0.0}, rng.randf_range(0.05, 0.5)
	)
	lane.blade.reparent(root)
	var is_held := rng.randf() < 0.5
	lane.velocity = (
		(-turn.z + random_direction() * 0.15).normalized()
		* rng.randf_range(2, 8 if is_held else 20)
	)
	lane.hand = (
		add(&"HeftHand", {transform = start.translated(-root.position)}, root) if is_held else null
	)
	lane.goal = start.origin - root.position + lane.velocity.normalized() * (lane.size / 2 + 0.35)
	return lane


func _judge(lane: Dictionary) -> void:
	var tip = lane.blade.get_node("Tip")
	var point: Vector3 = simulated(lane.blade) * tip.position
	var target: Transform3D = (
		simulated(lane.target) if lane.target is RigidBody3D else lane.target.global_transform
	)
	var local := (target.affine_inverse() * point).abs()
	var inside: float = (
		lane.size / 2 - (local.length() if lane.is_round else local[local.max_axis_index()])
	)
	var speeds: Array = (
		(
			[lane.blade, lane.target]
			. filter(
				func(body): return body is RigidBody3D and not (body == lane.blade and lane.hand)
			)
			. map(func(body): return body.linear_velocity.length())
		)
		+ [0.0]
	)
	lane.entered = lane.entered or tip.get_stabbed() != null
	if not lane.is_soft and (lane.entered or inside > 0.02):
		lane.fault = "a tip is %.3f m into what is not stabbable" % inside
	elif maxf(tip.get_depth(), inside) > tip.max_depth + 0.005:
		lane.fault = (
			"a tip is %.3f m deep, past %.3f" % [maxf(tip.get_depth(), inside), tip.max_depth]
		)
	elif speeds.max() > 2 * lane.velocity.length() + 1.0:
		lane.fault = "speeds of %s after a thrust at %.1f" % [speeds, lane.velocity.length()]


func test_a_sword_whose_hilt_is_in_its_player_still_goes_in():
	add_floor()
	await add_rig(Transform3D(), "player")
	stabbable(add_block(Vector3(1, 3, 0.5), at(0, 1.5, -1.1)))
	right.place(at(0.12, 1.3, 0.4))
	var sword = place("sword", right.pose)
	var tip = add(&"HeftTip", {position = Vector3(0, 0, -0.96), max_depth = 0.5}, sword)
	rig.right_hand.grab(sword)
	await seconds(0.3)
	await slide(right, Vector3(0.12, 1.3, -0.1), 3.0)
	await seconds(0.3)
	check_between("m deep", tip.get_depth(), 0.19, 0.22)


func test_a_blade_that_is_jammed_in_a_moving_target_is_not_launched():
	var target = stabbable(add_block(Vector3(1, 1, 0.3), at(0, 1, -1.2), &"AnimatableBody3D"))
	right.place(at(0, 1, 0))
	var sword = place("sword", right.pose)
	var tip = add(&"HeftTip", {position = Vector3(0, 0, -0.96), max_depth = 0.5}, sword)
	await hold(right, sword, sword.transform)
	await slide(right, Vector3(0, 1, -0.2), 3.0)
	check_equal("it is in", tip.get_stabbed(), target)
	var away := peak(func(): return sword.position.distance_to(right.position))
	add_body(&"CharacterBody3D", Shapes.capsule(0.2, 1.6), at(0.1, 1, -0.4))
	await slide(right, Vector3(0, 1, -0.45), 3.0)
	await animate(1.0, func(time): target.position.x = -0.2 * sin(6.0 * time))
	check_at_most("m from the hand", away.value, 0.6)


func test_fruit_stays_on_a_knife_that_is_stowed_and_drawn():
	add_floor()
	await add_rig(Transform3D(), "player")
	var knife = place("knife", right.pose)
	var fruit = add_body(&"RigidBody3D", Shapes.cube(0.06), at(0.3, 1.2, -0.7), {mass = 0.2})
	var plate = add_block(Vector3(1, 1, 0.1), at(0.3, 1.2, -0.78))
	stabbable(fruit).gravity_scale = 0.0
	rig.right_hand.grab(knife)
	await seconds(0.2)
	await slide(right, Vector3(0.3, 1.2, -0.6), 4.0)
	await reach(right, at(0.3, 1.2, -0.3))
	plate.free()
	fruit.gravity_scale = 1.0
	var place_on_knife: Vector3 = knife.to_local(fruit.global_position)
	rig.get_node("Belt/RightHip").insert(knife)
	await walk(0.5)
	check_near("worn", knife.to_local(fruit.global_position), place_on_knife, 0.01)
	rig.right_hand.grab(knife)
	await seconds(1.0)
	check_near("drawn", knife.to_local(fruit.global_position), place_on_knife, 0.01)
	check_equal("it is in", knife.get_node("Tip").get_stabbed(), fruit)


func test_a_ragdoll_that_was_stowed_on_a_blade_is_simulated_again():
	add_floor()
	var ragdoll := Ragdoll.create(4.0)
	ragdoll.get_parent().transform = at(0, 0, -2)
	add_child(stabbable(ragdoll).get_parent())
	await ticks(3)
	var bones := ragdoll.find_children("*", "PhysicalBone3D", false, false)
	var aim := at(0, bones[0].global_position.y + 0.01, -1)
	var blade = add_blade(aim, {mass = 0.3, linear_velocity = Vector3(0, 0, -8)})
	await seconds(0.3)
	ragdoll.physical_bones_start_simulation()
	await seconds(1.5)
	check_equal("stabbed", blade.get_node("Tip").get_stabbed(), bones[0])
	var socket = add(&"HeftSocket", {position = Vector3(0, 2, -2)})
	var count_static := func():
		var is_static := func(bone):
			return PhysicsServer3D.body_get_mode(bone.get_rid()) != PhysicsServer3D.BODY_MODE_RIGID
		return bones.filter(is_static).size()
	socket.insert(blade)
	await seconds(1.0)
	check_at_least("bones held still", count_static.call(), 1)
	blade.free()
	await seconds(0.2)
	check_equal("bones held still afterwards", count_static.call(), 0)
