@tool
extends "gizmo.gd"
## The part of a shaft that can be held, and the part of a blade that can go in.

const RADIUS := 0.025


func _init() -> void:
	super("HeftGrabLine", ["HeftGrabLine", "HeftTip"], Color.GOLD)


func draw(node: Node3D, sketch: Sketch) -> void:
	var end := list_handles(node)[0].get_position(node)
	sketch.circle(end, Vector3.BACK, RADIUS)
	if node is HeftTip:
		sketch.arrow(end, Vector3.ZERO)
	else:
		sketch.line(-end, end)
		sketch.circle(-end, Vector3.BACK, RADIUS)


func list_handles(node: Node3D) -> Array[Handle]:
	if node is HeftTip:
		return [LengthHandle.new(&"max_depth", Vector3.BACK)]
	return [LengthHandle.new(&"length", Vector3.BACK / 2.0)]
