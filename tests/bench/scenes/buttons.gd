extends "res://bench/scene.gd"
## A wall of 200 buttons, and two fingertips that wave half a metre in front of it.

var _type: StringName
var _buttons := []


## With no type, the wall is left out.
func _init(type: StringName) -> void:
	_type = type


func prepare() -> void:
	for hand in [left, right]:
		add_body(&"AnimatableBody3D", Shapes.sphere(0.01), at(0, 0, 0), {}, hand.controller)
		hand.controller.get_child(-1).sync_to_physics = false
	for index in 200 if _type else 0:
		var pose := at(index % 20 * 0.15 - 1.5, 0.5 + floori(index / 20.0) * 0.15, -1, UPRIGHT)
		var button = add(_type, {transform = pose})
		if button is Area3D:
			add_shape(button, Shapes.box(Vector3(0.1, 0.02, 0.1)))
		_buttons.append(button)
	act(0.0)
	await seconds(1.0)


func act(time: float) -> void:
	left.position = Vector3(-0.3 + 0.2 * sin(3.0 * time), 1.2, -0.5)
	right.position = Vector3(0.3, 1.2 + 0.2 * sin(2.0 * time), -0.5)


func fault() -> String:
	var is_busy := func(button):
		return button.has_overlapping_bodies() if button is Area3D else button.is_pressed()
	return "a button is not idle" if _buttons.any(is_busy) else ""
