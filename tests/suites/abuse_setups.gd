extends "res://suites/abuse/suite.gd"
## Every family in the unusual set-ups that real games have.

const ALSO_THREADED := true
const GRIP := Transform3D(Basis(), Vector3(0, 1, 0))
const FAR := Vector3(1500, 40, -1400)


func test_every_station_works():
	build_every_station()
	await check_stations_work()


func test_with_physics_interpolation():
	get_tree().physics_interpolation = true
	build_every_station()
	await check_stations_work()


func test_in_slow_motion():
	build_every_station()
	await seconds(0.4)
	Engine.time_scale = 0.5
	await check_stations_work()


func test_after_a_pause():
	build_every_station()
	await seconds(0.4)
	get_tree().paused = true
	await seconds(0.2)
	get_tree().paused = false
	await check_stations_work()


func test_a_time_scale_of_zero():
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	Engine.time_scale = 0.0
	await reach(right, at(0.2, 1, 0), 0.2)
	Engine.time_scale = 1.0
	await seconds(0.3)
	check_at_most("mm from the hand", mm_from_hand(body, hand), 3.0)


func test_a_held_body_does_not_drop_when_time_moves_again():
	var body = add_cube(GRIP)
	await hold(right, body, GRIP)
	Engine.time_scale = 0.0
	await frames(180)
	Engine.time_scale = 1.0
	var drop := peak(func(): return 1000 * simulated(body).origin.distance_to(GRIP.origin))
	await seconds(0.2)
	check_at_most("mm", drop.value, 3.0)


func test_two_kilometres_from_the_origin():
	build_every_station(add(&"Node3D", {position = FAR}))
	await check_stations_work()


func test_holding_two_kilometres_from_the_origin():
	origin.position = FAR
	await _check_holding(1.0)


func test_holding_with_a_controller():
	await _check_holding(1.0)


func test_holding_at_a_world_scale_of_a_tenth():
	await _check_holding(0.1)


func test_holding_at_a_world_scale_of_ten():
	await _check_holding(10.0)


func test_every_station_at_other_world_scales():
	build_every_station(origin)
	for world_scale in [0.1, 10.0]:
		origin.world_scale = world_scale
		await check_stations_work()


func test_worlds_in_the_same_place_do_not_meet():
	add_body(&"StaticBody3D", Shapes.box(Vector3(100, 10, 10)))
	add(&"HeftWater", {position = Vector3(0, 3, 0)})
	build_every_station(_add_world(), "first ")
	build_every_station(_add_world(), "second ")
	await check_stations_work()


func test_a_hand_holds_nothing_in_another_world():
	var world := _add_world()
	var body = add_floating_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	body.reparent(world)
	await ticks(3)
	check("it lets go of a body that leaves", hand.get_held() == null and not body.is_held())
	check("and does not hover it", hand.get_hovered() == null)
	check("or take it", not hand.grab(body))
	accept_messages(take_messages().filter(func(message): return "HeftHand" in message).slice(0, 1))


func test_a_world_freed_in_mid_play():
	var world := _add_world()
	build_every_station(world)
	await seconds(0.7)
	stations.clear()
	world.free()
	build_every_station()
	await check_stations_work()


func test_a_scene_change_in_mid_hold():
	var level = add(&"Node3D", {}, get_tree().root)
	get_tree().current_scene = level
	build_every_station(level)
	var levels_body = add_body(&"VelocityGrabbable", Shapes.cube(0.1), at(0, 3, 0), {}, level)
	var lasting_hand = await hold(right, levels_body, at(0, 3, 0))
	var lasting_body = add_cube(at(2, 3, 0))
	await take(add(&"HeftHand", {position = Vector3(2, 3, 0)}, level), lasting_body)
	var releases := [watch(lasting_hand.released), watch(lasting_body.released)]
	stations.clear()
	var next := PackedScene.new()
	next.pack(add(&"Node3D"))
	get_tree().change_scene_to_packed(next)
	await seconds(0.5)
	check("the lasting hand is empty", lasting_hand.get_held() == null)
	check("the lasting body falls", not lasting_body.is_held() and lasting_body.position.y < 2.2)
	check_equal("releases", releases.map(func(seen): return seen.size()), [1, 1])
	build_every_station(get_tree().current_scene)
	await check_stations_work()
	stations.clear()
	get_tree().unload_current_scene()


