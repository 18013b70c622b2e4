extends "res://support/suite.gd"

const ALSO_THREADED := true
const DOOR_SIZE := Vector3(0.8, 2, 0.04)
const HANDLE := Vector3(0.7, 0, 0)


func add_part(type: StringName, size: Vector3, center: Vector3, properties: Dictionary, parent: Node):
	var part = create(type, properties.merged({position = Vector3(0, 1.1, 0)}))
	add_shape(part, Shapes.box(size), Transform3D(Basis(), center))
	add(&"MeshInstance3D", {name = "Visual"}, part)
	parent.add_child(part)
	return part


func add_door(properties := {}, parent: Node = self):
	return add_part(&"VelocityHinge", DOOR_SIZE, Vector3(0.4, 0, 0), properties.merged({mass = 10.0}), parent)


func add_drawer(properties := {}, parent: Node = self):
	var size := Vector3(0.4, 0.02, 0.4)
	return add_part(&"VelocitySlider", size, Vector3.ZERO, properties.merged({mass = 2.0}), parent)


## Takes hold at a point in the part's own space.
func hold(part, point: Vector3, hand: Hand = right):
	hand.place(Transform3D(Basis(), origin.to_local(part.to_global(point))))
	var grabber = add(&"HeftHand", {}, hand.controller)
	await seconds(0.1)
	check("it can be grabbed", grabber.grab(part))
	await ticks(2)
	return grabber


## Carries the right hand round the axis through (0, 1.1, 0).
func swing(angle: float, duration: float, axis := Vector3.UP) -> void:
	var pivot := Vector3(0, 1.1, 0)
	var arm := right.position - pivot
	var follow := func(time): right.position = pivot + arm.rotated(axis, angle * smoothstep(0, duration, time))
	await animate(duration, follow)


## The greatest value that `measure` returns in any frame from now on, at index 0.
func track_most(measure: Callable) -> Array:
	var most := [-INF]
	frame_drawn.connect(func(): most[0] = maxf(most[0], measure.call()))
	return most


func test_a_lever_on_any_axis_is_drawn_with_the_hand():
	var axis := random_direction()
	var grip := axis.cross(Vector3.UP).normalized() * 0.3
	var properties := {axis = axis * 3, upper_limit = 3.0}
	var lever = add_part(&"VelocityHinge", Vector3.ONE * 0.05, grip, properties.merged({friction = 5.0}), self)
	await hold(lever, grip)
	var lag := track_most(func(): return (drawn_pose(lever) * grip).distance_to(right.position))
	await swing(2.0, 1.0, axis)
	await seconds(0.1)
	check_near("value", lever.value, 2.0, 0.005)
	check_near("ratio", lever.get_ratio(), 2.0 / 3.0, 0.005)
	check_at_most("mm from the hand", 1000 * lag[0], 3.0 if has_equal_rates() else 6.0)


func test_no_motion_of_the_hand_takes_it_off_its_path():
	var door = add_door({break_distance = 100.0})
	await hold(door, HANDLE)
	var shift := track_most(func(): return drawn_pose(door).origin.distance_to(Vector3(0, 1.1, 0)))
	var tilt := track_most(func(): return drawn_pose(door).basis.y.distance_to(Vector3.UP))
	var beyond := track_most(func(): return absf(door.value - PI / 4) - PI / 4)
	for _move in 20:
		await reach(right, Transform3D(random_orientation(), Vector3.UP + random_direction()), 0.2)
	check_at_most("mm off the pivot", 1000 * shift[0], 0.1)
	check_at_most("tilt", tilt[0], 1e-4)
	check_between("radians past a limit", beyond[0], -1e-6, 1e-6)


func test_a_wheel_counts_past_a_full_turn_and_coasts():
	var properties := {axis = Vector3.BACK, use_limits = false, friction = 0.0}
	var wheel = add_part(&"VelocityHinge", Vector3(0.6, 0.6, 0.04), Vector3.ZERO, properties, self)
	var grabber = await hold(wheel, Vector3(0.25, 0, 0))
	await swing(3 * TAU, 3.0, Vector3.BACK)
	await seconds(0.1)
	check_near("turns", wheel.value / TAU, 3.0, 0.002)
	var spin := func(time): right.position = Vector3(0, 1.1, 0) + Vector3(0.25, 0, 0).rotated(Vector3.BACK, 5 * time)
	await animate(0.5, spin)
	grabber.release()
	var released_at: float = wheel.value
	await seconds(2.0)
	check_near("radians coasted from 5 rad/s", wheel.value - released_at, 10 * (1 - exp(-1)), 0.2)


