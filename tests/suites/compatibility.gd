extends "res://support/suite.gd"
## Games save Heft's names and rely on its defaults.
## docs/development.md says how to extend the fixtures.

const Api := preload("res://fixtures/api.gd")
const SAVED_BY_0_1 := "res://fixtures/saved_by_0_1.tscn"


func test_the_released_api_is_unchanged():
	var released := flatten(JSON.parse_string(FileAccess.get_file_as_string(Api.LIST)))
	var current := flatten(Api.describe_all())
	var broken := []
	for member in released:
		if current.get(member) != released[member]:
			broken.append("%s was %s, is %s" % [member, released[member], current.get(member)])
	check_at_least("members", released.size(), 1)
	check_equal("changed", broken, [])
	check_equal("not listed", current.keys().filter(func(key): return key not in released), [])


func test_a_saved_scene_gives_back_every_property():
	var saved := check_nothing_is_lost(Api.EVERY_PROPERTY)
	var all := []
	for type in Api.classes():
		all += Api.saved_properties_of(type).map(func(p): return "%s.%s" % [type, p.name])
	check_equal("not in the scene", all.filter(func(property): return property not in saved), [])


func test_that_scene_runs_when_enabled():
	var scene: Node = load(Api.EVERY_PROPERTY).instantiate()
	add_child(scene)
	await ticks(2)
	for type in Api.classes():
		scene.get_node(type).enabled = true
	await seconds(0.5)
	var placed := scene.find_children("*", "Node3D")
	check("every pose is finite", placed.all(func(node): return node.global_transform.is_finite()))


func test_a_scene_saved_by_the_first_release_opens_whole_and_plays():
	check_nothing_is_lost(SAVED_BY_0_1)
	add_floor()
	right.place(at(0.3, 1.2, -0.3))
	var level: Node = load(SAVED_BY_0_1).instantiate()
	add_child(level)
	await seconds(0.3)
	right.grip = 1.0
	await seconds(0.1)
	left.inputs.primary = Vector2(0, 1)
	await seconds(1.0)
	check_near("m walked with the cube", -level.get_node("Grabbable").position.z - 0.3, 1.5, 0.1)


## Returns each saved property, as `Class.name`.
func check_nothing_is_lost(path: String) -> Array:
	var packed: PackedScene = load(path)
	var scene := packed.instantiate()
	var state := packed.get_state()
	var saved := []
	var lost := []
	for index in state.get_node_count():
		var node := scene.get_node(state.get_node_path(index))
		for slot in state.get_node_property_count(index):
			var property := state.get_node_property_name(index, slot)
			var value = state.get_node_property_value(index, slot)
			saved.append("%s.%s" % [node.get_class(), property])
			if value is NodePath:
				value = node.get_node(value)
			if not Api.is_same_value(node.get(property), value):
				lost.append(saved.back())
	scene.free()
	check_at_least("properties", saved.size(), 1)
	check_equal("lost", lost, [])
	return saved


func flatten(tree: Dictionary, prefix := "") -> Dictionary:
	var lines := {}
	for key in tree:
		if tree[key] is Dictionary:
			lines.merge(flatten(tree[key], "%s%s." % [prefix, key]))
		else:
			lines[prefix + key] = tree[key]
	return lines
