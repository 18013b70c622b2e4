extends Node3D
## Rides on a board, and changes how it and its paddle behave.

const Row := preload("res://parts/tuning_row.gd")

@export var paddle: Node3D

@onready var _board: PaddleBoard = get_parent()
@onready var _blades := paddle.find_children("*", "PaddleBlade")
@onready var _speed: Label3D = $Panel/Speed


func _ready() -> void:
	var boards: Array[Node] = [_board]
	for row: Row in $Panel/Rows.get_children():
		row.tune(boards if row.property in _board else _blades)


func _process(_delta: float) -> void:
	_speed.text = "%.1f m/s" % _board.linear_velocity.length()


func _on_samples_toggled(on: bool) -> void:
	for blade: PaddleBlade in _blades:
		blade.show_samples = on