func test_a_knob_follows_the_wrist_and_clicks():
	var properties := {mass = 0.05, axis = Vector3.BACK, upper_limit = 5.0, detent_spacing = 0.5}
	var knob = add_part(&"VelocityHinge", Vector3.ONE * 0.04, Vector3.ZERO, properties, self)
	var notches := watch(knob.detent_reached)
	var grabber = await hold(knob, Vector3(0.01, 0, 0.03))
	right.pulses.clear()
	await reach(right, Transform3D(Basis(Vector3.BACK, 1.35), right.position + Vector3(0.02, -0.02, 0)))
	await seconds(0.1)
	check_near("value while held", knob.value, 1.35, 0.005)
	check_equal("clicks", right.pulses.size(), 2)
	grabber.release()
	await seconds(0.3)
	check_near("value let go", knob.value, 1.5, 0.001)
	check_equal("notches", notches, [[1], [2], [3]])


func test_a_thin_post_stops_a_slammed_door():
	var door = add_door({mass = 2.0, break_distance = 10.0, upper_limit = 3.0})
	add_body(&"StaticBody3D", Shapes.cylinder(0.005, 3.0), at(0, 1.1, -0.7))
	await hold(door, HANDLE)
	var widest := track_most(func(): return drawn_pose(door).basis.x.angle_to(Vector3.RIGHT))
	await swing(2.5, 0.2)
	await seconds(0.5)
	var touching := PI / 2 - asin(0.025 / 0.7)
	check_between("mm into the post", 700 * (widest[0] - touching), -4.0, 1.0)
	await swing(-2.0, 0.5)
	await seconds(0.1)
	check_near("value on the way back", door.value, 0.5, 0.005)


func test_a_door_pushes_a_light_crate_and_not_a_heavy_one():
	add_floor()
	for mass in [2.0, 2000.0]:
		var door = add_door({break_distance = 10.0})
		var crate = add_body(&"RigidBody3D", Shapes.cube(0.3), at(0.6, 0.15, -0.4), {mass = mass})
		var grabber = await hold(door, HANDLE)
		await swing(1.2, 1.0)
		await seconds(0.3)
		if mass < 10:
			check_near("value past a light crate", door.value, 1.2, 0.01)
		else:
			check_between("value against a heavy one", door.value, 0.25, 0.33)
		for node in [door, crate, grabber]:
			node.free()


func test_a_ball_and_a_held_box_each_push_a_sleeping_door():
	var door = add_door({damping = 4.0})
	await seconds(1.0)
	check("it sleeps", door.sleeping)
	var throw := {gravity_scale = 0.0, linear_velocity = Vector3(0, 0, -4)}
	var ball = add_body(&"RigidBody3D", Shapes.sphere(0.1), at(0.6, 1.1, 0.5), throw)
	await seconds(1.0)
	# With no bounce, the angular momentum of 2.4 is shared with the ball, then damped away.
	check_near("value after the ball", door.value, 2.4 / (2.135 + 0.36) / 4.0, 0.06)
	ball.free()
	door.value = 0.0
	var box = add_body(&"VelocityGrabbable", Shapes.cube(0.1), at(0.5, 1.1, 0.3), {gravity_scale = 0.0})
	await seconds(1.0)
	await hold(box, Vector3.ZERO)
	await slide(right, Vector3(0.5, 1.1, -0.2), 0.5)
	await seconds(0.2)
	check_near("the box", box.position, right.position, 0.01)
	check_between("value after the box", door.value, 0.5, 0.9)
	check_near("pivot", door.position, Vector3(0, 1.1, 0), 0.0001)


