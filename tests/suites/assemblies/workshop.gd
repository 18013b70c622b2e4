extends "res://suites/holding/suite.gd"
## Builds things of several parts: chains, chests and ragdolls.

const Ragdoll := preload("res://support/ragdoll.gd")

const GRIP := Transform3D(Basis(), Vector3(0, 1.5, 0))

## Each joint so far, as its two bodies and its place on each.
var joints := []


func add_box(
	type: StringName, size: Vector3, pose: Transform3D, settings := {}, parent: Node = self
):
	return add_body(type, Shapes.box(size), pose, settings, parent)


## With no first body, it joins the second to the world.
func join(type: StringName, a: Node3D, b: Node3D, pose: Transform3D, settings := {}):
	var ends := {
		transform = pose, node_a = a.get_path() if a else NodePath(), node_b = b.get_path()
	}
	if a:
		joints.append([a, b, a.to_local(pose.origin), b.to_local(pose.origin)])
	return add(type, settings.merged(ends))


## A handle at GRIP, with links that hang from it. The last is the head.
func add_flail(links: int, head_mass := 1.0, handle_type := &"VelocityGrabbable") -> Array:
	var parts := [add_box(handle_type, Vector3(0.04, 0.1, 0.04), GRIP, {mass = 0.8})]
	for index in links:
		var top := GRIP.translated(Vector3.DOWN * (0.05 + 0.08 * index))
		var is_head := index == links - 1
		var size := Vector3.ONE * 0.07 if is_head else Vector3(0.02, 0.06, 0.02)
		var settings := {mass = head_mass if is_head else 0.2}
		parts.append(add_box(&"RigidBody3D", size, top.translated(Vector3.DOWN * 0.04), settings))
		join(&"PinJoint3D", parts[-2], parts[-1], top)
	return parts


func add_chest(pose: Transform3D, lid_settings := {}):
	var chest = add_box(&"VelocityGrabbable", Vector3(0.5, 0.25, 0.3), pose, {mass = 8.0})
	var settings := lid_settings.merged({name = "Lid", mass = 2.0, axis = Vector3.LEFT})
	var lid = add_box(
		&"VelocityHinge", Vector3(0.5, 0.03, 0.3), at(0, 0.142, -0.15), settings, chest
	)
	lid.get_node("Shape").position.z = 0.15
	return chest


func add_ragdoll(mass: float) -> PhysicalBoneSimulator3D:
	var simulator := Ragdoll.create(mass)
	add_child(simulator.get_parent())
	await ticks(2)
	simulator.physical_bones_start_simulation()
	return simulator


## The furthest that any joint is drawn apart, in mm.
func widest_gap() -> float:
	var gap := func(joint):
		return (drawn_pose(joint[0]) * joint[2]).distance_to(drawn_pose(joint[1]) * joint[3])
	return 1000.0 * joints.map(gap).max()
