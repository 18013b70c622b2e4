extends RefCounted
## A walled yard of stairs, slopes, a tunnel, a lift, doors and clutter, with a sealed cell in it.

const Shapes := preload("res://support/shapes.gd")

const YARD := AABB(Vector3(-6, -0.02, -6), Vector3(12, 9, 12))
const CELL := AABB(Vector3(-1, -1, 3), Vector3(2, 9, 2))
const LIFT := Vector3(4.5, 0, 0)

var root: Node3D
var lift: AnimatableBody3D
## What the player may take or kick.
var loose := []

var _test: Node3D
var _time := 0.0


func _init(test: Node3D) -> void:
	_test = test
	root = test.add(&"Node3D")
	test.add_body(
		&"StaticBody3D", Shapes.trimesh_box(Vector3(13, 1, 13)), _at(0, -0.5, 0), {}, root
	)
	_add_walls(YARD)
	_add_walls(CELL)
	for step in 6:
		_add_block(Vector3(2, 0.2 * (step + 1), 0.3), _at(-4, 0.1 * (step + 1), -2 - 0.3 * step))
	_add_block(Vector3(2, 1.2, 2.3), _at(-4, 0.6, -4.8))
	for slope in [Vector2(-1.5, 25), Vector2(1, 65)]:
		_add_block(
			Vector3(2, 0.1, 3), _test.at(slope.x, 0.5, -4.5, _test.turned(Vector3.RIGHT, slope.y))
		)
	_add_block(Vector3(2, 0.02, 3), _at(-4.5, 1.1, 3.5))
	lift = _add_block(Vector3(2, 0.2, 2), _at(LIFT.x, 0, LIFT.z), &"AnimatableBody3D")
	test.place("door", _at(3, 0, 3), root)
	test.place("lever_door", _at(3.5, 0, -3), root)
	loose.append(test.place("chest", _at(-2, 0, 0), root))
	loose.append(test.place("sword", _at(2, 0.1, 1), root))
	loose.append(_add_flail(Vector3(-2.5, 0.05, 1.5)))
	for index in 14:
		var size := Vector3.ONE * (0.06 + 0.03 * index)
		var place := _at(index % 5 - 2.0, 0.3, -1.0 - 0.7 * (index / 5))
		loose.append(
			_add_block(size, place, &"VelocityGrabbable", {mass = 300 * pow(size.x, 3) + 0.1})
		)


## The lift has a skirt, so that nothing gets under it.
func advance(delta: float) -> void:
	_time += delta
	lift.position.y = 0.6 - 0.6 * cos(0.7 * _time)


func _add_walls(around: AABB) -> void:
	var middle := around.get_center()
	for side in [-0.5, 0.5]:
		_add_block(
			Vector3(0.02, 9, around.size.z), _at(middle.x + side * around.size.x, 4, middle.z)
		)
		_add_block(
			Vector3(around.size.x, 9, 0.02), _at(middle.x, 4, middle.z + side * around.size.z)
		)


func _add_flail(start: Vector3) -> RigidBody3D:
	var parts := []
	for index in 4:
		var type := &"RigidBody3D" if index else &"VelocityGrabbable"
		var place := start + Vector3.RIGHT * 0.12 * index
		parts.append(
			_add_block(Vector3(0.1, 0.06, 0.06), Transform3D(Basis(), place), type, {mass = 0.5})
		)
		if index:
			var ends := {node_a = parts[-2].get_path(), node_b = parts[-1].get_path()}
			_test.add(&"PinJoint3D", ends.merged({position = place + Vector3.LEFT * 0.06}), root)
	return parts[0]


func _add_block(size: Vector3, pose: Transform3D, type := &"StaticBody3D", properties := {}):
	var body = _test.add_body(type, Shapes.box(size), pose, properties, root)
	if type == &"AnimatableBody3D":
		_test.add_shape(body, Shapes.box(Vector3(size.x, 1.4, size.z)), _at(0, -0.7, 0))
	return body


func _at(x: float, y: float, z: float) -> Transform3D:
	return Transform3D(Basis(), Vector3(x, y, z))
