extends Node3D
## Shows the energy left in a HeftEndurance.

@export var endurance: HeftEndurance

@onready var _fill: Node3D = $Fill
@onready var _material: StandardMaterial3D = ($Fill/Mesh as MeshInstance3D).material_override


func _process(_delta: float) -> void:
	if endurance != null:
		_fill.scale.x = maxf(endurance.energy, 0.01)
		_material.albedo_color = Color.from_hsv(0.36 * endurance.energy, 0.8, 0.95)
