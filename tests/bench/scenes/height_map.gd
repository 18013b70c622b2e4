extends "res://bench/content_scene.gd"
## A held cube comes down to a height map. The size is its count of points.


func prepare() -> void:
	var shape := HeightMapShape3D.new()
	shape.map_width = roundi(sqrt(size))
	shape.map_depth = shape.map_width
	add_body(&"StaticBody3D", shape)
	await hold(Shapes.cube(0.1), at(0, 2, 0))


func act(time: float) -> void:
	right.position = Vector3(0.4 * sin(3.0 * time), 2.05 - 2.0 * smoothstep(0.0, 1.0, time), 0)
