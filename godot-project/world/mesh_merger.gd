extends RefCounted
## Joins plainly painted sibling meshes into one with vertex colours, which is one draw call.
## The scenes keep their separate primitives, which are easy to edit.

## The group for a mesh that a script moves, hides or paints later on.
const KEPT_APART := &"kept_apart"
const ROUGHNESS := 0.65

var _paint := StandardMaterial3D.new()


func _init() -> void:
	_paint.vertex_color_use_as_albedo = true
	_paint.vertex_color_is_srgb = true
	_paint.roughness = ROUGHNESS


func merge_under(parent: Node) -> void:
	var batches: Dictionary[Array, Array] = {}
	for child in parent.get_children():
		var part := child as MeshInstance3D
		if part != null and _is_plain(part):
			batches.get_or_add([part.cast_shadow, part.visibility_range_end], []).append(part)
		else:
			merge_under(child)
	for parts: Array in batches.values():
		if parts.size() > 1:
			_merge(parts)


func _is_plain(part: MeshInstance3D) -> bool:
	var paint := part.get_active_material(0) as StandardMaterial3D
	return (
		part.mesh is PrimitiveMesh
		and part.visible
		and part.material_override == null
		and part.get_child_count() == 0
		and not part.is_in_group(KEPT_APART)
		and paint != null
		and paint.shading_mode == BaseMaterial3D.SHADING_MODE_PER_PIXEL
		and paint.transparency == BaseMaterial3D.TRANSPARENCY_DISABLED
		and not paint.emission_enabled
		and paint.metallic == 0.0
		and is_equal_approx(paint.roughness, ROUGHNESS)
	)


## The first part takes the whole mesh, and the others go.
func _merge(parts: Array) -> void:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for part: MeshInstance3D in parts:
		var arrays := (part.mesh as PrimitiveMesh).get_mesh_arrays()
		var points: PackedVector3Array = part.transform * arrays[Mesh.ARRAY_VERTEX]
		var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL]
		var turn_normal := part.basis.inverse().transposed()
		surface.set_color((part.get_active_material(0) as StandardMaterial3D).albedo_color)
		for index: int in arrays[Mesh.ARRAY_INDEX]:
			surface.set_normal((turn_normal * normals[index]).normalized())
			surface.add_vertex(points[index])
	surface.index()
	surface.set_material(_paint)
	var whole: MeshInstance3D = parts.pop_front()
	whole.transform = Transform3D()
	whole.mesh = surface.commit()
	for part: MeshInstance3D in parts:
		part.free()
