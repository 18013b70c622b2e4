extends "res://support/suite.gd"
## Runs each GDScript block of the manual as a game would. xtask copies the pages here.
## An error or a warning from any of them fails the test.

const PAGES := "res://manual/pages"
const SCENES := "res://addons/heft/scenes/%s.tscn"


func test_every_snippet_runs():
	var block := RegEx.create_from_string("(?ms)^( *)```gdscript\\n(.*?)^ *```")
	var count := 0
	for page in DirAccess.get_files_at(PAGES):
		if page.get_extension() != "md":
			continue
		var text := FileAccess.get_file_as_string(PAGES.path_join(page))
		for found in block.search_all(text):
			count += 1
			var title := "%s:%d" % [page, text.count("\n", 0, found.get_start(2)) + 1]
			await run_snippet(title, found.get_string(2).dedent())
	check_at_least("snippets", count, 1)


func run_snippet(title: String, source: String) -> void:
	# A file, so that Godot's messages name the page and the line.
	var path := "user://%s.gd" % title.validate_filename()
	FileAccess.open(path, FileAccess.WRITE).store_string(source)
	var script: GDScript = load(path)
	if not check(title, script != null and script.can_instantiate()):
		return
	var node: Node = script.new()
	if node.has_method(&"start") and "is_finished" in node:
		await run_as_suite(node)
		return
	var level: Node3D = add(&"Node3D")
	add_body(&"StaticBody3D", Shapes.box(Vector3(100, 1, 100)), at(0, -2, 0), {}, level)
	furnish(node, source, level)
	level.add_child(node)
	await seconds(1.0)
	level.queue_free()
	await frames(2)


func run_as_suite(suite: Node) -> void:
	for method in suite.get_script().get_script_method_list():
		if method.name.begins_with("test_"):
			_headset.remove_hands()
			add_child(suite)
			await suite.start(method.name, _headset, rng.seed)
			suite.stop()
			return


## Supplies what a reader would set up in the editor: exported nodes, and typed `$Child` nodes.
## A child that has the name of a ready scene is that scene.
func furnish(node: Node, source: String, level: Node) -> void:
	give_shape(node)
	for property in node.get_script().get_script_property_list():
		if property.hint == PROPERTY_HINT_NODE_TYPE:
			var is_rig: bool = property.hint_string == "HeftRig"
			var made: Node = (
				load(SCENES % "player").instantiate() if is_rig else create(property.hint_string)
			)
			level.add_child(give_shape(made))
			node.set(property.name, made)
	var child := RegEx.create_from_string(":\\s*(\\w+)\\s*=\\s*\\$(\\w+)")
	for found in child.search_all(source):
		var title := found.get_string(2)
		var path := SCENES % title.to_snake_case()
		var is_ready_scene := ResourceLoader.exists(path)
		var made: Node = (
			load(path).instantiate() if is_ready_scene else give_shape(create(found.get_string(1)))
		)
		made.name = title
		node.add_child(made)


func give_shape(node: Node) -> Node:
	if node is CollisionObject3D:
		add_shape(node, Shapes.cube(0.1))
	return node
