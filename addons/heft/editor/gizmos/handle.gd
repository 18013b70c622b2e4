@tool
extends RefCounted
## A point that is dragged to change a property. Its geometry is in the node's own space.

var property: StringName
var label: String


func get_position(_node: Node3D) -> Vector3:
	return Vector3.ZERO


## The property's value with the handle dragged as near to the ray as it can go.
func value_at(node: Node3D, _from: Vector3, _direction: Vector3) -> Variant:
	return node.get(property)
