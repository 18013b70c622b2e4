extends MeshInstance3D
## Blacks out both eyes' view while the head is at a wall or past it. It also draws the vignette.

const SHADER := preload("view_fade.gdshader")

## How much of the view's edge is hidden, from 0 to 1.
var vignette := 0.0

var _body: HeftPlayerBody
var _material := ShaderMaterial.new()


func _init(body: HeftPlayerBody = null) -> void:
	_body = body
	name = "ViewFade"
	mesh = QuadMesh.new()
	_material.shader = SHADER
	_material.render_priority = Material.RENDER_PRIORITY_MAX
	material_override = _material
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	# The shader puts it over the whole view, wherever the node is.
	extra_cull_margin = 1000.0
	ignore_occlusion_culling = true
	visible = false


func _enter_tree() -> void:
	RenderingServer.frame_pre_draw.connect(refresh)


func _exit_tree() -> void:
	RenderingServer.frame_pre_draw.disconnect(refresh)


## Runs after every `_process`, when the head is where it will be drawn from.
func refresh() -> void:
	var fade := _body.get_view_fade() if is_instance_valid(_body) else 0.0
	visible = fade > 0.0 or vignette > 0.0
	if visible:
		_material.set_shader_parameter(&"fade", fade)
		_material.set_shader_parameter(&"vignette", vignette)
