@tool
extends "gizmo.gd"
## The edge of the water, or a patch of endless water, and its current.

const MAX_DRAGGED_SIZE := 10000.0


func _init() -> void:
	super("HeftWater", ["HeftWater"], Color.DEEP_SKY_BLUE)


func draw(node: Node3D, sketch: Sketch) -> void:
	var water := node as HeftWater
	if not water.current.is_zero_approx():
		# The current is global, however the node is turned.
		sketch.arrow(Vector3.ZERO, water.global_basis.inverse() * water.current)
	if _is_endless(water):
		for ring: int in 3:
			sketch.is_faint = ring > 0
			sketch.circle(Vector3.ZERO, Vector3.UP, ring + 1.0)
		return
	var half := water.size / 2.0
	sketch.path(Sketch.rectangle(Vector3.ZERO, Vector3.RIGHT * half.x, Vector3.BACK * half.y))


func list_handles(node: Node3D) -> Array[Handle]:
	if _is_endless(node as HeftWater):
		return []
	var width := LengthHandle.new(&"size", Vector3.RIGHT / 2.0, 0)
	var length := LengthHandle.new(&"size", Vector3.BACK / 2.0, 1)
	width.high = MAX_DRAGGED_SIZE
	length.high = MAX_DRAGGED_SIZE
	return [width, length]


func _is_endless(water: HeftWater) -> bool:
	return water.size == Vector2.ZERO
