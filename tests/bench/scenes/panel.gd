extends "res://bench/content_scene.gd"
## A panel of buttons sways over half as many loose cubes. For the baseline it is still.

var _panel: Node3D


func prepare() -> void:
	add_floor()
	var place := func(index):
		var cell := grid_cell(index, 10) * 0.2
		return at(cell.x, 0.05, cell.y)
	add_cubes(size >> 1, 0.1, place)
	_panel = add_body(&"AnimatableBody3D", Shapes.box(Vector3(3.2, 0.05, 3.2)), at(0, 0.5, 0))
	for index in size:
		var cell := grid_cell(index, 20) * 0.15
		add(&"TraceButton", {position = Vector3(cell.x, 0.045, cell.y)}, _panel)
	await seconds(1.0)


func act(time: float) -> void:
	if uses_heft:
		_panel.position.x = 0.3 * sin(2.0 * time)


func fault() -> String:
	var buttons := _panel.find_children("*", "TraceButton", false, false)
	return "a button was pressed" if buttons.any(func(button): return button.is_pressed()) else ""
