extends "res://bench/content_scene.gd"
## A held cube comes down to a floor that is one body of many shapes, or slides about on it.

var _descends: bool


func _init(with_heft: bool, count: int, descends: bool) -> void:
	super(with_heft, count)
	_descends = descends


func prepare() -> void:
	var level = create(&"StaticBody3D")
	for index in size:
		var cell := grid_cell(index, ceili(sqrt(size))) * 0.25
		# Each has a resource of its own, as an import makes them.
		add_shape(level, Shapes.box(Vector3(0.25, 0.2, 0.25)), at(cell.x, -0.1, cell.y))
	add_child(level)
	await hold(Shapes.cube(0.1), at(0, 2.0 if _descends else 0.052, 0))


func act(time: float) -> void:
	var height := 2.0 * (1.0 - smoothstep(0.0, 1.0, time)) if _descends else 0.0
	right.position = Vector3(0.4 * sin(3.0 * time), 0.05 + height, 0)
