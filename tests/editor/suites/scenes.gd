extends "res://editor/editor_suite.gd"
## Runs in a copy of the demo. Each scene is opened, left open for a while, saved and read again.

const IDLE_TICKS := 20


func test_the_addon_scenes_survive_the_editor():
	await check_scenes(scenes_under("res://addons/heft"))


func test_the_demo_scenes_survive_the_editor():
	var is_demo := func(path): return path.get_slice("/", 2) not in ["addons", "fixtures"]
	await check_scenes(scenes_under("res://").filter(is_demo))


func test_the_scene_that_sets_every_property_survives_the_editor():
	await check_scenes([Api.EVERY_PROPERTY], false)


func check_scenes(paths: Array, expects_no_warnings := true) -> void:
	await set_plugin_enabled(true)
	check_at_least("scenes", paths.size(), 1)
	var faults := []
	for path in paths:
		var before := read_file(path)
		var scene := await open(path)
		var opened := values_in(scene)
		for _tick in IDLE_TICKS:
			await get_tree().physics_frame
		faults += differences(path + " ran", opened, values_in(scene))
		if expects_no_warnings:
			faults += warnings_in(scene).map(func(warning): return "%s %s" % [path, warning])
		DirAccess.remove_absolute(path)
		# Without the thumbnail, which needs a renderer.
		EditorInterface.save_scene_as(path, false)
		await frames()
		await close_scenes()
		if not FileAccess.file_exists(path):
			faults.append(path + " was not written")
		faults += differences(path + " saved", before, read_file(path))
	check_equal("faults", faults, [])


func scenes_under(folder: String) -> Array:
	var paths := []
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() == "tscn":
			paths.append(folder.path_join(file))
	for subfolder in DirAccess.get_directories_at(folder):
		paths += scenes_under(folder.path_join(subfolder))
	return paths


func read_file(path: String) -> Dictionary:
	var scene: Node = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	var values := values_in(scene)
	scene.free()
	return values


func warnings_in(scene: Node) -> Array:
	var found := []
	for node in [scene] + scene.find_children("*"):
		if node.has_method(&"get_setup_warnings"):
			for warning in node.get_setup_warnings():
				# The ready boards rightly ask for the water that a level supplies.
				if not ("no water" in warning and "addons/heft" in scene.scene_file_path):
					found.append("%s: %s" % [scene.get_path_to(node), warning])
	return found


## Every stored value of every node, by path.
func values_in(scene: Node) -> Dictionary:
	var values := {}
	for node in [scene] + scene.find_children("*"):
		add_values(values, str(scene.get_path_to(node)), node, scene)
	return values


func add_values(values: Dictionary, path: String, object: Object, scene: Node) -> void:
	values[path] = object.get_class()
	for property in object.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			add_value(values, "%s:%s" % [path, property.name], object.get(property.name), scene)


func add_value(values: Dictionary, path: String, value, scene: Node) -> void:
	if value is Node:
		values[path] = scene.get_path_to(value)
	elif value is Resource and value.is_built_in():
		add_values(values, path, value, scene)
	elif value is Resource:
		values[path] = value.resource_path
	elif value is Array or value is Dictionary:
		for key in value.keys() if value is Dictionary else range(value.size()):
			add_value(values, "%s[%s]" % [path, key], value[key], scene)
	else:
		values[path] = value


func differences(label: String, before: Dictionary, after: Dictionary) -> Array:
	var found := []
	for key in before.merged(after):
		if not Api.is_same_value(before.get(key), after.get(key)):
			found.append("%s %s: %s became %s" % [label, key, before.get(key), after.get(key)])
	return found
