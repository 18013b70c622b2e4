@tool
extends "gizmo.gd"
## The face with its sample points, and the shaft that is checked for contact.


func _init() -> void:
	super("PaddleBlade", ["PaddleBlade"], Color.AQUAMARINE)


func draw(node: Node3D, sketch: Sketch) -> void:
	var blade := node as PaddleBlade
	var half := blade.size / 2.0
	var face := Sketch.rectangle(Vector3.ZERO, Vector3.RIGHT * half.x, Vector3.UP * half.y)
	sketch.path(face)
	sketch.fill(Vector3.ZERO, face)
	var mark := minf(half.x, half.y) * 0.06
	for point: Vector3 in blade.get_sample_points():
		sketch.path(Sketch.rectangle(point, Vector3.RIGHT * mark, Vector3.UP * mark))
	var top := Vector3.UP * blade.shaft_length
	sketch.circle(top, Vector3.UP, blade.shaft_radius)
	sketch.is_faint = true
	for side: Vector3 in [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
		sketch.line(side * blade.shaft_radius, top + side * blade.shaft_radius)


func list_handles(_node: Node3D) -> Array[Handle]:
	var shaft := LengthHandle.new(&"shaft_length", Vector3.UP)
	shaft.low = 0.0
	return [
		LengthHandle.new(&"size", Vector3.RIGHT / 2.0, 0),
		LengthHandle.new(&"size", Vector3.DOWN / 2.0, 1),
		shaft,
	]
