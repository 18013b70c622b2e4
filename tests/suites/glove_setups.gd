extends "res://suites/glove/stage.gd"
## Gloves and pearls at other scales of space and time, and with physics interpolation.

const ALSO_THREADED := true
const WORLD_SCALES := [0.1, 10.0]


func test_cargo_is_carried_over_a_tower_at_any_world_scale():
	for world_scale in WORLD_SCALES:
		var world := _set_scaled_stage(world_scale)
		await pull_in()
		var shape := Shapes.box(Vector3(0.2, 0.9, 0.2) * world_scale)
		var place: Vector3 = Vector3(1.5, 0.45, -1.5) * world_scale
		var tower = add_body(&"RigidBody3D", shape, Transform3D(Basis(), place), {}, world)
		await seconds(0.5)
		place = tower.position
		await slide(right, HAND + Vector3(3, 0, 0), 1.5)
		await seconds(1.0)
		check_equal("cargo at %s" % world_scale, glove.get_carried().size(), 3)
		check_at_most("the tower's shift", tower.position.distance_to(place) / world_scale, 0.01)
		var location: Vector3 = glove.get_grab_location() / world_scale
		check_near("lowered again", location, LOCATION + Vector3(3, 0, 0), 0.001)
		glove.free()
		world.free()


func test_a_teleport_up_to_a_wall_takes_cargo_along_at_any_world_scale():
	for world_scale in WORLD_SCALES:
		var world := _set_scaled_stage(world_scale)
		var wall := Shapes.box(Vector3(10, 10, 0.1) * world_scale)
		add_body(&"StaticBody3D", wall, at(20 * world_scale, 0, -1.05 * world_scale), {}, world)
		await pull_in()
		origin.position.x = 20 * world_scale
		await ticks(3)
		check_equal("cargo at %s" % world_scale, glove.get_carried().size(), 3)
		for body in glove.get_carried():
			check_between("z", body.position.z / world_scale, -0.905, 0.0)
			check_near("x", body.position.x / world_scale, 20.0, 0.5)
		glove.free()
		world.free()
		origin.position.x = 0.0


func test_a_pearl_gathers_and_comes_home_at_any_world_scale():
	for world_scale in WORLD_SCALES:
		var world := _set_scaled_stage(world_scale)
		var shape := Shapes.sphere(0.04 * world_scale)
		var pose := Transform3D(Basis(), LOCATION * world_scale)
		var tuning := {radius = 2.0 * world_scale, pull_speed = 6.0 * world_scale}
		var pearl = add_body(&"WhaliumPearl", shape, pose, tuning, world)
		var hand = add(&"HeftHand", {}, right.controller)
		pearl.suspend()
		await pull_in(pearl)
		check_equal("cargo at %s" % world_scale, pearl.get_carried().size(), 3)
		pearl.recall(hand)
		check("it reaches the hand", await until(pearl.is_held, 2.0))
		for node in [glove, hand, world]:
			node.free()


func test_a_push_and_a_pull_run_in_game_time():
	set_stage()
	for time_scale in [0.25, 3.0]:
		Engine.time_scale = time_scale
		var cubes := [0.0, 0.6].map(func(x): return add_floating_cube(Vector3(x, 0.6, -2.5)))
		await ticks(2)
		glove.start_pull()
		await seconds(0.7 / time_scale)
		check_equal("cargo at %s" % time_scale, glove.get_carried().size(), 2)
		await reach(right, at(0.3, 0.8, 0), 1.0)
		await seconds(0.2)
		check_near("the first", cubes[0].position, glove.get_grab_location(), 0.005)
		glove.start_push()
		await ticks(4)
		for cube in cubes:
			check_near("m/s", cube.linear_velocity.length(), glove.push_speed, 0.3)
			cube.free()
		glove.stop()
		await reach(right, Transform3D(Basis(), HAND))


