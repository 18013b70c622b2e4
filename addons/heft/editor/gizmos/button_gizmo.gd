@tool
extends "gizmo.gd"
## The cap at rest, the end of its travel, and the depth at which it counts as pressed.


func _init() -> void:
	super("TraceButton", ["TraceButton"], Color.CORAL)


func draw(node: Node3D, sketch: Sketch) -> void:
	var button := node as TraceButton
	var size := Vector3(button.size.x, button.travel, button.size.y)
	var across := Vector3.RIGHT * size.x / 2.0
	var along := Vector3.BACK * size.z / 2.0
	sketch.box(AABB(-across - along + Vector3.DOWN * size.y, size))
	sketch.fill(Vector3.ZERO, Sketch.rectangle(Vector3.ZERO, across, along))
	sketch.arrow(Vector3.UP * minf(size.x, size.z) / 2.0, Vector3.ZERO)
	sketch.is_faint = true
	sketch.path(Sketch.rectangle(Vector3.DOWN * size.y * button.press_threshold, across, along))


func list_handles(node: Node3D) -> Array[Handle]:
	var size := (node as TraceButton).size
	var travel := LengthHandle.new(&"travel", Vector3.DOWN)
	# On a corner, clear of the editor's own move arrows.
	travel.origin = Vector3(size.x, 0.0, size.y) / 2.0
	travel.high = 10.0
	return [
		LengthHandle.new(&"size", Vector3.RIGHT / 2.0, 0),
		LengthHandle.new(&"size", Vector3.BACK / 2.0, 1),
		travel,
	]
