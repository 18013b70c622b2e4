@tool
extends EditorPlugin
## Adds the gizmos and the project check. The nodes themselves work without it.

const VrCheckDialog := preload("vr_check_dialog.gd")
const WarningRefresher := preload("warning_refresher.gd")

const MENU_ITEM := "Heft: Check Project for VR..."
## Loaded late, because they name classes that exist only if the library has loaded.
const GIZMOS: Array[String] = [
	"button",
	"hand",
	"grip",
	"hinge",
	"slider",
	"bot",
	"water",
	"blade",
	"glove",
	"pearl",
	"socket",
	"shaft"
]

var _gizmos: Array[EditorNode3DGizmoPlugin] = []
var _dialog: VrCheckDialog


func _enter_tree() -> void:
	add_tool_menu_item(MENU_ITEM, _show_vr_check)
	if not ClassDB.class_exists(&"HeftHand"):
		push_warning(
			(
				"Heft's library is not loaded, so its nodes are missing. Check that "
				+ "addons/heft/bin has a library for this platform, then restart the editor."
			)
		)
		return
	var folder: String = get_script().resource_path.get_base_dir()
	for gizmo_name: String in GIZMOS:
		var script: GDScript = load(folder.path_join("gizmos/%s_gizmo.gd" % gizmo_name))
		_gizmos.append(script.new())
		add_node_3d_gizmo_plugin(_gizmos.back())
	add_child(WarningRefresher.new())


func _exit_tree() -> void:
	remove_tool_menu_item(MENU_ITEM)
	for gizmo: EditorNode3DGizmoPlugin in _gizmos:
		remove_node_3d_gizmo_plugin(gizmo)
	_gizmos.clear()
	if is_instance_valid(_dialog):
		_dialog.queue_free()


func _show_vr_check() -> void:
	if not is_instance_valid(_dialog):
		_dialog = VrCheckDialog.new()
		EditorInterface.get_base_control().add_child(_dialog)
	_dialog.popup_centered()
