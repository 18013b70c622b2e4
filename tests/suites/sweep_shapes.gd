extends "res://suites/holding/lane.gd"
## A held body stops at every kind of shape, where the engine's own cast says.

## Stands a shape's Y axis along the lane.
const FACING := Basis(Vector3.RIGHT, PI / 2)


func test_box():
	await _check_shape(Shapes.box(PANE))


func test_sphere():
	await _check_shape(Shapes.sphere(0.02))


func test_capsule():
	await _check_shape(Shapes.capsule(0.01, 2.0))


func test_cylinder_side():
	await _check_shape(Shapes.cylinder(0.3, 2.0), turned(Vector3.UP, 17))


func test_cylinder_end():
	await _check_shape(Shapes.cylinder(0.5, 0.01), FACING)


func test_convex():
	await _check_shape(Shapes.convex_box(PANE))


func test_trimesh_box():
	await _check_shape(Shapes.trimesh_box(PANE))


func test_one_sided_trimesh_from_the_front():
	await _check_shape(Shapes.trimesh(quad()))


func test_one_sided_trimesh_lets_it_through_from_behind():
	turn_lane()
	add_obstacle(Shapes.trimesh(quad()), in_lane(0, turned(Vector3.UP, 180)))
	await take_up()
	await check_passes("from behind")


func test_two_sided_trimesh_from_behind():
	await _check_shape(Shapes.trimesh(quad(), true), turned(Vector3.UP, 180))


func test_mirrored_trimesh():
	await _check_shape(Shapes.trimesh_box(Vector3(2, 2, 0.3)), Basis.from_scale(Vector3(-1, 1, 1)))


func test_height_map():
	var terrace := func(x, z): return 0.25 if absf(x) <= 1 and absf(z) <= 1 else -0.1 * x
	await _check_shape(Shapes.height_map(9, terrace), FACING)


func test_height_map_is_not_transposed():
	var step := func(x, z): return 0.3 if x >= 1 and z <= 0 else 0.0
	add_obstacle(Shapes.height_map(9, step), lane * at(-2.4, -1.7, 0, FACING))
	await take_up()
	check_near("the engine's z", await engine_stop(), 0.35, 0.005)
	await check_stopped()


func test_world_boundary():
	turn_lane()
	await take_up()
	for distance in [0.0, 0.2]:
		var obstacle := add_obstacle(Shapes.boundary(Plane(Vector3.BACK, distance)))
		await ticks(2)
		await ticked
		# Godot Physics casts a shape a centimetre too far into a boundary, but not a ray.
		var ray := PhysicsRayQueryParameters3D.create(in_lane(0.8).origin, in_lane(-1).origin)
		var surface: Vector3 = get_world_3d().direct_space_state.intersect_ray(ray).position
		await frames()
		var stop_z := (lane.affine_inverse() * surface).z + 0.05
		await check_stopped_at(stop_z, "at %s m," % distance, [2.0, 15.0])
		await clear([obstacle])


func test_csg():
	turn_lane()
	add_csg_box(PANE, lane)
	await take_up()
	await check_stopped()


func test_a_hole_in_csg_lets_it_through():
	var hole := {size = Vector3(0.2, 0.2, 1), operation = CSGShape3D.OPERATION_SUBTRACTION}
	add(&"CSGBox3D", hole, add_csg_box(PANE, lane))
	await take_up()
	await check_passes("through the hole")


func test_grid_map():
	turn_lane()
	add_grid_map(Shapes.box(PANE), lane * at(-2, 0, 0), [Vector3i.ZERO, Vector3i(1, 0, 0)])
	await take_up()
	await check_stopped()


func test_server_body():
	turn_lane()
	add_server_body(Shapes.box(PANE), lane)
	await take_up()
	await check_stopped()


func test_the_last_of_many_offset_shapes():
	turn_lane()
	var obstacle := add_obstacle(Shapes.cube(0.1), in_lane(-3))
	for index in 40:
		add_shape(obstacle, Shapes.cube(0.05), at(0.2, 0, 3.0 + index * 0.02))
	add_shape(obstacle, Shapes.box(Vector3(0.01, 0.2, 0.2)), at(0, 0, 3, turned(Vector3.UP, 90)))
	await take_up()
	await check_stopped()


func test_a_wall_behind_a_crowd_of_bodies():
	for index in 80:
		add_obstacle(Shapes.sphere(0.005), lane * at(0.075, 0.075, index * 0.003))
	await _check_shape(Shapes.box(PANE), Basis(), false)


func test_a_frozen_body_and_a_character():
	await take_up()
	for kind in [[&"RigidBody3D", {freeze = true}], [&"CharacterBody3D", {}]]:
		var obstacle = add_body(kind[0], Shapes.box(PANE), lane, kind[1])
		await ticks(2)
		await check_stopped(kind[0])
		await clear([obstacle])


