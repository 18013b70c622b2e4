extends RefCounted
## Collision shapes, each centred on its origin.


static func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


static func cube(side: float) -> BoxShape3D:
	return box(Vector3.ONE * side)


static func sphere(radius: float) -> SphereShape3D:
	var shape := SphereShape3D.new()
	shape.radius = radius
	return shape


static func capsule(radius: float, height: float) -> CapsuleShape3D:
	var shape := CapsuleShape3D.new()
	shape.radius = radius
	shape.height = height
	return shape


static func cylinder(radius: float, height: float) -> CylinderShape3D:
	var shape := CylinderShape3D.new()
	shape.radius = radius
	shape.height = height
	return shape


static func convex(points: PackedVector3Array) -> ConvexPolygonShape3D:
	var shape := ConvexPolygonShape3D.new()
	shape.points = points
	return shape


static func convex_box(size: Vector3) -> ConvexPolygonShape3D:
	var bounds := AABB(-size / 2, size)
	return convex(range(8).map(bounds.get_endpoint))


static func trimesh(faces: PackedVector3Array, two_sided := false) -> ConcavePolygonShape3D:
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	shape.backface_collision = two_sided
	return shape


static func trimesh_box(size: Vector3) -> ConcavePolygonShape3D:
	var mesh := BoxMesh.new()
	mesh.size = size
	return trimesh(mesh.get_faces())


## A square grid of points a metre apart. `height_at` takes x and z.
static func height_map(points_a_side: int, height_at: Callable) -> HeightMapShape3D:
	var heights := PackedFloat32Array()
	var middle := (points_a_side - 1) / 2.0
	for z in points_a_side:
		for x in points_a_side:
			heights.append(height_at.call(x - middle, z - middle))
	var shape := HeightMapShape3D.new()
	shape.map_width = points_a_side
	shape.map_depth = points_a_side
	shape.map_data = heights
	return shape


static func boundary(plane := Plane.PLANE_XZ) -> WorldBoundaryShape3D:
	var shape := WorldBoundaryShape3D.new()
	shape.plane = plane
	return shape
