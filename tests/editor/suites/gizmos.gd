extends "res://editor/editor_suite.gd"

const Sketch := preload("res://addons/heft/editor/gizmos/sketch.gd")

## Turned and scaled, so that a handle which mixes up spaces is caught.
var pose := Transform3D(Basis.from_euler(Vector3(0.4, 0.9, -0.3)) * 1.5, Vector3(1, 2, 3))
var camera: Camera3D


func test_button_handles():
	var button = await select(&"TraceButton")
	await drag(button, "Size X", Vector3(0.15, 0, 0), "size", Vector2(0.3, 0.1))
	await drag(button, "Size Y", Vector3(0, 0, 0.1), "size", Vector2(0.1, 0.2))
	await drag(button, "Travel", Vector3(0.05, -0.07, 0.05), "travel", 0.07)
	await drag(button, "Travel", Vector3(0.05, 0.5, 0.05), "travel", 0.001)


func test_hand_and_pearl_handles():
	await drag(await select(&"HeftHand"), "Grab Radius", Vector3(0.25, 0, 0), "grab_radius", 0.25)
	await drag(await select(&"WhaliumPearl"), "Radius", Vector3(0.7, 0, 0), "radius", 0.7)


func test_hinge_handles_follow_the_door():
	var door = await select(&"VelocityHinge", {axis = Vector3(0, 2, 0)})
	var leaf := {shape = Shapes.box(Vector3(0.04, 2, 0.8)), position = Vector3(0, 1, -0.4)}
	place(&"CollisionShape3D", leaf, door)
	await drag(door, "Upper Limit", Vector3(-1, 1, 1), "upper_limit", deg_to_rad(135))
	await drag(door, "Lower Limit", Vector3(1, 1, -1), "lower_limit", deg_to_rad(-45))
	await drag(door, "Lower Limit", Vector3(-1, 1, 1), "lower_limit", door.upper_limit)
	door.upper_limit = deg_to_rad(400)
	await drag(door, "Upper Limit", Vector3(-1, 1, 0), "upper_limit", deg_to_rad(450))


func test_slider_handles():
	var drawer = await select(&"VelocitySlider")
	await drag(drawer, "Upper Limit", Vector3(-0.03, 0, 0.8), "upper_limit", 0.8)
	await drag(drawer, "Lower Limit", Vector3(0.03, 0, -0.2), "lower_limit", -0.2)
	await drag(drawer, "Lower Limit", Vector3(0.03, 0, 0.9), "lower_limit", drawer.upper_limit)


func test_blade_and_water_handles():
	var blade = await select(&"PaddleBlade")
	await drag(blade, "Size X", Vector3(0.25, 0, 0), "size", Vector2(0.5, 0.4))
	await drag(blade, "Size Y", Vector3(0, -0.3, 0), "size", Vector2(0.2, 0.6))
	await drag(blade, "Shaft Length", Vector3(0, 0.9, 0), "shaft_length", 0.9)
	var water = await select(&"HeftWater", {size = Vector2(1, 1)})
	await drag(water, "Size X", Vector3(1, 0, 0), "size", Vector2(2, 1))
	await drag(water, "Size Y", Vector3(0, 0, 1.5), "size", Vector2(1, 3))


func test_glove_handles():
	var start := {field_size = Vector3(2, 2, 2), grab_offset = Vector3(0, 0, -1)}
	var glove = await select(&"WhaliumGlove", start)
	await drag(glove, "Field Size X", Vector3(0.5, 0, -1), "field_size", Vector3(1, 2, 2))
	await drag(glove, "Field Size Y", Vector3(0, 1.5, -1), "field_size", Vector3(2, 3, 2))
	await drag(glove, "Field Size Z", Vector3(0, 0, -4), "field_size", Vector3(2, 2, 4))
	await drag(glove, "Grab Offset X", Vector3(-0.35, 0, -1), "grab_offset", Vector3(-0.5, 0, -1))
	await drag(glove, "Grab Offset Y", Vector3(0, 0.65, -1), "grab_offset", Vector3(0, 0.5, -1))
	await drag(glove, "Grab Offset Z", Vector3(0, 0, -1.35), "grab_offset", Vector3(0, 0, -1.5))


func test_socket_shaft_and_tip_handles():
	await drag(await select(&"HeftSocket"), "Radius", Vector3(0.3, 0, 0), "radius", 0.3)
	await drag(await select(&"HeftGrabLine"), "Length", Vector3(0, 0, 0.8), "length", 1.6)
	await drag(await select(&"HeftTip"), "Max Depth", Vector3(0, 0, 0.4), "max_depth", 0.4)


func test_a_socket_shows_its_item_seated_and_leaves_it_where_it_is():
	var socket = await select(&"HeftSocket")
	var item = place(&"VelocityGrabbable", {position = Vector3(5, 0, 0)}, socket.get_parent())
	place(&"HeftPlug", {position = Vector3(0, 0, 0.2)}, item)
	var part = place(&"MeshInstance3D", {mesh = BoxMesh.new(), position = Vector3.UP}, item)
	socket.item = item
	await frames(5)
	var parts = gizmo_of(socket).get_plugin().list_seated_parts(socket)
	check_near("the mesh", parts[part].origin, Vector3(0, 1, -0.2), 1e-4)
	check_equal("the item", item.position, Vector3(5, 0, 0))


