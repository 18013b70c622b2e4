extends Node3D
## The demo. It takes the player between stations. Run with `-- swords` it starts at that station,
## and with `-- --tour swords river` scripted hands play those, or all if none is named.

const MeshMerger := preload("res://world/mesh_merger.gd")
const Station := preload("res://stations/station.gd")
const Tour := preload("res://tour/tour.gd")

## A player below this height has fallen into the river.
const RIVER_DEPTH := -1.0

@onready var _player: HeftRig = $Player
@onready var _stations: Array[Node] = $Stations.get_children()


func _enter_tree() -> void:
	($Player as HeftRig).always_simulate = _wants_tour()


func _ready() -> void:
	MeshMerger.new().merge_under(self)
	($TravelKeys as CanvasLayer).visible = _player.simulated != null and not _wants_tour()
	var titles := _named_titles()
	var unknown := titles.filter(func(title: String) -> bool: return title not in Tour.ACTS)
	if not unknown.is_empty():
		var known := ", ".join(Tour.ACTS.keys())
		push_error(("%s is none of %s." % [unknown[0], known]).to_lower())
		get_tree().quit(1)
	elif _wants_tour():
		add_sibling.call_deferred(Tour.new(self, titles))
	elif not titles.is_empty() and $Stations.has_node(titles[0]):
		travel_to($Stations.get_node(titles[0]).get_index())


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


func _named_titles() -> Array[String]:
	var titles: Array[String] = []
	for argument in OS.get_cmdline_user_args():
		if not argument.begins_with("--"):
			titles.append(argument.capitalize())
	return titles
