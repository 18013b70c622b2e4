extends "res://stations/station.gd"
## A small game. Its level can be saved and loaded at any moment.

const Level := preload("res://dungeon/level.gd")
const PlayerState := preload("res://addons/heft/rig/player_state.gd")

@export var save_path := "user://dungeon.scn"

@onready var _level: Level = $Level
@onready var _state: PlayerState = player.get_node(^"State")


func _ready() -> void:
	_level.player = player
	_on_stick_click(^"Left", save_game)
	_on_stick_click(^"Right", load_game)


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and not event.is_echo():
		match (event as InputEventKey).physical_keycode:
			KEY_K:
				save_game()
			KEY_L:
				load_game()


func save_game() -> void:
	_level.propagate_call(&"before_save")
	_level.set_meta(&"player", _state.capture(_level))
	# Godot packs only what the root owns, and leaves out changes inside a scene's instances.
	for node in _level.find_children("*"):
		node.owner = _level
		node.scene_file_path = ""
	var scene := PackedScene.new()
	scene.pack(_level)
	var error := ResourceSaver.save(scene, save_path)
	report("Saved" if error == OK else "Not saved: " + error_string(error))


func load_game() -> void:
	var scene: PackedScene
	if FileAccess.file_exists(save_path):
		scene = ResourceLoader.load(save_path, "", ResourceLoader.CACHE_MODE_IGNORE)
	if scene == null:
		report("There is no saved game to load")
		return
	_replace_level(scene)
	_state.restore(_level.get_meta(&"player"), _level)
	report("Loaded")


func reset() -> void:
	_replace_level(load("res://dungeon/level.tscn"))
	_equip(true)


func _replace_level(scene: PackedScene) -> void:
	remove_child(_level)
	_level.queue_free()
	_level = scene.instantiate()
	_level.player = player
	add_child(_level)


func _equip(is_here: bool) -> void:
	if is_here:
		_level.arm_player()


func _on_stick_click(side: NodePath, action: Callable) -> void:
	var on_button := func(button: String) -> void:
		if button == "primary_click":
			action.call_deferred()
	(player.get_node(side) as XRController3D).button_pressed.connect(on_button)
