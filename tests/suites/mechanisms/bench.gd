extends "res://support/suite.gd"
## Doors and drawers, and hands to move them.

const DOOR_SIZE := Vector3(0.8, 2, 0.04)
const HANDLE := Vector3(0.7, 0, 0)
const PIVOT := Vector3(0, 1.1, 0)


func add_part(
	type: StringName, size: Vector3, center: Vector3, properties: Dictionary, parent: Node
):
	var part = create(type, properties.merged({position = PIVOT}))
	add_shape(part, Shapes.box(size), Transform3D(Basis(), center))
	add(&"MeshInstance3D", {name = "Visual"}, part)
	parent.add_child(part)
	return part


func add_door(properties := {}, parent: Node = self):
	return add_part(
		&"VelocityHinge", DOOR_SIZE, Vector3(0.4, 0, 0), properties.merged({mass = 10.0}), parent
	)


func add_drawer(properties := {}, parent: Node = self):
	var size := Vector3(0.4, 0.02, 0.4)
	return add_part(&"VelocitySlider", size, Vector3.ZERO, properties.merged({mass = 2.0}), parent)


## Takes hold at a point in the part's own space.
func hold(part, point: Vector3, hand: Hand = right):
	hand.place(Transform3D(Basis(), origin.to_local(part.to_global(point)) / origin.world_scale))
	var grabber = add(&"HeftHand", {}, hand.controller)
	await seconds(0.1)
	check("it can be grabbed", grabber.grab(part))
	await ticks(2)
	return grabber


## Carries the right hand round the axis through PIVOT.
func swing(angle: float, duration: float, axis := Vector3.UP) -> void:
	var arm := right.position - PIVOT
	var follow := func(time):
		right.position = PIVOT + arm.rotated(axis, angle * smoothstep(0, duration, time))
	await animate(duration, follow)
