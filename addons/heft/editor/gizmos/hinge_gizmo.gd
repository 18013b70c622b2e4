@tool
extends "gizmo.gd"
## The axis, the swing between the limits, and the body at each limit.

const AngleHandle := preload("angle_handle.gd")

const MIN_RADIUS := 0.1


func _init() -> void:
	super("VelocityHinge", ["VelocityHinge"], Color.SPRING_GREEN)


func draw(node: Node3D, sketch: Sketch) -> void:
	var hinge := node as VelocityHinge
	var axis := hinge.axis.normalized()
	var bounds := Sketch.bounds_of(hinge)
	var centre := bounds.get_center().project(axis)
	var arm := _arm(bounds, axis)
	var half_length := axis * maxf(axis.abs().dot(bounds.size) * 0.6, arm.length() * 0.5)
	sketch.arrow(centre - half_length, centre + half_length)
	var from := hinge.lower_limit if hinge.use_limits else 0.0
	var to := hinge.upper_limit if hinge.use_limits else TAU
	var swing := Sketch.arc(centre, axis, arm, from, clampf(to, from - TAU, from + TAU))
	sketch.path(swing)
	sketch.fill(centre, swing)
	for angle: float in Sketch.notches(from, to, hinge.detent_spacing):
		sketch.line(centre + arm.rotated(axis, angle) * 0.9, centre + arm.rotated(axis, angle))
	if hinge.use_limits:
		sketch.path([centre + arm.rotated(axis, from), centre, centre + arm.rotated(axis, to)])
		sketch.is_faint = true
		for limit: float in [from, to]:
			sketch.box(bounds, Transform3D(Basis(axis, limit)))


func list_handles(node: Node3D) -> Array[Handle]:
	var hinge := node as VelocityHinge
	if not hinge.use_limits:
		return []
	var axis := hinge.axis.normalized()
	var bounds := Sketch.bounds_of(hinge)
	var centre := bounds.get_center().project(axis)
	var arm := _arm(bounds, axis)
	# At different radii, so that both can be reached when they point the same way.
	var lower := AngleHandle.new(&"lower_limit", axis, centre, arm * 0.8)
	var upper := AngleHandle.new(&"upper_limit", axis, centre, arm)
	lower.high = hinge.upper_limit
	upper.low = hinge.lower_limit
	return [lower, upper]


## From the axis to the body's far edge, so that the arc shows where a door really goes.
func _arm(bounds: AABB, axis: Vector3) -> Vector3:
	var outward := bounds.get_center().slide(axis)
	outward = outward.normalized() if outward.length() > 0.001 else Sketch.perpendicular(axis)
	return outward * maxf(bounds.get_support(outward).dot(outward), MIN_RADIUS)
