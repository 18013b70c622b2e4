extends "res://support/suite.gd"
## A button, and things to press it with.

const TRAVEL := 0.02
const TIP := 0.006

var button
var presses: Array
var releases: Array


func add_button(pose := at(0, 1, 0), properties := {}, parent: Node = self) -> void:
	button = add(&"TraceButton", properties.merged({transform = pose}), parent)
	presses = watch(button.pressed)
	releases = watch(button.released)


## A fingertip on the hand, at `start` in the button's space.
func add_finger(hand: Hand, start := Vector3(0, 0.1, 0), type := &"Area3D"):
	hand.place(Transform3D(Basis(), in_rig(start)))
	var properties := {sync_to_physics = false} if type == &"AnimatableBody3D" else {}
	var finger = add_body(type, Shapes.sphere(TIP), Transform3D(), properties, hand.controller)
	await seconds(0.1)
	return finger


func in_rig(point: Vector3) -> Vector3:
	return origin.to_local(button.global_transform.orthonormalized() * point)


## Takes a fingertip to where it pushes the cap down by this share of the travel.
func push(hand: Hand, share: float, speed := 0.5, x := 0.0) -> void:
	await slide(hand, in_rig(Vector3(x, TIP - share * TRAVEL, 0)), speed)
	await seconds(0.12)


func tap(hand: Hand, speed := 0.5) -> void:
	await push(hand, 1.2, speed)
	await push(hand, -5.0, speed)


func add_ball(pose: Transform3D, velocity: Vector3):
	var properties := {
		gravity_scale = 0.0,
		linear_velocity = velocity,
		physics_material_override = create(&"PhysicsMaterial", {bounce = 0.8}),
	}
	return add_body(&"RigidBody3D", Shapes.sphere(0.03), pose, properties)
