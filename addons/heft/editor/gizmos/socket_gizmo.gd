@tool
extends "gizmo.gd"
## A socket's reach and its way in, and its starting item as that will be seated.


func _init() -> void:
	super("HeftSocket", ["HeftSocket"], Color.DEEP_SKY_BLUE)


func draw(node: Node3D, sketch: Sketch) -> void:
	var socket := node as HeftSocket
	sketch.sphere(Vector3.ZERO, socket.radius)
	sketch.arrow(
		Vector3.ZERO,
		Vector3.FORWARD * (socket.slide_length if socket.slide_length else socket.radius)
	)


func list_handles(_node: Node3D) -> Array[Handle]:
	return [LengthHandle.new(&"radius", Vector3.RIGHT)]


## Each mesh of the starting item, with its seated pose in the socket's space.
func list_seated_parts(socket: HeftSocket) -> Dictionary[MeshInstance3D, Transform3D]:
	var parts: Dictionary[MeshInstance3D, Transform3D] = {}
	var item := socket.item
	if item == null or not item.is_inside_tree():
		return parts
	var plugs := item.find_children("*", "HeftPlug", false, false)
	var to_seat := (
		(item if plugs.is_empty() else plugs[0] as Node3D).global_transform.affine_inverse()
	)
	for part: MeshInstance3D in item.find_children("*", "MeshInstance3D", true, false):
		if part.mesh != null and part.is_visible_in_tree():
			parts[part] = to_seat * part.global_transform
	return parts


## The item's meshes are drawn here, so that the item itself is saved as it was placed.
func _redraw(gizmo: EditorNode3DGizmo) -> void:
	super(gizmo)
	var parts := list_seated_parts(gizmo.get_node_3d() as HeftSocket)
	for part: MeshInstance3D in parts:
		gizmo.add_mesh(part.mesh, part.material_override, parts[part])