func test_scaled_obstacles():
	turn_lane()
	await take_up()
	var stretched := Vector3(2, 0.5, 3)
	var cases := {
		sphere = [Shapes.sphere(0.1), Vector3.ONE * 3],
		capsule = [Shapes.capsule(0.4, 2), Vector3.ONE * 0.25],
		box = [Shapes.cube(0.2), stretched],
		convex = [Shapes.convex_box(Vector3.ONE * 0.2), stretched],
		trimesh = [Shapes.trimesh_box(Vector3.ONE * 0.2), stretched],
	}
	for label in cases:
		var obstacle := add_obstacle(cases[label][0], lane.scaled_local(cases[label][1]))
		await ticks(2)
		await check_stopped(label, [15.0])
		await clear([obstacle])


func test_a_scaled_collision_shape():
	var obstacle := add_obstacle(Shapes.cube(0.1))
	obstacle.get_node("Shape").scale = Vector3.ONE * 4
	await take_up()
	await check_stopped()


func test_held_bodies_of_each_shape():
	turn_lane()
	var shapes := _held_shapes()
	for wall_shape in [Shapes.box(PANE), Shapes.trimesh(quad())]:
		var wall := add_obstacle(wall_shape)
		for label in shapes:
			await take_up(shapes[label])
			await check_stopped(label, [15.0])
			await clear([held, hand])
		await clear([wall])


func test_tumbling_bodies_never_enter_a_wall():
	turn_lane()
	var shapes := _held_shapes()
	add_obstacle(Shapes.box(Vector3(6, 6, 0.01)), in_lane(-0.005))
	for label in shapes:
		await take_up(shapes[label])
		var depth := peak(_mm_behind_the_lanes_origin.bind(shapes[label].get_debug_mesh()))
		for _swing in 4:
			var aim := at(
				rng.randf_range(-1, 1), rng.randf_range(-1, 1), -0.3, random_orientation()
			)
			await reach(right, lane * aim, rng.randf_range(0.12, 0.3))
			await reach(right, in_lane(0.5, random_orientation()), 0.2)
		stop_peaks()
		check_between(label + " mm in", depth.value, -MOST_GAP, MOST_DEPTH)
		await clear([held, hand])


func test_a_turning_rod_stops_at_a_thin_pole():
	add_obstacle(Shapes.capsule(0.01, 2.0), at(0, 1, -0.9))
	var start_pose := at(0, 1, 0, turned(Vector3.UP, -80))
	var rod = add_rod(start_pose, Vector3(0.02, 0.02, 1), {mass = 0.1, break_distance = 5.0})
	await hold(right, rod, start_pose)
	var past := peak(
		func(): return 1000 * (simulated(rod).affine_inverse() * Vector3(0, 1, -0.9)).x
	)
	for spin in [5.0, 20.0, 40.0]:
		var turn := func(time): right.pose.basis = Basis(Vector3.UP, spin * time) * start_pose.basis
		await animate(deg_to_rad(105) / spin, turn)
		await seconds(0.2)
		await reach(right, start_pose, 0.4)
	check_between("mm into the pole", past.value + 20.0, -MOST_GAP, MOST_DEPTH)


func test_it_slides_over_the_seams_of_a_mesh():
	var plane := PlaneMesh.new()
	plane.size = Vector2(4, 4)
	plane.subdivide_width = 39
	plane.subdivide_depth = 39
	add_obstacle(Shapes.trimesh(plane.get_faces()), in_lane(0, FACING))
	await take_up()
	await reach(right, lane * at(-1, -0.3, 0.03), 0.4)
	var behind := peak(func(): return 1000 * (right.position.x - drawn_pose(held).origin.x))
	await reach(right, lane * at(1, 0.3, 0.03), 1.5)
	check_at_most("mm it is held back", behind.value, 40.0)


func _held_shapes() -> Dictionary:
	return {
		box = Shapes.box(Vector3(0.2, 0.1, 0.02)),
		sphere = Shapes.sphere(0.03),
		capsule = Shapes.capsule(0.02, 0.3),
		cylinder = Shapes.cylinder(0.05, 0.2),
		convex = Shapes.convex_box(Vector3(0.1, 0.05, 0.08)),
	}


func _mm_behind_the_lanes_origin(outline: ArrayMesh) -> float:
	var points: PackedVector3Array = outline.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	var deepest := -INF
	for pose in [simulated(held), drawn_pose(held)]:
		for point in lane.affine_inverse() * pose * points:
			deepest = maxf(deepest, -point.z)
	return 1000 * deepest


func _check_shape(shape: Shape3D, orientation := Basis(), turns_lane := true) -> void:
	if turns_lane:
		turn_lane()
	add_obstacle(shape, in_lane(0, orientation))
	await take_up()
	await check_stopped()
