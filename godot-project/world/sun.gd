extends DirectionalLight3D
## The Compatibility renderer adds a light with shadows after the conversion to sRGB, which makes
## it far brighter. This dims it to look the same as on the other renderers.

const COMPATIBILITY_SHARE := 0.25


func _ready() -> void:
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		light_energy *= COMPATIBILITY_SHARE
