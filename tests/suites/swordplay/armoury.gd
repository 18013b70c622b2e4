extends "res://support/suite.gd"
## What the sword suites share. A sword is 1 m long and weighs 1.5 kg.

const BLADE := Vector3(0.04, 0.01, 1)
const UPRIGHT := Basis(Vector3.RIGHT, PI / 2)
const WEIGHTLESS := {gravity_scale = 0.0}


func yaw(degrees: float) -> Basis:
	return turned(Vector3.UP, degrees)


func surface(friction: float) -> Dictionary:
	var material := PhysicsMaterial.new()
	material.friction = friction
	return {physics_material_override = material}


func add_sword(pose: Transform3D, properties := {}, parent: Node = self):
	var sword = create(&"SpringSword", properties.merged({transform = pose, mass = 1.5}))
	add_shape(sword, Shapes.box(BLADE), at(0, 0, -0.5))
	parent.add_child(sword)
	return sword


func add_pole(where: Vector3) -> StaticBody3D:
	return add_body(
		&"StaticBody3D", Shapes.box(Vector3(0.02, 3, 0.02)), Transform3D(Basis(), where)
	)


## Puts a new HeftHand on the controller at `pose`, takes the sword with it, and returns it.
func take(hand: Hand, sword, pose: Transform3D):
	var holder = add(&"HeftHand", {}, hand.controller)
	hand.place(pose)
	await ticks(4)
	if not holder.grab(sword):
		push_error("The hand refused the sword.")
	return holder


## A new sword, settled in the hand.
func draw(hand: Hand, pose: Transform3D, properties := {}):
	var sword = add_sword(pose, properties)
	await take(hand, sword, pose)
	await seconds(0.5)
	return sword


func give_endurance(sword, properties := {}):
	var endurance = add(&"HeftEndurance", properties)
	sword.get_hands()[0].endurance = endurance
	return endurance


## The degrees between a blade and its hand's aim.
func bend(sword, hand: Hand) -> float:
	return rad_to_deg(sword.global_basis.z.angle_to(hand.controller.global_basis.z))


## The right sword and an upright left one, which will meet `along` each when the right turns.
func cross_swords(along_right: float, along_left: float, right_properties := {}) -> Array:
	var shared := surface(0.0).merged(WEIGHTLESS)
	return [
		await draw(right, at(0, 1.2, 0, yaw(-30)), right_properties.merged(shared)),
		await draw(left, at(0, 1.2 - along_left, -along_right, UPRIGHT), shared),
	]


func press(degrees := 15.0) -> void:
	await reach(right, at(0, 1.2, 0, yaw(degrees)), 0.7)
	await seconds(1.0)
