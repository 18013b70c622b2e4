extends "res://editor/editor_suite.gd"

const NO_HELP := "There is currently no description"
## Numbers with no unit: shares, factors, counts, and drains whose help gives their terms.
const UNITLESS := "threshold|haptic|scale|ratio|energy|capacity|multiplier|min_strength|drain|sway"


func test_every_member_has_help():
	for type in Api.classes():
		var page := await help_page(type)
		var api := Api.describe(type)
		var members: Array = api.values().reduce(func(all, kind): return all + kind.keys(), [])
		var missing := members.filter(func(member): return member not in page)
		var lines := page.split("\n", false)
		for index in lines.size():
			if NO_HELP in lines[index]:
				missing.append(lines[index - 1])
		check_equal("%s, of %d members" % [type, members.size()], missing, [])


func test_a_member_with_no_help_would_be_noticed():
	var file := FileAccess.open("res://undocumented.gd", FileAccess.WRITE)
	file.store_string("class_name Undocumented\nextends Node\n## Text.\n\n@export var bare := 1\n")
	file.close()
	EditorInterface.get_resource_filesystem().update_file("res://undocumented.gd")
	EditorInterface.get_script_editor().update_docs_from_script(load("res://undocumented.gd"))
	check("it shows", NO_HELP in await help_page("Undocumented"))


func test_every_class_has_an_icon_of_its_own():
	var extension := ConfigFile.new()
	extension.load("res://addons/heft/heft.gdextension")
	await open_empty_scene()
	var drawings := {}
	for type in Api.classes():
		place(type)
		var path := "res://addons/heft".path_join(extension.get_value("icons", type, ""))
		drawings[FileAccess.get_file_as_string(path)] = true
		check(type, await until(func(): return dock_icon(type) == path))
	check_equal("different drawings", drawings.size(), Api.classes().size())


func test_every_number_has_a_range_and_a_unit():
	var unitless := RegEx.create_from_string(UNITLESS)
	var bare := []
	var count := 0
	for type in Api.classes():
		for property in ClassDB.class_get_property_list(type, true):
			if property.type == TYPE_FLOAT and property.usage & PROPERTY_USAGE_EDITOR:
				count += 1
				var hint: String = property.hint_string
				var has_unit := "suffix" in hint or "degrees" in hint
				var needs_unit := unitless.search(property.name) == null
				if property.hint != PROPERTY_HINT_RANGE or (needs_unit and not has_unit):
					bare.append("%s.%s" % [type, property.name])
	check_at_least("numbers", count, 1)
	check_equal("without", bare, [])


func help_page(type: String) -> String:
	EditorInterface.get_script_editor().goto_help("class_name:" + type)
	await frames()
	for help in editor_controls("EditorHelp"):
		if help.name == type:
			return help.find_children("*", "RichTextLabel", false, false)[0].get_parsed_text()
	return ""


func dock_icon(node_name: String) -> String:
	for tree in editor_controls("SceneTreeDock")[0].find_children("*", "Tree", true, false):
		if tree.is_visible_in_tree() and tree.get_root() != null:
			for item in tree.get_root().get_children():
				if item.get_text(0) == node_name:
					return item.get_icon(0).resource_path
	return ""
