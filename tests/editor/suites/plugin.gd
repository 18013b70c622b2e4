extends "res://editor/editor_suite.gd"

const MENU_ITEM := "Heft: Check Project for VR..."
const TICKS := "physics/common/physics_ticks_per_second"
const RENDERER := "rendering/renderer/rendering_method"
## For each row of the dialog: its setting, a new project's value, and the value after the fix.
const ROWS := {
	"OpenXR": ["xr/openxr/enabled", false, true],
	"XR shaders": ["xr/shaders/enabled", false, true],
	"Physics tick rate": [TICKS, 60, 90],
	"Renderer": [RENDERER, "forward_plus", "mobile"],
	"Start-up alert": ["xr/openxr/startup_alert", true, false],
	"Quest renderer": [RENDERER + ".mobile", "forward_plus", "mobile"],
	"Foveation": ["xr/openxr/foveation_level", 0, 2],
	"Foveation on Mobile": ["rendering/vrs/mode", 0, 2],
	"Bare hands": ["xr/openxr/extensions/hand_tracking", false, true],
	"Source of hands": ["xr/openxr/extensions/hand_tracking_unobstructed_data_source", false, true],
	"Quest textures": ["rendering/textures/vram_compression/import_etc2_astc", false, true],
}


func test_enabling_changes_nothing_but_the_plugin_list():
	await set_plugin_enabled(false)
	var settings := read_settings()
	var files := DirAccess.get_files_at("res://")
	await set_plugin_enabled(true)
	check("it is enabled", EditorInterface.is_plugin_enabled("heft"))
	check_equal("changed settings", changed_since(settings), ["editor_plugins/enabled"])
	check_equal("files", DirAccess.get_files_at("res://").size(), files.size())


func test_disabling_takes_away_what_it_added():
	await open_empty_scene()
	await set_plugin_enabled(true)
	var hand = place(&"HeftHand")
	var dialog := await open_check()
	dialog.hide()
	check_equal("gizmos when on", hand.get_gizmos().size(), 1)
	await set_plugin_enabled(false)
	check_equal("gizmos when off", hand.get_gizmos().size(), 0)
	check("the menu item is gone", find_menu_item().is_empty())
	check("the dialog is gone", not is_instance_valid(dialog))


func test_the_check_offers_each_fix_and_makes_only_that_one():
	await set_plugin_enabled(true)
	for row in ROWS.values():
		ProjectSettings.set_setting(row[0], row[1])
	var settings := read_settings()
	var dialog := await open_check()
	check_equal("changed by looking", changed_since(settings), [])
	for title in ROWS:
		var setting: String = ROWS[title][0]
		var fix: Button = dialog.find_child(title, true, false)
		check(title + " is offered", not fix.disabled)
		settings = read_settings()
		fix.pressed.emit()
		var changed := changed_since(settings)
		# Godot itself lists the renderer among the project's features.
		changed.erase("application/config/features")
		check_equal("changed", changed, [setting])
		# Godot saves no value that is the default.
		var is_default = title == "Quest renderer"
		check_equal("saved", read_saved(setting), "missing" if is_default else ROWS[title][2])
		check(title + " then passes", fix.disabled)
	var buttons := dialog.find_children("*", "Button", true, false)
	check("a restart is offered", buttons.any(func(b): return b.visible and "Restart" in b.text))
	dialog.hide()


func test_the_check_accepts_other_values_that_suit_vr():
	await set_plugin_enabled(true)
	ProjectSettings.set_setting(TICKS, 72)
	ProjectSettings.set_setting(RENDERER, "gl_compatibility")
	var dialog := await open_check()
	for title in ["Physics tick rate", "Renderer"]:
		check(title + " passes", dialog.find_child(title, true, false).disabled)
	dialog.hide()


func test_a_warning_is_refreshed_when_another_node_mends_it():
	await set_plugin_enabled(true)
	var level := await open_empty_scene()
	place(&"PaddleBlade")
	check("the dock warns", await until(func(): return "no water" in dock_warnings()))
	var water = create(&"HeftWater")
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Add water", UndoRedo.MERGE_DISABLE, level)
	history.add_do_method(level, &"add_child", water)
	history.add_do_reference(water)
	history.add_undo_method(level, &"remove_child", water)
	history.commit_action()
	check("water clears it", await until(func(): return not "no water" in dock_warnings()))
	scene_history().undo()
	history.version_changed.emit()
	check("undo brings it back", await until(func(): return "no water" in dock_warnings()))


func test_an_instanced_ready_scene_shows_the_warnings_of_its_parts():
	await set_plugin_enabled(true)
	var level := await open_empty_scene()
	var cases := [
		["paddle_board", "Board: There is no water"],
		["paddle_board_arcade", "Paddle/OtherBlade: There is no water"],
		["door", "Hinge: It is scaled"],
		["drawer", "Slider: It is scaled"],
	]
	for case in cases:
		var packed: PackedScene = load("res://addons/heft/scenes/%s.tscn" % case[0])
		var instance: Node3D = packed.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
		if "scaled" in case[1]:
			instance.scale *= 2.0
		level.add_child(instance)
		instance.owner = level
		var is_shown := func(): return case[1] in dock_warnings().replace("\n", " ")
		check(case[0] + " warns", await until(is_shown))
		instance.scale = Vector3.ONE
		var water = place(&"HeftWater")
		EditorInterface.get_editor_undo_redo().version_changed.emit()
		check("the cure clears it", await until(func(): return not is_shown.call()))
		instance.free()
		water.free()


## The tooltips of the buttons in the editor's scene trees.
func dock_warnings() -> String:
	var text := ""
	for dock in editor_controls("SceneTreeDock"):
		for tree in dock.find_children("*", "Tree", true, false):
			var item: TreeItem = tree.get_root() if tree.is_visible_in_tree() else null
			while item != null:
				for button in item.get_button_count(0):
					text += item.get_button_tooltip_text(0, button)
				item = item.get_next_in_tree()
	return text


func find_menu_item() -> Array:
	for menu in editor_controls("PopupMenu"):
		for index in menu.item_count:
			if menu.get_item_text(index) == MENU_ITEM:
				return [menu, index]
	return []


func open_check() -> AcceptDialog:
	var item := find_menu_item()
	item[0].index_pressed.emit(item[1])
	await frames()
	return editor_controls("AcceptDialog").filter(func(d): return d.visible and "VR" in d.title)[0]


func read_settings() -> Dictionary:
	var values := {}
	for property in ProjectSettings.get_property_list():
		if ProjectSettings.has_setting(property.name):
			values[property.name] = var_to_str(ProjectSettings.get_setting(property.name))
	return values


func changed_since(before: Dictionary) -> Array:
	var now := read_settings()
	return now.merged(before).keys().filter(func(key): return now.get(key) != before.get(key))


func read_saved(setting: String):
	var file := ConfigFile.new()
	file.load("res://project.godot")
	var parts := setting.split("/", true, 1)
	return file.get_value(parts[0], parts[1], "missing")
