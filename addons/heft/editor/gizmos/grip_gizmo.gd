@tool
extends "gizmo.gd"
## How a hand will lie: fingers curled about the place, from the side of each hand that may use it.

enum { EITHER, LEFT, RIGHT }

const RADIUS := 0.03
const FINGER_WIDTH := 0.02


func _init() -> void:
	super("HeftGrabPoint", ["HeftGrabPoint", "SpringSword"], Color.GOLD)


func draw(node: Node3D, sketch: Sketch) -> void:
	var point := node as HeftGrabPoint
	if point == null and not node.find_children("*", "HeftGrabPoint", false, false).is_empty():
		return
	var hand := EITHER if point == null else point.hand
	sketch.arrow(Vector3.ZERO, Vector3.FORWARD * RADIUS * 4.0)
	var gap := 0.0 if hand == EITHER else PI / 3.0
	var opening := Vector3.RIGHT if hand == LEFT else Vector3.LEFT
	for finger: int in 4:
		var centre := Vector3.BACK * (finger - 1.5) * FINGER_WIDTH
		sketch.path(Sketch.arc(centre, Vector3.BACK, opening * RADIUS, gap, TAU - gap))
	var knuckles := Vector3.BACK * 1.5 * FINGER_WIDTH
	var top := Vector3.UP * RADIUS
	sketch.path([top + knuckles, top - knuckles, top * 1.8 - knuckles, top + knuckles])
