extends Node3D
## Gives a SwordBot, which has no looks of its own, a body, an arm and an energy bar.

const EnergyBar := preload("res://parts/energy_bar.gd")

@export_enum("Dummy", "Defensive", "Aggressive") var style := 0
@export var random_seed := 0
@export var color := Color.STEEL_BLUE
@export var title := ""
## It stands frozen while the camera is further away, which saves the cost of its sword.
@export_range(1.0, 50.0, 0.5, "suffix:m") var waking_distance := 6.0

@onready var bot: SwordBot = $Bot
@onready var sword: SpringSword = $Sword
@onready var body: StaticBody3D = $Body
@onready var _arm: Node3D = $Arm
@onready var _fist: Node3D = $Fist


func _enter_tree() -> void:
	($Bot as SwordBot).style = style
	($Bot as SwordBot).random_seed = random_seed


func _ready() -> void:
	sword.add_collision_exception_with(body)
	($Title as Label3D).text = title
	($EnergyBar as EnergyBar).endurance = bot.get_endurance()
	var paint := StandardMaterial3D.new()
	paint.albedo_color = color
	paint.roughness = 0.45
	for part: MeshInstance3D in [$Body/Torso, $Body/Crest, $Fist]:
		part.material_override = paint


func _process(_delta: float) -> void:
	var distance := get_viewport().get_camera_3d().global_position.distance_to(global_position)
	var mode := PROCESS_MODE_INHERIT if distance < waking_distance else PROCESS_MODE_DISABLED
	sword.process_mode = mode
	bot.process_mode = mode
	var grip := sword.global_position
	_fist.global_position = grip
	var reach := to_local(grip) - _arm.position
	if not reach.is_zero_approx():
		var direction := Basis(Quaternion(Vector3.UP, reach.normalized()))
		_arm.basis = direction * Basis.from_scale(Vector3(1.0, reach.length(), 1.0))
