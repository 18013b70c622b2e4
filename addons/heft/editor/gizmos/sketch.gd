@tool
extends RefCounted
## The lines and faces of one gizmo, in its node's space.

const ARC_STEP := TAU / 64.0
const MAX_NOTCHES := 200

var lines := PackedVector3Array()
var faint_lines := PackedVector3Array()
var triangles := PackedVector3Array()
## While set, lines are drawn faint, and clicks pass through them.
var is_faint := false


## Some unit vector at right angles to `direction`, level if it can be.
static func perpendicular(direction: Vector3) -> Vector3:
	var unit := direction.normalized()
	var side := Vector3.RIGHT.slide(unit) if absf(unit.y) > 0.99 else unit.cross(Vector3.UP)
	return side.normalized()


static func arc(
	centre: Vector3, axis: Vector3, arm: Vector3, from := 0.0, to := TAU
) -> PackedVector3Array:
	var steps := maxi(ceili(absf(to - from) / ARC_STEP), 1)
	var points := PackedVector3Array()
	for step: int in steps + 1:
		points.append(centre + arm.rotated(axis, lerpf(from, to, float(step) / steps)))
	return points


## The closed outline that reaches `u` and `v` to either side of `centre`.
static func rectangle(centre: Vector3, u: Vector3, v: Vector3) -> PackedVector3Array:
	return [centre + u + v, centre - u + v, centre - u - v, centre + u - v, centre + u + v]


## The multiples of `spacing` in a range, or none if they are too many to tell apart.
static func notches(from: float, to: float, spacing: float) -> PackedFloat64Array:
	var values := PackedFloat64Array()
	if spacing > 0.0 and (to - from) / spacing <= MAX_NOTCHES:
		for index: int in range(ceili(from / spacing), floori(to / spacing) + 1):
			values.append(index * spacing)
	return values


## The box around a body's collision shapes; empty if it has none.
static func bounds_of(body: CollisionObject3D) -> AABB:
	var bounds := AABB()
	for child: Node in body.get_children():
		var collider := child as CollisionShape3D
		if collider != null and collider.shape != null and not collider.disabled:
			var part := collider.transform * collider.shape.get_debug_mesh().get_aabb()
			bounds = bounds.merge(part) if bounds.has_surface() else part
	return bounds


func line(from: Vector3, to: Vector3) -> void:
	(faint_lines if is_faint else lines).append_array([from, to])


func path(points: PackedVector3Array) -> void:
	for index: int in points.size() - 1:
		line(points[index], points[index + 1])


func fill(centre: Vector3, rim: PackedVector3Array) -> void:
	for index: int in rim.size() - 1:
		triangles.append_array([centre, rim[index], rim[index + 1]])


func circle(centre: Vector3, axis: Vector3, radius: float) -> void:
	path(arc(centre, axis, perpendicular(axis) * radius))


func sphere(centre: Vector3, radius: float) -> void:
	for axis: Vector3 in [Vector3.RIGHT, Vector3.UP, Vector3.BACK]:
		circle(centre, axis, radius)


func box(bounds: AABB, pose := Transform3D()) -> void:
	for corner: int in 8:
		for bit: int in [1, 2, 4]:
			if not corner & bit:
				line(pose * bounds.get_endpoint(corner), pose * bounds.get_endpoint(corner | bit))


func arrow(from: Vector3, to: Vector3) -> void:
	var head := (to - from).limit_length(1.0) * 0.2
	var side := perpendicular(head) * head.length() * 0.4
	line(from, to)
	for barb: Vector3 in [side, side.cross(head.normalized())]:
		path([to - head + barb, to, to - head - barb])


func build_fill() -> ArrayMesh:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = triangles
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh
