extends RefCounted
## A small scene that keeps one family busy, and can tell whether it still works.
## Any part may be freed or taken out of the tree at any time.

const Shapes := preload("res://support/shapes.gd")

var root := Node3D.new()
## Nodes by role.
var parts := {}
var time := 0.0

var _test: Node3D
var _starts := {}


func _init(test: Node3D, pose := Transform3D()) -> void:
	_test = test
	root.transform = pose
	_build()
	for role in parts:
		parts[role].name = role.to_pascal_case()
		if parts[role] is Node3D and parts[role].get_parent() == root:
			_starts[role] = parts[role].transform


func advance(delta: float) -> void:
	time += delta
	_stir()


## Lets go of everything, and puts each part back where it began.
func restart() -> void:
	time = 0.0
	for role in parts:
		for method in ["release", "stop", "resume"]:
			if has(role) and parts[role].has_method(method):
				parts[role].call(method)
	for role in _starts:
		if has(role) and "value" in parts[role]:
			parts[role].value = 0.0
		else:
			put(role, _starts[role])
		if has(role) and parts[role].has_method("notify_teleport"):
			parts[role].notify_teleport()


## What is wrong, after 1.5 s of play since a restart. Empty if all is well.
func find_fault() -> String:
	return "it has no way to tell"


func has(role: String) -> bool:
	return is_instance_valid(parts[role]) and parts[role].is_inside_tree()


func put(role: String, pose: Transform3D) -> void:
	if not has(role) or not root.is_inside_tree():
		return
	_test.move_now(parts[role], root.global_transform * pose)
	if parts[role] is RigidBody3D:
		parts[role].linear_velocity = Vector3.ZERO
		parts[role].angular_velocity = Vector3.ZERO


func _build() -> void:
	pass


func _stir() -> void:
	pass


func _at(x: float, y: float, z: float, orientation := Basis()) -> Transform3D:
	return Transform3D(orientation, Vector3(x, y, z))


func _add(role: String, type: StringName, properties := {}, parent: Node = root):
	parts[role] = _test.add(type, properties, parent)
	return parts[role]


func _add_body(role: String, type: StringName, shape: Shape3D, pose: Transform3D, settings := {}):
	parts[role] = _test.add_body(type, shape, pose, settings, root)
	return parts[role]


func _add_floor() -> void:
	_add_body("floor", &"StaticBody3D", Shapes.box(Vector3(5, 0.4, 5)), _at(0, -0.2, 0))


func _keep_holding(hand_role: String, body_role: String) -> void:
	if has(hand_role) and has(body_role) and parts[hand_role].get_held() == null:
		_test.summon(parts[body_role], parts[hand_role])
		_test.perform(parts[hand_role].grab.bind(parts[body_role]))


## From 0 to 1 and back, once a second, after a moment's rest.
func _swell() -> float:
	return 0.5 - 0.5 * cos(TAU * maxf(time - 0.1, 0.0))


func _fault_unless_near(what: String, value: float, wanted: float, tolerance: float) -> String:
	return "" if absf(value - wanted) <= tolerance else "%s is %s, not %s" % [what, value, wanted]