func test_moving_cargo_and_its_load_last_through_a_time_scale_of_zero():
	set_stage()
	var bodies := add_row()
	await pull_in()
	var passenger = add_body(&"RigidBody3D", Shapes.cube(0.1), at(0, 0.76, -1.5))
	await seconds(0.3)
	await animate(0.3, func(time): right.position.x = 0.3 * time * time)
	Engine.time_scale = 0.0
	var speed := peak(func(): return bodies[1].linear_velocity.length())
	await seconds(0.3)
	Engine.time_scale = 1.0
	await seconds(0.5)
	check_equal("cargo", glove.get_carried().size(), 3)
	check_at_most("m/s", speed.value, 1.0)
	check_near("the first", bodies[0].position, glove.get_grab_location(), 0.005)
	check_near("its load", passenger.position - bodies[0].position, Vector3(0, 0.15, 0), 0.03)


func test_a_single_body_does_not_drop_after_a_time_scale_of_zero():
	set_stage()
	var cube = add_cube(0, -2)
	await pull_in()
	Engine.time_scale = 0.0
	var sag := peak(func(): return LOCATION.y - cube.position.y)
	await seconds(1.0)
	Engine.time_scale = 1.0
	await seconds(0.5)
	check_at_most("mm that it drops", 1000 * sag.value, 1.0)


func test_an_announced_teleport_gives_cargo_no_speed():
	set_stage()
	var bodies := add_row()
	await pull_in()
	origin.position.x += 0.08
	glove.notify_teleport()
	await _check_taken_along(bodies, Vector3(0.08, 0, 0))


func test_a_held_pearl_takes_its_cargo_through_a_short_teleport():
	var bodies := await _gather_with_a_held_pearl()
	origin.position.x += 0.6
	await _check_taken_along(bodies, Vector3(0.6, 0, 0))
	origin.position.x += 0.05
	right.controller.get_node("Hand").notify_teleport()
	await _check_taken_along(bodies, Vector3(0.05, 0, 0))


func test_cargo_is_drawn_with_a_walking_glove_with_physics_interpolation():
	get_tree().physics_interpolation = true
	set_stage()
	var bodies := add_row()
	await pull_in()
	await _check_drawn_with(glove, bodies)
	glove.stop()
	for body in bodies:
		check("it is interpolated again", body.is_physics_interpolated())


func test_cargo_is_drawn_with_a_held_pearl_with_physics_interpolation():
	get_tree().physics_interpolation = true
	var bodies := await _gather_with_a_held_pearl()
	await _check_drawn_with(get_node("Pearl/Visual"), bodies)


func test_the_field_and_the_grab_location_scale_with_the_glove():
	set_stage({scale = Vector3(-2, 2, 2), grab_offset = Vector3(0.3, 0, -1)})
	var inside = add_cube(1.7, -5.5)
	add_cube(2.3, -5.5)
	await pull_in()
	check_equal("cargo", glove.get_carried(), [inside])
	check_near("where it is held", inside.position, HAND + Vector3(-0.6, 0, -2), 0.005)
	glove.basis = Basis.from_scale(Vector3.ZERO)
	await seconds(1.0)
	check_near("with no size at all", inside.position, HAND, 0.005)


func test_scaled_bodies_keep_their_scale_and_their_size():
	if skip_unless(is_jolt(), "Godot Physics takes the scale off a rigid body"):
		return
	set_stage()
	var shelf = add(&"Node3D", {scale = Vector3.ONE * 2})
	var bodies := add_row()
	for body in bodies:
		body.position = Vector3(body.position.x / 2, 0.1, -0.75)
		body.reparent(shelf, false)
	await pull_in()
	check_near("spacing", bodies[1].global_position.x - bodies[0].global_position.x, 0.402, 0.003)
	for body in bodies.slice(1):
		body.get_node("Whalium").enabled = false
	await ticked
	bodies[0].scale = Vector3.ONE * 0.5
	await seconds(0.2)
	var sizes := bodies.map(func(body): return snappedf(drawn_pose(body).basis.x.length(), 0.001))
	check_equal("drawn scales", sizes, [1.0, 2.0, 2.0])


