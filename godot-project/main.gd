extends Node3D
## The demo. It takes the player between stations, and plays the tour when run with `-- --tour`.

const Station := preload("res://stations/station.gd")
const Tour := preload("res://tour/tour.gd")

## A player below this height has fallen into the river.
const RIVER_DEPTH := -1.0

@onready var _player: HeftRig = $Player
@onready var _stations: Array[Node] = $Stations.get_children()


func _enter_tree() -> void:
	($Player as HeftRig).always_simulate = _wants_tour()


func _ready() -> void:
	($TravelKeys as CanvasLayer).visible = _player.simulated != null and not _wants_tour()
	if _wants_tour():
		add_sibling.call_deferred(Tour.new(self))


func _physics_process(_delta: float) -> void:
	if _player.global_position.y < RIVER_DEPTH:
		($Stations/River as Station).welcome()


func _unhandled_key_input(event: InputEvent) -> void:
	var index: int = (event as InputEventKey).physical_keycode - KEY_1
	if event.is_pressed() and index >= 0 and index < _stations.size():
		travel_to(index)


func travel_to(index: int) -> void:
	(_stations[index] as Station).welcome()


func _wants_tour() -> bool:
	return "--tour" in OS.get_cmdline_user_args()
