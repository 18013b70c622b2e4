extends "res://support/builders.gd"
## The base of a benchmark's scene: a rig with two hands, which plays the same way every time.

const Hand := preload("res://support/hand.gd")
const Headset := preload("res://support/headset.gd")

const FRAME_RATE := 90
const BLADE := Vector3(0.04, 0.01, 1.0)
const UPRIGHT := Basis(Vector3.RIGHT, PI / 2.0)

var tick_rate := FRAME_RATE
var timed_frames := 4 * FRAME_RATE
var origin: XROrigin3D
var left: Hand
var right: Hand

var _headset: Headset


func open(headset: Headset) -> void:
	_headset = headset
	origin = add(&"XROrigin3D")
	add(&"XRCamera3D", {}, origin)
	left = headset.add_hand(&"left_hand", origin)
	right = headset.add_hand(&"right_hand", origin)
	await prepare()


## Builds the scene and lets it settle. This is not timed.
func prepare() -> void:
	await seconds(0.1)


## Moves the hands before each frame. This is not timed, but the frame is.
func act(_time: float) -> void:
	pass


## Says why the scene did not do the work that it stands for, or nothing if it did.
func fault() -> String:
	return ""


## Anything to print beside its time.
func summary() -> String:
	return ""


func seconds(duration: float) -> void:
	for _frame in ceili(duration * FRAME_RATE):
		await _headset.frame_began


## A sword of 1.5 kg whose blade runs from its origin along -Z.
func add_sword(type: StringName, pose: Transform3D, properties := {}):
	var sword = create(type, properties.merged({mass = 1.5, transform = pose}))
	add_shape(sword, Shapes.box(BLADE), at(0, 0, -BLADE.z / 2.0))
	add_child(sword)
	return sword


func take(hand: Hand, body: RigidBody3D) -> void:
	hand.place(body.global_transform)
	var heft_hand = add(&"HeftHand", {}, hand.controller)
	await seconds(0.03)
	heft_hand.grab(body)
