@tool
extends Timer
## Refreshes warnings and gizmos after each edit. Godot does so only for the node that was edited,
## but Heft's depend on other nodes and on the action map.

const MICROSECONDS_A_FRAME := 2000

var _waiting: Array[Node] = []


func _ready() -> void:
	one_shot = true
	wait_time = 0.2
	set_process(false)
	timeout.connect(_begin)
	var history := EditorInterface.get_editor_undo_redo()
	history.history_changed.connect(start)
	history.version_changed.connect(start)
	ProjectSettings.settings_changed.connect(start)


func _process(_delta: float) -> void:
	var deadline := Time.get_ticks_usec() + MICROSECONDS_A_FRAME
	while not _waiting.is_empty() and Time.get_ticks_usec() < deadline:
		_refresh(_waiting.pop_back())
	set_process(not _waiting.is_empty())


func _begin() -> void:
	var root := EditorInterface.get_edited_scene_root()
	if root != null:
		_waiting = root.find_children("*")
		_waiting.append(root)
		set_process(true)


## Takes a Variant, since the node may have been freed while it waited.
func _refresh(node: Variant) -> void:
	if is_instance_valid(node) and node.has_method(&"get_setup_warnings"):
		node.update_configuration_warnings()
		if node is Node3D:
			node.update_gizmos()
