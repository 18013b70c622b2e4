@tool
extends "handle.gd"
## Slides along a line. It sets a number, or one component of a vector.

const STEP := 0.001

var origin := Vector3.ZERO
## How far the handle moves for each metre of the value.
var stride: Vector3
var low := STEP
var high := 100.0

var _component: int


func _init(property_name: StringName, motion: Vector3, component := -1) -> void:
	property = property_name
	stride = motion
	_component = component
	label = property.capitalize() + ("" if component < 0 else " " + "XYZ"[component])


func get_position(node: Node3D) -> Vector3:
	var value: Variant = node.get(property)
	return origin + stride * (value if _component < 0 else value[_component])


func value_at(node: Node3D, from: Vector3, direction: Vector3) -> Variant:
	var value: Variant = node.get(property)
	var across := stride.slide(direction)
	# Seen end on, the line gives no distance.
	if across.length() < 0.01 * stride.length():
		return value
	var length := across.dot(from - origin) / across.length_squared()
	length = clampf(snappedf(length, STEP), low, high)
	if _component < 0:
		return length
	value[_component] = length
	return value
