extends MeshInstance3D
## Shows the field of the WhaliumGlove or WhaliumPearl that is its parent, coloured by what it does.

@export var idle_color := Color(0.75, 0.65, 1.0, 0.3)
@export var push_color := Color(1.0, 0.5, 0.15, 0.9)
@export var pull_color := Color(0.2, 0.9, 1.0, 0.9)

@onready var _source: Node3D = get_parent()
@onready var _material: ShaderMaterial = material_override


func _process(_delta: float) -> void:
	var flow := float(_source.call(&"is_pushing")) - float(_source.call(&"is_pulling"))
	var color := idle_color if flow == 0.0 else (push_color if flow > 0.0 else pull_color)
	_material.set_shader_parameter(&"color", color)
	_material.set_shader_parameter(&"flow", flow)
	if _source is WhaliumGlove:
		var glove := _source as WhaliumGlove
		visible = glove.enabled
		scale = glove.field_size
		position.z = -glove.field_size.z / 2.0
	else:
		var pearl := _source as WhaliumPearl
		visible = pearl.is_suspended() or flow != 0.0
		scale = Vector3.ONE * 2.0 * pearl.radius
