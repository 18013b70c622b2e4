extends "res://support/suite.gd"
## A floor, a glove on the right hand, and things to move with it.

const HAND := Vector3(0, 0.6, 0)
const LOCATION := Vector3(0, 0.6, -1.5)

var glove


func set_stage(properties := {}) -> void:
	add_floor()
	right.place(Transform3D(Basis(), HAND))
	var tuning := properties.merged({grab_offset = LOCATION - HAND})
	glove = add(&"WhaliumGlove", tuning, right.controller)


func add_thing(shape: Shape3D, pose: Transform3D, properties := {}, type := &"RigidBody3D"):
	var body = add_body(type, shape, pose, properties)
	add(&"WhaliumComponent", {name = "Whalium"}, body)
	return body


func add_cube(x: float, z: float, properties := {}, type := &"RigidBody3D"):
	return add_thing(Shapes.cube(0.2), at(x, 0.1, z), properties, type)


func add_floating_cube(place: Vector3):
	return add_thing(Shapes.cube(0.2), Transform3D(Basis(), place), {gravity_scale = 0.0})


func add_row(type := &"RigidBody3D") -> Array:
	return [0.0, 0.8, -0.8].map(func(x): return add_cube(x, -1.5, {}, type))


func add_wall(size: Vector3, pose: Transform3D):
	return add_body(&"StaticBody3D", Shapes.box(size), pose)


func pull_in(field = glove) -> void:
	await seconds(0.2)
	field.start_pull()
	await seconds(1.2)


## All that could be borrowed from a body, in its node and in the server.
func settings_of(body: RigidBody3D) -> Array:
	var rid := body.get_rid()
	return [
		body.get_parent(),
		body.freeze,
		body.freeze_mode,
		body.can_sleep,
		body.physics_interpolation_mode,
		body.get_collision_exceptions(),
		PhysicsServer3D.body_get_mode(rid),
		PhysicsServer3D.body_get_collision_layer(rid),
		PhysicsServer3D.body_get_collision_mask(rid),
		PhysicsServer3D.body_get_param(rid, PhysicsServer3D.BODY_PARAM_MASS),
		PhysicsServer3D.body_get_param(rid, PhysicsServer3D.BODY_PARAM_GRAVITY_SCALE),
		PhysicsServer3D.body_get_param(rid, PhysicsServer3D.BODY_PARAM_LINEAR_DAMP),
	]


## Its `metres` grows to the most that any body is drawn away from its place on the first.
func watch_slip(bodies: Array) -> Dictionary:
	var place := func(body): return drawn_pose(bodies[0]).affine_inverse() * drawn_pose(body).origin
	var welds := bodies.map(place)
	var slip := {metres = 0.0}
	var measure := func():
		for index in bodies.size():
			slip.metres = maxf(slip.metres, place.call(bodies[index]).distance_to(welds[index]))
	frame_drawn.connect(measure)
	return slip