func test_nodes_used_before_they_enter_the_tree():
	build_every_station(null)
	var unsound := []
	var warnings := []
	for station in stations.values():
		for node in station.parts.values().filter(is_heft):
			for method in own_methods(node):
				var arguments: Array = method.args.map(_argument_for.bind(station))
				if not is_sound(node.callv(method.name, arguments)):
					unsound.append("%s.%s" % [node.get_class(), method.name])
			var is_clear := func(message): return message.begins_with(node.get_class())
			warnings += take_messages().filter(is_clear)
	accept_messages(warnings)
	check_equal("unsound answers", unsound, [])
	for station in stations.values():
		add_child(station.root)
	await check_stations_work()


func test_a_grab_in_the_frame_that_both_enter_the_tree():
	var body = add_cube(GRIP)
	var hand = add_hand(right, GRIP)
	check("it is accepted", hand.grab(body))
	await reach(right, at(0.3, 1.2, 0))
	check_at_most("mm from the hand", mm_from_hand(body, hand), 3.0)


func test_stations_leave_the_tree_and_come_back():
	build_every_station()
	await seconds(0.7)
	for station in stations.values():
		remove_child(station.root)
	await ticks(3)
	for station in stations.values():
		add_child(station.root)
	await check_stations_work()


func test_cargo_that_a_script_moves_away_does_not_fly_back():
	build_station("gloves")
	build_station("pearls")
	for role in ["box_0", "box_1", "box_2"]:
		await check_stations_work()
		var boxes := stations.values().map(func(station): return station.parts[role])
		await ticked
		for box in boxes:
			move_now(box, box.global_transform.translated(Vector3(0, 20, 0)))
		var speed := peak(
			func(): return boxes.map(func(box): return box.linear_velocity.length()).max()
		)
		await seconds(0.2)
		stop_peaks()
		check_at_most("m/s of %s" % role, speed.value, 15.0)


func test_cargo_moved_away_as_it_is_picked_up_does_not_fly_back():
	var speeds := []
	for family in ["gloves", "pearls"]:
		for role in ["box_0", "box_1", "box_2"]:
			var station := build_station(family, self, family + role)
			station.root.position.z = SPACING * speeds.size()
			var box: RigidBody3D = station.parts[role]
			var send_away := func(body):
				if body == box:
					move_now(box, box.global_transform.translated(Vector3(0, 20, 0)))
			station.parts.field.picked_up.connect(send_away)
			speeds.append(peak(func(): return box.linear_velocity.length()))
	await seconds(1.0)
	check_at_most("m/s", speeds.map(func(speed): return speed.value).max(), 15.0)


func test_a_copy_of_a_held_body_is_free_and_as_it_was():
	var body = add_cube(GRIP)
	await hold(right, body, GRIP)
	await wave(right, 0.6)
	var copy: RigidBody3D = body.duplicate()
	copy.position = Vector3(3, 1, 0)
	add_child(copy)
	await seconds(0.5)
	check("it falls", not copy.is_held() and copy.position.y < 0.2)
	check_equal("its visual", copy.get_node("Visual").transform, Transform3D())
	check("it can sleep", copy.can_sleep)


func test_a_shape_freed_under_an_empty_hand():
	var body = add_floating_cube(GRIP)
	var hand = add_hand(right, GRIP)
	await ticks(5)
	check("it is hovered", hand.get_hovered() == body)
	await ticked
	body.get_node("Shape").free()
	await ticks(3)
	check("and then is not", hand.get_hovered() == null)


