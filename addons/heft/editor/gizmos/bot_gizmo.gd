@tool
extends "gizmo.gd"
## Where a bot stands and which way it faces, since it has no mesh of its own.

const RADIUS := 0.3


func _init() -> void:
	super("SwordBot", ["SwordBot"], Color.LIGHT_STEEL_BLUE)


func draw(_node: Node3D, sketch: Sketch) -> void:
	sketch.circle(Vector3.ZERO, Vector3.UP, RADIUS)
	sketch.fill(Vector3.ZERO, Sketch.arc(Vector3.ZERO, Vector3.UP, Vector3.RIGHT * RADIUS))
	sketch.arrow(Vector3.ZERO, Vector3.FORWARD * RADIUS * 2.0)
