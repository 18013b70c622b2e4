@tool
extends "gizmo.gd"
## The field, and the place where cargo is held.

const MARK_RADIUS := 0.15
const MIN_SIZE := 0.01


func _init() -> void:
	super("WhaliumGlove", ["WhaliumGlove"], Color.VIOLET)


func draw(node: Node3D, sketch: Sketch) -> void:
	var glove := node as WhaliumGlove
	var size := glove.field_size
	sketch.box(AABB(-Vector3(size.x / 2.0, size.y / 2.0, size.z), size))
	sketch.sphere(glove.grab_offset, MARK_RADIUS)
	sketch.is_faint = true
	sketch.line(Vector3.ZERO, glove.grab_offset)


func list_handles(node: Node3D) -> Array[Handle]:
	var glove := node as WhaliumGlove
	var handles: Array[Handle] = []
	var strides: Array[Vector3] = [Vector3.RIGHT / 2.0, Vector3.UP / 2.0, Vector3.FORWARD]
	for axis: int in 3:
		var side := LengthHandle.new(&"field_size", strides[axis], axis)
		side.low = MIN_SIZE
		if axis != Vector3.AXIS_Z:
			side.origin = Vector3.FORWARD * glove.field_size.z / 2.0
		handles.append(side)
	for axis: int in 3:
		var direction := Basis.IDENTITY[axis]
		var offset := LengthHandle.new(&"grab_offset", direction, axis)
		offset.origin = glove.grab_offset.slide(direction) + direction * MARK_RADIUS
		offset.low = -offset.high
		handles.append(offset)
	return handles
