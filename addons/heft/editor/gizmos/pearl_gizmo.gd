@tool
extends "gizmo.gd"
## The pearl's field.

const MIN_RADIUS := 0.01


func _init() -> void:
	super("WhaliumPearl", ["WhaliumPearl"], Color.VIOLET)


func draw(node: Node3D, sketch: Sketch) -> void:
	sketch.sphere(Vector3.ZERO, (node as WhaliumPearl).radius)


func list_handles(_node: Node3D) -> Array[Handle]:
	var radius := LengthHandle.new(&"radius", Vector3.RIGHT)
	radius.low = MIN_RADIUS
	return [radius]