func test_a_hatch_falls_onto_a_prop_and_shut_once_that_is_gone():
	var properties := {axis = Vector3.RIGHT, value = 1.2}
	var hatch = add_part(&"VelocityHinge", Vector3(0.5, 0.02, 0.5), Vector3(0, 0, -0.25), properties, self)
	var prop = add_body(&"StaticBody3D", Shapes.sphere(0.02), at(0, 1.3, -0.3))
	var stops := watch(hatch.limit_reached)
	await seconds(2.0)
	check_near("value on the prop", hatch.value, atan2(0.2, 0.3) + asin(0.03 / 0.3606), 0.01)
	prop.free()
	await seconds(2.0)
	check_equal("value", hatch.value, 0.0)
	check_equal("stops", stops, [[false]])
	check("it sleeps", hatch.sleeping)


func test_friction_holds_a_sash_up_and_a_spring_returns_a_bolt():
	var sash = add_drawer({axis = Vector3.UP, friction = 25.0, value = 0.2})
	var bolt = add_drawer({position = Vector3(2, 1, 0), friction = 0.0, damping = 20.0})
	await seconds(1.0)
	check_near("the sash", sash.value, 0.2, 1e-5)
	sash.friction = 15.0
	bolt.spring_rest = 0.1
	bolt.spring_stiffness = 200.0
	await seconds(1.5)
	check_equal("the sash with less friction", sash.value, 0.0)
	check_near("the bolt", bolt.value, 0.1, 0.001)


func test_a_lock_holds_against_a_hand_until_it_breaks_away():
	var drawer = add_drawer({locked = true})
	var grabber = await hold(drawer, Vector3(0, 0, 0.2))
	await slide(right, Vector3(0, 1.1, 0.4), 1.0)
	check_equal("value while locked", drawer.value, 0.0)
	drawer.locked = false
	await seconds(0.3)
	check_near("value unlocked", drawer.value, 0.2, 0.002)
	await slide(right, Vector3(0, 1.1, 0.95), 1.0)
	await seconds(0.3)
	check("held 45 cm past the end", drawer.is_held())
	await slide(right, Vector3(0, 1.1, 1.1), 1.0)
	await seconds(0.5)
	check("dropped 60 cm past it", grabber.get_held() == null)


func test_two_hands_move_what_one_cannot():
	var drawer = add_drawer({friction = 600.0})
	await hold(drawer, Vector3(0.1, 0, 0.2))
	await hold(drawer, Vector3(-0.1, 0, 0.2), left)
	var pull := func(time):
		left.position.z = 0.2 + 0.2 * time
		right.position.z = 0.2 + 0.2 * time
	await animate(0.5, pull)
	await seconds(0.1)
	check_near("value with two", drawer.value, 0.1, 0.002)
	drawer.get_hands()[1].release()
	await slide(right, right.position + Vector3(0, 0, 0.1), 0.5)
	check_near("value with one", drawer.value, 0.1, 0.002)


func test_a_script_sets_the_value():
	var door = add_door()
	var changes := watch(door.value_changed)
	await seconds(1.0)
	check_equal("signals while idle", changes.size(), 0)
	door.value = 1.0
	await seconds(0.2)
	check_at_most("degrees off", degrees_apart(door.basis, Basis(Vector3.UP, 1.0)), 0.01)
	check_equal("signals", changes, [[1.0]])
	door.value = 9.0
	await seconds(0.2)
	check_near("value past the limit", door.value, PI / 2, 1e-6)


func test_it_rides_a_moving_parent_held_or_not():
	var door = add_door({}, origin)
	var drawer = add_drawer({position = Vector3(3, 1, 0), value = 0.1}, origin)
	await seconds(1.0)
	ticked.connect(func(delta): origin.position += Vector3(5, 1, -3) * delta)
	ticked.connect(func(delta): origin.rotate_y(delta))
	await hold(door, HANDLE)
	var drift := track_most(func(): return origin.to_local(drawn_pose(drawer).origin).distance_to(Vector3(3, 1, 0.1)))
	await swing(1.0, 1.0)
	origin.position += Vector3(30, 0, 0)
	await seconds(0.5)
	check("it is still held", door.is_held())
	check_near("the door's value", door.value, 1.0, 0.005)
	check_at_most("mm that the drawer drifts", 1000 * drift[0], 0.5)


