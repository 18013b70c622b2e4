extends "res://bench/content_scene.gd"
## A flail is whirled, or a ragdoll is dragged by its wrist.

const Ragdoll := preload("res://support/ragdoll.gd")

var _is_ragdoll: bool
var _held: PhysicsBody3D
var _start: Vector3


func _init(with_heft: bool, count: int, is_ragdoll: bool) -> void:
	super(with_heft, count)
	_is_ragdoll = is_ragdoll


func prepare() -> void:
	add_floor()
	_held = await _add_ragdoll() if _is_ragdoll else _add_flail()
	_start = _held.global_position
	right.place(_held.global_transform)
	if uses_heft:
		add(&"HeftGrabbable", {}, _held)
		var hand = add(&"HeftHand", {}, right.controller)
		await seconds(0.03)
		hand.grab(_held)
	else:
		var drive := VelocityDrive.new()
		drive.body = _held
		drive.max_spin = 20.0
		right.controller.add_child(drive)
	await seconds(0.3)


func act(time: float) -> void:
	if _is_ragdoll:
		right.position = _start + Vector3(0.5 * time, 0.6 * smoothstep(0.0, 1.0, time), 0)
	else:
		right.position = (
			_start + 0.15 * minf(time, 1.0) * Vector3.RIGHT.rotated(Vector3.UP, 7.0 * time)
		)


func fault() -> String:
	return (
		"" if _held.global_position.distance_to(right.position) < 0.45 else "it has left the hand"
	)


func _add_ragdoll() -> PhysicalBone3D:
	var simulator := Ragdoll.create(40.0)
	add_child(simulator.get_parent())
	await seconds(0.03)
	simulator.physical_bones_start_simulation()
	await seconds(1.0)
	return simulator.get_node("RightHand")


func _add_flail() -> RigidBody3D:
	var parts := [add_body(&"RigidBody3D", Shapes.cube(0.06), at(0, 1.5, 0))]
	for index in size:
		var place := at(0, 1.42 - 0.08 * index, 0)
		var settings := {mass = 1.0 if index == size - 1 else 0.2}
		parts.append(
			add_body(&"RigidBody3D", Shapes.box(Vector3(0.03, 0.06, 0.03)), place, settings)
		)
		var ends := {node_a = parts[-2].get_path(), node_b = parts[-1].get_path()}
		add(&"PinJoint3D", ends.merged({position = place.origin + Vector3.UP * 0.04}))
	return parts[0]
