extends Node3D
## What every station has: a place to stand, a readout, and a way to put its things back.

@export var player: HeftRig

var _homes: Dictionary[RigidBody3D, Transform3D] = {}


func _ready() -> void:
	for body: RigidBody3D in find_children("*", "RigidBody3D"):
		if body.is_in_group(&"loose"):
			_homes[body] = body.global_transform


## Brings the player here.
func welcome() -> void:
	player.teleport(($Stand as Marker3D).global_transform)


## Puts back every loose thing that is not in a hand.
func reset() -> void:
	for body in _homes:
		if not (body.has_method(&"is_held") and body.call(&"is_held")):
			body.global_transform = _homes[body]
			body.linear_velocity = Vector3.ZERO
			body.angular_velocity = Vector3.ZERO
			body.sleeping = false


func report(text: String) -> void:
	($Sign/Readout as Label3D).text = text


## Called as the player walks in and out, for a station that lends them something.
func _equip(_is_here: bool) -> void:
	pass


func _on_zone_crossed(body: Node3D, is_inside: bool) -> void:
	if player.is_inside_tree() and body == player.locomotion:
		_equip(is_inside)