func test_a_thrown_pearl_that_a_glove_catches_is_carried():
	set_stage()
	var tuning := {suspend_after = 0.5, gravity_scale = 0.0}
	var pearl = add_thing(Shapes.sphere(0.04), at(0.5, 0.6, -2), tuning, &"WhaliumPearl")
	pearl.launch(Vector3(-1, 0, 0))
	await pull_in()
	await reach(right, at(0.5, 1, 0))
	await seconds(0.2)
	check("it is not suspended", not pearl.is_suspended())
	check_near("where it is", pearl.position, glove.get_grab_location(), 0.005)


func test_a_floating_board_is_welded_and_floats_again():
	set_stage()
	add(&"HeftWater", {position = Vector3(0, 0.55, 0)})
	var raft = add_thing(Shapes.box(Vector3(0.6, 0.2, 0.6)), at(0, 0.6, -2), {}, &"PaddleBoard")
	raft.mass = 20.0
	var cube = add_cube(0.8, -1.5)
	await pull_in()
	var slip := watch_slip([raft, cube])
	await reach(right, at(0.5, 0.6, 0))
	await reach(right, at(0.5, 1.2, 0))
	check_equal("cargo", glove.get_carried().size(), 2)
	check_at_most("mm of slip", 1000 * slip.metres, 0.5)
	glove.stop()
	await seconds(3.0)
	check_near("the board's height", raft.position.y, 0.594, 0.02)


## The stage and a row of cubes, all in the player's metres. Returns the parent of the bodies.
func _set_scaled_stage(world_scale: float) -> Node3D:
	origin.world_scale = world_scale
	var world = add(&"Node3D")
	var ground := Shapes.box(Vector3(50, 1, 50) * world_scale)
	add_body(&"StaticBody3D", ground, at(0, -0.5 * world_scale, 0), {}, world)
	right.place(Transform3D(Basis(), HAND))
	glove = add(&"WhaliumGlove", {grab_offset = LOCATION - HAND}, right.controller)
	for property in ["field_size", "grab_offset", "pull_speed", "max_lift"]:
		glove[property] *= world_scale
	for x in [0.0, 0.8, -0.8]:
		var pose := Transform3D(Basis(), Vector3(x, 0.1, -1.5) * world_scale)
		add_thing(Shapes.cube(0.2 * world_scale), pose).reparent(world)
	return world


func _gather_with_a_held_pearl() -> Array:
	add_floor()
	right.place(Transform3D(Basis(), LOCATION))
	var pearl = add_body(&"WhaliumPearl", Shapes.sphere(0.04), right.pose, {name = "Pearl"})
	var hand = add(&"HeftHand", {name = "Hand"}, right.controller)
	pearl.suspend()
	await ticks(3)
	hand.grab(pearl)
	var bodies := add_row()
	await pull_in(pearl)
	check_equal("cargo", pearl.get_carried().size(), 3)
	return bodies


func _check_taken_along(bodies: Array, shift: Vector3) -> void:
	var places := bodies.map(func(body): return body.position + shift)
	var speed := peak(func(): return bodies[0].linear_velocity.length())
	await ticks(2)
	for index in bodies.size():
		check_near("place", bodies[index].position, places[index], 0.005)
	await seconds(0.2)
	stop_peaks()
	check_at_most("m/s", speed.value, 0.3)


func _check_drawn_with(owner_node: Node3D, bodies: Array) -> void:
	var gap := func(): return shown(bodies[0].get_node("Visual")).origin - shown(owner_node).origin
	var at_rest: Vector3 = gap.call()
	ticked.connect(func(delta): origin.position.x += 3.0 * delta)
	await seconds(0.5)
	var slip := peak(func(): return at_rest.distance_to(gap.call()))
	await reach(right, right.pose.translated(Vector3(0, 0.4, 0.4)), 0.8)
	stop_peaks()
	check_at_most("mm of slip", 1000 * slip.value, 3.0 if has_equal_rates() else 6.0)
