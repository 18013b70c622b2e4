extends "res://stations/station.gd"
## Things to throw, push, hit and lift. None of them needs a script; this one only reports.


func _ready() -> void:
	super()
	for thing: VelocityGrabbable in find_children("*", "VelocityGrabbable"):
		thing.grabbed.connect(_on_grabbed.bind(thing).unbind(1))
		thing.struck.connect(_on_struck.bind(thing))


func _on_grabbed(thing: VelocityGrabbable) -> void:
	report("%s: %s kg" % [thing.name.capitalize(), String.num(thing.mass, 2)])


func _on_struck(_body: Object, _point: Vector3, speed: float, thing: VelocityGrabbable) -> void:
	report("%s struck at %.1f m/s" % [thing.name.capitalize(), speed])
