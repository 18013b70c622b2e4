@tool
extends "gizmo.gd"
## The reach of a hand, and the way that it points.


func _init() -> void:
	super("HeftHand", ["HeftHand"], Color.GOLD)


func draw(node: Node3D, sketch: Sketch) -> void:
	var radius := (node as HeftHand).grab_radius
	sketch.sphere(Vector3.ZERO, radius)
	sketch.arrow(Vector3.ZERO, Vector3.FORWARD * radius)


func list_handles(_node: Node3D) -> Array[Handle]:
	return [LengthHandle.new(&"grab_radius", Vector3.RIGHT)]