func test_a_lid_stays_on_a_falling_chest():
	add_floor()
	var chest = add_body(&"RigidBody3D", Shapes.cube(0.5), at(0, 2, 0, turned(Vector3.BACK, 10)), {mass = 20.0})
	var properties := {position = Vector3(0, 0.25, 0.25), axis = Vector3.RIGHT}
	var lid = add_part(&"VelocityHinge", Vector3(0.5, 0.04, 0.5), Vector3(0, 0, -0.25), properties, chest)
	var drift := track_most(func(): return chest.to_local(drawn_pose(lid).origin).distance_to(properties.position))
	await seconds(4.0)
	check_at_most("mm off its hinge", 1000 * drift[0], 0.5)
	check_near("the chest's height", chest.position.y, 0.25, 0.025)
	check("both sleep", chest.sleeping and lid.sleeping)


func test_a_drawer_carries_its_contents_and_sleeps_under_them():
	var drawer = add_drawer()
	var cube = add_body(&"RigidBody3D", Shapes.cube(0.06), at(0.1, 1.16, 0), {mass = 3.0})
	await seconds(3.0)
	check("both sleep", drawer.sleeping and cube.sleeping)
	await hold(drawer, Vector3(0, 0, 0.2))
	await reach(right, at(0, 1.1, 0.45), 1.0)
	await seconds(1.0)
	check_near("the cube", cube.position, Vector3(0.1, 1.14, 0.25), 0.01)


func test_what_it_was_built_into_does_not_jam_it():
	var cabinet = add_body(&"StaticBody3D", Shapes.cube(0.5), at(0, 1.1, 0))
	add_body(&"StaticBody3D", Shapes.cube(1.0), at(0.7, 1.1, 0))
	var drawer = add_drawer()
	await hold(drawer, Vector3(0, 0, 0.26))
	await reach(right, at(0, 1.1, 0.55))
	await reach(right, at(0, 1.1, 0.3))
	await seconds(0.1)
	check_near("value", drawer.value, 0.04, 0.002)
	check_equal("its exceptions", drawer.get_collision_exceptions(), [cabinet])
	remove_child(drawer)
	await ticks(2)
	check_equal("its exceptions outside the tree", drawer.get_collision_exceptions(), [])
	drawer.free()


func test_a_freed_housing_leaves_no_exception():
	var cabinet = add_body(&"StaticBody3D", Shapes.cube(0.5), at(0, 1.1, 0))
	var drawer = add_drawer()
	await seconds(1.0)
	cabinet.free()
	drawer.value = 0.1
	await ticks(2)
	check_equal("its exceptions", drawer.get_collision_exceptions(), [])


func test_moving_or_reparenting_the_node_moves_its_path():
	var drawer = add_drawer({value = 0.1})
	await seconds(1.0)
	drawer.position.x = 2.0
	await seconds(0.1)
	drawer.reparent(add(&"Node3D", {transform = at(5, 0, 0, random_orientation())}))
	await seconds(0.1)
	check_near("where it was put", drawer.global_position, Vector3(2, 1.1, 0.1), 0.0001)
	drawer.value = 0.3
	await seconds(0.1)
	check_near("further along", drawer.global_position, Vector3(2, 1.1, 0.3), 0.0001)


func test_it_keeps_its_path_while_disabled_frozen_or_paused():
	var properties := {axis = Vector3.UP, value = 0.3, process_mode = PROCESS_MODE_PAUSABLE}
	var sash = add_drawer(properties.merged({enabled = false}))
	for switch in [[sash, "freeze", true], [get_tree(), "paused", true], [sash, "process_mode", PROCESS_MODE_DISABLED]]:
		sash.value = 0.3
		await ticks(3)
		var before = switch[0].get(switch[1])
		switch[0].set(switch[1], switch[2])
		await seconds(0.5)
		check_between("value during %s" % switch[1], sash.value, 0.27, 0.3)
		switch[0].set(switch[1], before)
		await seconds(1.0)
		check_near("where it falls to", sash.position, Vector3(0, 1.1, 0), 0.0001)


