extends "res://stations/station.gd"
## A door, a hatch, a drawer, a lever and a wheel: one node each. The wheel hoists a flag.

const FLAG_METRES_PER_TURN := 0.8
const FLAG_LOWEST := 0.7
const FLAG_HIGHEST := 2.3


func _ready() -> void:
	super()
	for hinge: VelocityHinge in find_children("*", "VelocityHinge"):
		hinge.value_changed.connect(_on_turned.bind(hinge.get_parent().name))


func _on_turned(angle: float, title: String) -> void:
	report("%s: %d°" % [title, absi(roundi(rad_to_deg(angle)))])


func _on_drawer_moved(distance: float) -> void:
	report("Drawer: %d cm" % roundi(100.0 * distance))


func _on_wheel_turned(angle: float) -> void:
	var hoisted := absf(angle) / TAU * FLAG_METRES_PER_TURN
	($Flagpole/Flag as Node3D).position.y = minf(FLAG_LOWEST + hoisted, FLAG_HIGHEST)
