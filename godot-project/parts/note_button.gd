extends TraceButton
## A button that lights up and sounds a note.

@export var color := Color.TOMATO
@export var caption := ""
@export_range(-24, 24) var semitones := 0

var _material := StandardMaterial3D.new()

@onready var _note: AudioStreamPlayer3D = $Note


func _ready() -> void:
	_material.albedo_color = color
	_material.roughness = 0.4
	_material.emission_enabled = true
	($Cap/Mesh as MeshInstance3D).material_override = _material
	($Cap/Caption as Label3D).text = caption
	_note.pitch_scale = pow(2.0, semitones / 12.0)
	pressed.connect(_note.play)
	pressed.connect(_light, CONNECT_DEFERRED)
	released.connect(_light, CONNECT_DEFERRED)


func _light() -> void:
	_material.emission = color if is_pressed() or toggled_on else Color.BLACK
