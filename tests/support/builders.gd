extends "res://support/assertions.gd"
## Puts things into a test's world, and measures them.

const Shapes := preload("res://support/shapes.gd")

var _server_bodies: Dictionary[RID, Shape3D] = {}


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for body in _server_bodies:
			PhysicsServer3D.free_rid(body)


func at(x: float, y: float, z: float, orientation := Basis()) -> Transform3D:
	return Transform3D(orientation, Vector3(x, y, z))


func turned(axis: Vector3, degrees: float) -> Basis:
	return Basis(axis.normalized(), deg_to_rad(degrees))


## A node that is not yet in the tree. Classes go by name, so a suite loads even if one is missing.
func create(type: StringName, properties := {}):
	var node = ClassDB.instantiate(type)
	for property in properties:
		if not property in node:
			push_error("%s has no property %s" % [type, property])
		node.set(property, properties[property])
	return node


func add(type: StringName, properties := {}, parent: Node = self):
	var node = create(type, properties)
	parent.add_child(node)
	return node


func add_shape(body: Node, shape: Shape3D, offset := Transform3D()) -> CollisionShape3D:
	return add(&"CollisionShape3D", {name = "Shape", shape = shape, transform = offset}, body)


## Any body or area, with a collider named Shape and a stand-in for its looks named Visual.
func add_body(
	type: StringName, shape: Shape3D, pose := Transform3D(), properties := {}, parent: Node = self
):
	var body = create(type, properties.merged({transform = pose}))
	add_shape(body, shape)
	add(&"MeshInstance3D", {name = "Visual", mesh = BoxMesh.new()}, body)
	parent.add_child(body)
	return body


## Its top is at height zero.
func add_floor() -> StaticBody3D:
	return add_body(&"StaticBody3D", Shapes.box(Vector3(100, 1, 100)), at(0, -0.5, 0))


func add_csg_box(size: Vector3, pose: Transform3D) -> CSGBox3D:
	return add(&"CSGBox3D", {size = size, transform = pose, use_collision = true})


## A GridMap with the shape in each of the cells. Cell zero is centred on the pose.
func add_grid_map(shape: Shape3D, pose: Transform3D, cells := [Vector3i.ZERO]) -> GridMap:
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_mesh(0, BoxMesh.new())
	library.set_item_shapes(0, [shape, Transform3D()])
	var grid: GridMap = add(&"GridMap", {mesh_library = library, transform = pose})
	grid.cell_center_x = false
	grid.cell_center_y = false
	grid.cell_center_z = false
	for cell in cells:
		grid.set_cell_item(cell, 0)
	return grid


## A static body with no node. It is freed with the world, or by `free_server_body`.
func add_server_body(shape: Shape3D, pose: Transform3D) -> RID:
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, shape.get_rid())
	PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, pose)
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	_server_bodies[body] = shape
	return body


func free_server_body(body: RID) -> void:
	PhysicsServer3D.free_rid(body)
	_server_bodies.erase(body)


## Tests run between frames, where the engine would overwrite an awake body's new pose unseen.
func move_now(node: Node3D, global_pose: Transform3D) -> void:
	node.global_transform = global_pose
	node.force_update_transform()


## Where a body from `add_body` is drawn.
func drawn_pose(body: Node) -> Transform3D:
	return body.get_node("Visual").global_transform


## Where the renderer puts a node, with physics interpolation on or off.
func shown(node: Node3D) -> Transform3D:
	return node.get_global_transform_interpolated()


## Where the physics server has a body, which need not be where it is drawn.
func simulated(body: RigidBody3D) -> Transform3D:
	return PhysicsServer3D.body_get_state(body.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM)


func degrees_apart(a: Basis, b: Basis) -> float:
	var turn := a.get_rotation_quaternion().inverse() * b.get_rotation_quaternion()
	return rad_to_deg(2.0 * asin(minf(Vector3(turn.x, turn.y, turn.z).length(), 1.0)))


## An array that gains the arguments of each emission from now on.
func watch(source: Signal) -> Array:
	var seen := []
	source.connect(func(...arguments): seen.append(arguments))
	return seen
