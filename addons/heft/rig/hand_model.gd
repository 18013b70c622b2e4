extends Node3D
## A hand whose fingers close with the grip, and whose index finger also follows the trigger.

const OPEN := 0.2
const CLOSED := 1.35
## Radians a second.
const CURL_SPEED := 14.0

@export var controller: XRController3D

@onready var _index: Node3D = $Fingers/Index
@onready var _fingers: Array[Node] = $Fingers.get_children()


func _process(delta: float) -> void:
	if controller == null:
		return
	var grip := controller.get_float(&"grip")
	for finger: Node3D in _fingers:
		var squeeze := maxf(grip, controller.get_float(&"trigger")) if finger == _index else grip
		var curl := move_toward(
			finger.rotation.z, -lerpf(OPEN, CLOSED, squeeze), CURL_SPEED * delta
		)
		var tip: Node3D = finger.get_node(^"Tip")
		finger.rotation.z = curl
		tip.rotation.z = curl
