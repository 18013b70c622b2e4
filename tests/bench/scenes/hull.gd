extends "res://bench/content_scene.gd"
## A round hull is turned and wiped over a mesh. The size is its count of points, and at 256 the
## triangles are 5 cm wide.

const RADIUS := 0.15


func prepare() -> void:
	add_sheet(3.0, 0.05 * sqrt(256.0 / size))
	var points := PackedVector3Array()
	for index in size:
		var height := 1.0 - 2.0 * (index + 0.5) / size
		var across := Vector3.RIGHT.rotated(Vector3.UP, 2.4 * index) * sqrt(1.0 - height * height)
		points.append((across + Vector3.UP * height) * RADIUS)
	await hold(Shapes.convex(points), at(0, RADIUS + 0.005, 0))


func act(time: float) -> void:
	right.pose = at(0.4 * sin(3.0 * time), RADIUS - 0.01, 0, Basis(Vector3.RIGHT, 0.3 * time))
