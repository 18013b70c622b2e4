extends Node3D
## Gives a SwordBot, which has no looks of its own, a body, an arm and an energy bar.

const EnergyBar := preload("res://parts/energy_bar.gd")

@export_enum("Dummy", "Defensive", "Aggressive") var style := 0
@export var random_seed := 0
@export var color := Color.STEEL_BLUE
@export var title := ""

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
	var grip := sword.global_position if sword.is_held() else to_global(Vector3(0.3, 0.9, -0.1))
	_fist.global_position = grip
	var reach := to_local(grip) - _arm.position
	if not reach.is_zero_approx():
		var direction := Basis(Quaternion(Vector3.UP, reach.normalized()))
		_arm.basis = direction * Basis.from_scale(Vector3(1.0, reach.length(), 1.0))
