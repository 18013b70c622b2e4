extends Node3D
## The dungeon's rules: the key opens the chest, the chest unbolts the door, and weapons hurt.

const Enemy := preload("enemy.gd")
const Hurtbox := preload("hurtbox.gd")
const Latch := preload("res://addons/heft/scenes/latch.gd")

## In m/s. A slower touch is no blow.
const LEAST_SPEED := 2.0

var player: HeftRig:
	set(value):
		player = value
		($Enemy as Enemy).player = value


func _ready() -> void:
	for striker: HeftStriker in find_children("*", "HeftStriker"):
		striker.area_struck.connect(_on_area_struck)


## Moves the sword and the shield from their rack to the player's belt.
func arm_player() -> void:
	for place: String in ["LeftHip", "Back"]:
		var rack: HeftSocket = get_node("Rack/" + place)
		if rack.item != null:
			(player.get_node("Belt/" + place) as HeftSocket).insert(rack.item)


func _on_lock_turned(is_open: bool) -> void:
	($Chest/Lid as VelocityHinge).locked = not is_open


func _on_chest_placed() -> void:
	($Door/Hinge/Lever as Latch).is_bolted = false
	($DoorSign as Label3D).text = "The door is unbolted.\nPress its lever and pull."


func _on_area_struck(area: Area3D, _point: Vector3, speed: float) -> void:
	if speed > LEAST_SPEED:
		_on_hit(area)


func _on_hit(target: Node3D) -> void:
	if target is Hurtbox:
		($Enemy as Enemy).hurt((target as Hurtbox).damage)
