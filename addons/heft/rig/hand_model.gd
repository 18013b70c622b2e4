extends Node3D
## A hand whose fingers close with the grip, and whose index finger also follows the trigger. It
## stays on whatever its controller's HeftHand holds.

const OPEN := 0.2
const CLOSED := 1.35
## Radians a second.
const CURL_SPEED := 14.0

@export var controller: XRController3D

## What it has added to its own transform, in its parent's space.
var _grip_shift := Transform3D()

@onready var _index: Node3D = $Fingers/Index
@onready var _fingers: Array[Node] = $Fingers.get_children()


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		for sibling in get_parent().get_children():
			if sibling is HeftHand:
				(sibling as HeftHand).drawn.connect(_stay_on_grip.bind(sibling))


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


func _stay_on_grip(hand: HeftHand) -> void:
	var shift := Transform3D()
	if hand.get_held_node() != null or _grip_shift.origin.length() > 0.001:
		var parent := get_parent_node_3d().get_global_transform_interpolated()
		shift = (
			parent.affine_inverse() * hand.get_drawn_transform() * hand.transform.affine_inverse()
		)
	if shift.is_finite() and shift != _grip_shift:
		# Heft puts this back in a copy or a saved game.
		if not has_meta(&"_heft_own_transform"):
			set_meta(&"_heft_own_transform", transform)
		var rest: Transform3D = get_meta(&"_heft_own_transform")
		transform = shift * rest
		_grip_shift = shift
		if shift == Transform3D():
			remove_meta(&"_heft_own_transform")
