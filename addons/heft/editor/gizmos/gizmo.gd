@tool
extends EditorNode3DGizmoPlugin
## What Heft's gizmos share: materials, dragging and undo. Each says what to draw and drag.

const Handle := preload("handle.gd")
const LengthHandle := preload("length_handle.gd")
const Sketch := preload("sketch.gd")

var _title: String
var _classes: Array[String]


func _init(title: String, classes: Array[String], color: Color) -> void:
	_title = title
	_classes = classes
	create_material("lines", color, false, true)
	create_material("faint", Color(color, 0.4))
	# Not on top, which would make it opaque.
	create_material("fill", Color(color, 0.15))
	create_handle_material("handles")


func draw(_node: Node3D, _sketch: Sketch) -> void:
	pass


func list_handles(_node: Node3D) -> Array[Handle]:
	return []


func _get_gizmo_name() -> String:
	return _title


func _has_gizmo(node: Node3D) -> bool:
	return node.get_class() in _classes


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node := gizmo.get_node_3d()
	var sketch := Sketch.new()
	draw(node, sketch)
	if not sketch.lines.is_empty():
		gizmo.add_lines(sketch.lines, get_material("lines", gizmo))
		gizmo.add_collision_segments(sketch.lines)
	if not sketch.faint_lines.is_empty():
		gizmo.add_lines(sketch.faint_lines, get_material("faint", gizmo))
	if not sketch.triangles.is_empty():
		gizmo.add_mesh(sketch.build_fill(), get_material("fill", gizmo))
	var points := PackedVector3Array()
	for handle: Handle in list_handles(node):
		points.append(handle.get_position(node))
	if not points.is_empty():
		gizmo.add_handles(points, get_material("handles", gizmo), [])


func _get_handle_name(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> String:
	return list_handles(gizmo.get_node_3d())[id].label


func _get_handle_value(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> Variant:
	var node := gizmo.get_node_3d()
	return node.get(list_handles(node)[id].property)


func _set_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, camera: Camera3D, point: Vector2
) -> void:
	var node := gizmo.get_node_3d()
	var handle := list_handles(node)[id]
	var to_local := node.global_transform.affine_inverse()
	var from := to_local * camera.project_ray_origin(point)
	var direction := (to_local.basis * camera.project_ray_normal(point)).normalized()
	node.set(handle.property, handle.value_at(node, from, direction))


func _commit_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, restore: Variant, cancel: bool
) -> void:
	var node := gizmo.get_node_3d()
	var handle := list_handles(node)[id]
	var value: Variant = node.get(handle.property)
	if cancel or value == restore:
		node.set(handle.property, restore)
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Change " + handle.label, UndoRedo.MERGE_DISABLE, node)
	history.add_do_property(node, handle.property, value)
	history.add_undo_property(node, handle.property, restore)
	history.commit_action()