func test_an_authored_pose_is_previewed_and_the_preview_is_not_saved():
	var point = await select(&"HeftGrabPoint")
	var hand_pose = place(&"HeftHandPose", {index = Vector3.ZERO}, point)
	var skeleton: Skeleton3D = hand_pose.get_node("Preview")
	var tips := []
	var tip := skeleton.find_bone("RightIndexTip")
	skeleton.skeleton_updated.connect(
		func(): tips.append(skeleton.get_bone_global_pose(tip).origin)
	)
	await frames(5)
	var straight: Vector3 = tips.back()
	hand_pose.index = Vector3.ONE
	await frames(5)
	check_at_least("m that the fingertip moves", straight.distance_to(tips.back()), 0.05)
	var scene := PackedScene.new()
	scene.pack(EditorInterface.get_edited_scene_root())
	check_equal("nodes saved", scene.get_state().get_node_count(), 3)


func test_a_cancelled_drag_leaves_no_trace():
	var hand = await select(&"HeftHand", {grab_radius = 0.1})
	var gizmo := gizmo_of(hand)
	gizmo.get_plugin()._set_handle(gizmo, 0, false, camera, Vector2(10, 10))
	check("it moved", hand.grab_radius != 0.1)
	gizmo.get_plugin()._commit_handle(gizmo, 0, false, 0.1, true)
	check_equal("radius", hand.grab_radius, 0.1)
	check_equal("undo steps", scene_history().get_history_count(), 0)


func test_the_blade_shows_each_sample_point():
	var blade = await select(&"PaddleBlade", {sample_count = 9})
	var lines := sketch_of(blade).lines
	var is_marked := func(point):
		return Array(lines).any(func(end): return end.distance_to(point) < 0.01)
	check_equal("marked", Array(blade.get_sample_points()).filter(is_marked).size(), 9)


func test_the_water_s_arrow_points_along_the_global_current():
	var current := Vector3(2, 0, -1)
	var water = await select(&"HeftWater", {current = current})
	var shaft := sketch_of(water).lines.slice(0, 2)
	check_near("arrow", water.global_basis * (shaft[1] - shaft[0]), current, 1e-4)


func test_a_grab_point_shows_which_hand_it_takes():
	var point = await select(&"HeftGrabPoint")
	var drawings := {}
	for hand in 3:
		point.hand = hand
		drawings[sketch_of(point).lines] = true
	check_equal("different drawings", drawings.size(), 3)


func test_every_gizmo_draws_finite_lines_at_odd_settings():
	var cases := [
		[&"VelocityHinge", {use_limits = false, axis = Vector3(1, 1, 1), detent_spacing = 0.5}],
		[&"VelocityHinge", {lower_limit = 9e4, upper_limit = -9e4, detent_spacing = 1e-9}],
		[&"VelocitySlider", {use_limits = false, axis = Vector3.UP}],
		[&"VelocitySlider", {upper_limit = 0.0, detent_spacing = 0.1}],
		[&"HeftWater", {current = Vector3.DOWN}],
		[&"PaddleBlade", {shaft_length = 0.0, sample_count = 1}],
		[&"SpringSword", {}],
		[&"SwordBot", {}],
	]
	for case in cases:
		var lines := Array(sketch_of(await select(case[0], case[1])).lines)
		check(case[0], not lines.is_empty() and lines.all(func(end): return end.is_finite()))


func select(type: StringName, properties := {}) -> Node3D:
	if camera == null:
		await set_plugin_enabled(true)
		await open_empty_scene()
		var viewport = add(&"SubViewport", {size = Vector2i(1000, 1000), own_world_3d = true})
		camera = add(&"Camera3D", {}, viewport)
		camera.look_at_from_position(pose * Vector3(3, 4, 5), pose.origin)
	var node: Node3D = place(type, properties.merged({transform = pose}))
	EditorInterface.edit_node(node)
	await frames()
	return node


func gizmo_of(node: Node3D) -> EditorNode3DGizmo:
	return node.get_gizmos().filter(func(gizmo): return gizmo.get_plugin().get_script() != null)[0]


func sketch_of(node: Node3D) -> Sketch:
	var sketch := Sketch.new()
	gizmo_of(node).get_plugin().draw(node, sketch)
	return sketch


## Makes the calls that the viewport makes for a drag to `target`, then undoes and redoes it.
## It leaves the node as it was.
func drag(node: Node3D, label: String, target: Vector3, property: String, wanted) -> void:
	var gizmo := gizmo_of(node)
	var plugin = gizmo.get_plugin()
	var handles: Array = plugin.list_handles(node)
	var id := handles.find_custom(func(handle): return handle.label == label)
	var before = plugin._get_handle_value(gizmo, id, false)
	var drawn_at: Vector3 = handles[id].get_position(node)
	plugin._set_handle(gizmo, id, false, camera, camera.unproject_position(pose * drawn_at))
	var jump = node.get(property) - before
	plugin._set_handle(gizmo, id, false, camera, camera.unproject_position(pose * target))
	plugin._commit_handle(gizmo, id, false, before, false)
	check_near(label, node.get(property), wanted, 1e-4)
	var dragged = node.get(property)
	scene_history().undo()
	var is_undone: bool = node.get(property) == before
	scene_history().redo()
	var is_redone: bool = node.get(property) == dragged
	var starts_still: bool = (absf(jump) if jump is float else jump.length()) < 1e-4
	check("no jump, undone and redone", starts_still and is_undone and is_redone)
	scene_history().undo()
	await frames(1)
