@tool
extends "handle.gd"
## Turns about an axis, and counts on past a full turn.

const STEP := deg_to_rad(0.5)

var low := -INF
var high := INF

var _axis: Vector3
var _centre: Vector3
var _arm: Vector3


## `arm` runs from `centre` to the handle at an angle of zero.
func _init(property_name: StringName, axis: Vector3, centre: Vector3, arm: Vector3) -> void:
	property = property_name
	label = property.capitalize()
	_axis = axis
	_centre = centre
	_arm = arm


func get_position(node: Node3D) -> Vector3:
	return _centre + _arm.rotated(_axis, node.get(property))


func value_at(node: Node3D, from: Vector3, direction: Vector3) -> Variant:
	var angle: float = node.get(property)
	var hit: Variant = Plane(_axis, _centre).intersects_ray(from, direction)
	if hit == null:
		return angle
	angle += angle_difference(angle, _arm.signed_angle_to(hit - _centre, _axis))
	return clampf(snappedf(angle, STEP), low, high)
