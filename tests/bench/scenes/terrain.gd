extends "res://bench/scene.gd"
## A sword scrapes over bumpy ground that is one triangle mesh.

const CELL := 0.25
const SLANT := Basis(Vector3.RIGHT, -0.6)
## The hand's height with the tip on the ground.
const SCRAPING := 0.5

var _triangles: int
var _descends: bool
var _sword
var _strikes: Array


## If it `descends`, the timed frames begin 6 m up, and so include the first sight of the mesh.
func _init(triangles: int, descends: bool) -> void:
	_triangles = triangles
	_descends = descends


func prepare() -> void:
	var ground = add(&"StaticBody3D")
	add_shape(ground, Shapes.trimesh(_faces()))
	_sword = add_sword(&"SpringSword", _pose_at(0.0))
	_strikes = watch(_sword.struck)
	await take(right, _sword)
	await seconds(1.0)
	if not _descends:
		# The mesh is indexed on a thread, and a simulated second passes in a few milliseconds.
		OS.delay_msec(3000)
	_strikes.clear()


func act(time: float) -> void:
	right.pose = _pose_at(time)


func fault() -> String:
	return "" if _sword.is_held() and _strikes else "the sword never struck the ground"


func _pose_at(time: float) -> Transform3D:
	var height := SCRAPING + 0.1 * (1.0 + cos(5.0 * time))
	if _descends:
		height += 6.0 * (1.0 - smoothstep(0.0, 2.0, time))
	return at(sin(2.0 * time), height, 0, SLANT)


## The bumps near the middle are the same for any count.
func _faces() -> PackedVector3Array:
	var half := ceili(sqrt(_triangles / 8.0))
	var strip := PackedVector3Array()
	for column in range(-half, half):
		for corner in [[0, 0], [1, 0], [0, 1], [1, 0], [1, 1], [0, 1]]:
			var x: int = column + corner[0]
			strip.append(Vector3(x * CELL, 0.02 * sin(x), corner[1] * CELL))
	var faces := PackedVector3Array()
	for row in range(-half, half):
		faces.append_array(at(0, 0, row * CELL) * strip)
	return faces