func test_a_soft_body_near_a_held_one():
	if skip_unless(not is_threaded(), "a soft body alone deadlocks Godot's physics thread"):
		return
	var cloth := PlaneMesh.new()
	cloth.subdivide_width = 4
	cloth.subdivide_depth = 4
	var body = add_cube(GRIP)
	var hand = await hold(right, body, GRIP)
	var soft = add(&"SoftBody3D", {mesh = cloth, position = Vector3(0, 0.7, 0)})
	await ticks(10)
	check_at_most("mm from the hand", mm_from_hand(body, hand), 3.0)
	await clear([soft])


func test_a_held_body_respawns_from_under_a_parent_that_has_moved():
	for in_tick in [true, false]:
		var parent = add(&"Node3D")
		var body = add_body(&"VelocityGrabbable", Shapes.cube(0.1), GRIP, {gravity_scale = 0}, parent)
		var hand = await hold(right, body, GRIP)
		for shift in [0.01, 5.0]:
			await ticked
			parent.position.x += shift
			await ticks(3)
			check_at_most("mm from the hand", mm_from_hand(body, hand), 3.0)
		await (ticked if in_tick else get_tree().process_frame)
		body.global_position = Vector3(20, 1, 0)
		await ticks(5)
		check("it has left the hand", not body.is_held())
		check_near("position", simulated(body).origin, Vector3(20, 1, 0), 0.01)
		await clear([parent, hand])


func test_nodes_freed_as_a_highlight_enters_the_tree():
	var bodies := [add_floating_cube(GRIP), add_floating_cube(at(3, 1, 0))]
	var hands := [add_hand(right, GRIP), add_hand(left, at(3, 1, 0))]
	var doomed := [bodies[0], hands[1]]
	var free_them := func(_child):
		while doomed:
			doomed.pop_back().free()
	hands[0].child_entered_tree.connect(free_them)
	await ticks(5)
	check("they are gone", doomed.is_empty() and hands[0].get_hovered() == null)


func _add_world() -> SubViewport:
	return add(&"SubViewport", {own_world_3d = true, size = Vector2i(2, 2)})


func _argument_for(argument: Dictionary, station: Station):
	if argument.type != TYPE_OBJECT:
		return type_convert(1, argument.type)
	return (
		station.parts.values().filter(func(part): return part.is_class(argument.class_name)).back()
	)


## Follows, stops at a wall, teleports and throws. Lengths are in the player's metres.
func _check_holding(world_scale: float) -> void:
	origin.world_scale = world_scale
	var in_world := func(place):
		return origin.transform * at(0, 0, 0).translated(place * world_scale)
	var pane := Shapes.box(Vector3(2, 2, 0.01) * world_scale)
	add_body(&"StaticBody3D", pane, in_world.call(Vector3(0, 1, -0.555)))
	var settings := {mass = 0.3, gravity_scale = 0.0, break_distance = 0.5 * world_scale}
	var body = add_cube(in_world.call(GRIP.origin), settings, 0.1 * world_scale)
	var hand = add_hand(right, GRIP)
	await ticks(3)
	right.grip = 1.0
	await seconds(0.2)
	var gap := peak(func(): return mm_from_hand(body, hand) / world_scale)
	await wave(right, 1.0)
	stop_peaks()
	check_at_most("mm from the hand", gap.value, allowed_mm())
	await reach(right, GRIP, 0.3)
	var limit: float = in_world.call(Vector3(0, 1, -0.5)).origin.z
	var depth := peak(func(): return 1000 * (limit - drawn_pose(body).origin.z))
	await slide(right, Vector3(0, 1, -0.8), 10.0)
	await seconds(0.2)
	stop_peaks()
	check_between("mm into the wall", depth.value, -5.0, 5.0)
	await reach(right, GRIP, 0.3)
	origin.position.x += 3.0 * world_scale
	await ticks(1)
	check_at_most("mm after a teleport", mm_from_hand(body, hand) / world_scale, 10.0)
	await swing(right, Vector3(6, 0, 0))
	check_near("m/s of a throw", await let_go(hand) / world_scale, Vector3(6, 0, 0), 0.42)
