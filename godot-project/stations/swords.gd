extends "res://stations/station.gd"
## Weapons to take up, three bots to try them on, and two that duel.

const EnergyBar := preload("res://parts/energy_bar.gd")
const PART_NAMES: Array[String] = ["Edge", "Flat", "Point"]


func _ready() -> void:
	super()
	($Sign/EnergyBar as EnergyBar).endurance = player.endurance
	for weapon: SpringSword in $Weapons.get_children():
		weapon.struck.connect(_on_struck.bind(weapon))
		weapon.clashed.connect(_on_clashed)


func _equip(is_here: bool) -> void:
	(player.get_node(^"Left/EnergyBar") as Node3D).visible = is_here


func _on_struck(_body: Object, _point: Vector3, speed: float, weapon: SpringSword) -> void:
	var part := PART_NAMES[weapon.get_hit_part()]
	report("%s hit: %.1f m/s, %.1f N·s" % [part, speed, weapon.get_hit_impulse()])


func _on_clashed(_other: Object, _point: Vector3, speed: float) -> void:
	report("Clash at %.1f m/s" % speed)
