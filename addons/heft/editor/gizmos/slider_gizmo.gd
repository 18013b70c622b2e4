@tool
extends "gizmo.gd"
## The rail, and the body at each limit.

const STOP_RADIUS := 0.03
const ENDLESS_LENGTH := 0.5


func _init() -> void:
	super("VelocitySlider", ["VelocitySlider"], Color.SPRING_GREEN)


func draw(node: Node3D, sketch: Sketch) -> void:
	var slider := node as VelocitySlider
	var axis := slider.axis.normalized()
	if not slider.use_limits:
		sketch.arrow(-axis * ENDLESS_LENGTH, axis * ENDLESS_LENGTH)
		return
	sketch.line(axis * slider.lower_limit, axis * slider.upper_limit)
	for notch: float in Sketch.notches(
		slider.lower_limit, slider.upper_limit, slider.detent_spacing
	):
		sketch.circle(axis * notch, axis, STOP_RADIUS / 3.0)
	for limit: float in [slider.lower_limit, slider.upper_limit]:
		sketch.is_faint = false
		sketch.circle(axis * limit, axis, STOP_RADIUS)
		sketch.is_faint = true
		sketch.box(Sketch.bounds_of(slider), Transform3D(Basis(), axis * limit))


func list_handles(node: Node3D) -> Array[Handle]:
	var slider := node as VelocitySlider
	if not slider.use_limits:
		return []
	var axis := slider.axis.normalized()
	var lower := LengthHandle.new(&"lower_limit", axis)
	var upper := LengthHandle.new(&"upper_limit", axis)
	# On opposite sides, so that both can be reached when the limits are equal.
	upper.origin = Sketch.perpendicular(axis) * STOP_RADIUS
	lower.origin = -upper.origin
	lower.low = -upper.high
	lower.high = slider.upper_limit
	upper.low = slider.lower_limit
	return [lower, upper]