func test_a_door_opens_in_a_flush_frame_of_any_kind_and_stops_at_a_wall():
	add_floor()
	add_csg_box(Vector3(1, 3, 0.2), at(-0.5, 1.1, 0))
	add_server_body(Shapes.box(Vector3(1, 3, 0.2)), at(1.305, 1.1, 0))
	add_body(&"StaticBody3D", Shapes.box(Vector3(4, 3, 0.1)), at(0, 1.1, -0.75))
	await ticks(2)
	var door = add_door({position = Vector3(0, 1, 0)})
	await hold(door, HANDLE)
	await swing(1.3, 0.8)
	await seconds(0.2)
	check_near("how far its edge reaches", (door.transform * Vector3(0.8, 0, -0.02)).z, -0.7, 0.004)


func test_a_handle_turns_on_a_swinging_door():
	var door = add_door({damping = 0.0, friction = 0.0})
	var properties := {position = HANDLE, axis = Vector3.BACK, mass = 0.2, spring_stiffness = 2.0, damping = 30.0}
	var handle = add_part(&"VelocityHinge", Vector3(0.1, 0.02, 0.1), Vector3.ZERO, properties, door)
	await seconds(1.0)
	var drift := track_most(func(): return (drawn_pose(door) * HANDLE).distance_to(drawn_pose(handle).origin))
	door.apply_impulse(Vector3(0, 0, -3), HANDLE)
	handle.spring_rest = 0.5
	await seconds(1.0)
	check_near("the door's value", door.value, 3 * 0.7 / 2.135, 0.04)
	check_near("the handle's value", handle.value, 0.5, 0.015)
	check_at_most("mm between them", 1000 * drift[0], 0.1)


func test_one_hand_works_a_bolt_on_what_the_other_holds():
	var rifle = add_body(&"VelocityGrabbable", Shapes.box(Vector3(0.05, 0.1, 0.8)), at(0, 1.1, 0))
	rifle.gravity_scale = 0.0
	var properties := {position = Vector3(0, 0.05, -0.2), mass = 0.1, upper_limit = 0.15}
	var bolt = add_part(&"VelocitySlider", Vector3.ONE * 0.04, Vector3.ZERO, properties, rifle)
	await hold(rifle, Vector3.ZERO, left)
	await hold(bolt, Vector3.ZERO)
	var lag := track_most(func(): return drawn_pose(bolt).origin.distance_to(right.position))
	var work := func(time):
		left.position = Vector3(0.3, 0.2, 0.5) * smoothstep(0, 1, time) + Vector3(0, 1.1, 0)
		right.position = left.position + Vector3(0, 0.05, -0.2 + 0.1 * smoothstep(0, 1, time))
	await animate(1.0, work)
	await seconds(0.1)
	check_near("value", bolt.value, 0.1, 0.001)
	check_at_most("mm from the hand", 1000 * lag[0], 3.0 if has_equal_rates() else 6.0)


func test_it_works_far_away_under_a_scaled_parent():
	origin.position = Vector3(2000, 0, 0)
	var house = add(&"Node3D", {transform = at(2000, 0, 0, Basis.from_scale(Vector3.ONE * 2))})
	var drawer = add_drawer({}, house)
	var grabber = await hold(drawer, Vector3.ZERO)
	await reach(right, at(0, 2.2, 0.2))
	await seconds(0.2)
	grabber.release()
	await seconds(1.0)
	check_near("where it is", drawer.global_position, Vector3(2000, 2.2, 0.2), 0.002)
	check("it sleeps", drawer.sleeping)


func test_a_short_teleport_does_not_yank_it():
	var drawer = add_drawer()
	await hold(drawer, Vector3(0, 0, 0.2))
	origin.position.z += 0.3
	await seconds(0.3)
	check_near("value", drawer.value, 0.0, 0.001)


func test_drawers_that_touch_all_fall_asleep():
	var drawers := range(4).map(func(row): return add_drawer({position = Vector3(0, 1 + 0.0205 * row, 0)}))
	await seconds(1.0)
	drawers[1].apply_central_impulse(Vector3(0, 0, 1))
	await seconds(4.0)
	check_near("the one that was pushed", drawers[1].value, 0.19, 0.02)
	check_equal("the others", [drawers[0].value, drawers[2].value, drawers[3].value], [0.0, 0.0, 0.0])
	var awake := track_most(func(): return drawers.filter(func(one): return not one.sleeping).size())
	await seconds(1.0)
	check_equal("most awake at once", awake[0], 0)
