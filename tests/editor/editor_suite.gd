extends "res://support/builders.gd"
## The base of the suites that run inside the editor.

const Api := preload("res://fixtures/api.gd")

var is_finished := false


func start(method: StringName) -> void:
	await call(method)
	is_finished = true


func frames(count := 3) -> void:
	for _frame in count:
		await get_tree().process_frame


## Waits until the condition holds, or 600 frames have passed. Returns whether it held.
func until(condition: Callable) -> bool:
	for _frame in 600:
		if condition.call():
			return true
		await frames(1)
	return false


func set_plugin_enabled(is_enabled: bool) -> void:
	if EditorInterface.is_plugin_enabled("heft") != is_enabled:
		EditorInterface.set_plugin_enabled("heft", is_enabled)
	await frames()


func open(path: String) -> Node:
	EditorInterface.open_scene_from_path(path)
	await frames()
	return EditorInterface.get_edited_scene_root()


func open_empty_scene() -> Node3D:
	var empty: Node3D = create(&"Node3D", {name = "Level"})
	var scene := PackedScene.new()
	scene.pack(empty)
	empty.free()
	ResourceSaver.save(scene, "res://empty.tscn")
	return await open("res://empty.tscn")


## Adds a node as the editor would, so that it is saved and has gizmos.
func place(type: StringName, properties := {}, parent := EditorInterface.get_edited_scene_root()):
	var node = create(type, properties.merged({name = type}))
	parent.add_child(node, true)
	node.owner = EditorInterface.get_edited_scene_root()
	return node


func scene_history() -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	var root := EditorInterface.get_edited_scene_root()
	return manager.get_history_undo_redo(manager.get_object_history_id(root))


func editor_controls(type: String) -> Array[Node]:
	return EditorInterface.get_base_control().find_children("*", type, true, false)


func close_scenes() -> void:
	while EditorInterface.close_scene() == OK:
		await frames(1)
