extends "res://bench/scene.gd"
## A hand gathers 100 cubes in the air and carries them to and fro.

const COUNT := 100
const GRAB_OFFSET := Vector3(0, 0, -1.5)


## Pulls each body to its own position with a damped spring.
class Attractor:
	extends Node3D

	var bodies: Array[RigidBody3D]

	func _physics_process(_delta: float) -> void:
		var target := global_position
		for body in bodies:
			body.apply_central_force(
				(target - body.global_position) * 60.0 - body.linear_velocity * 12.0
			)


var _uses_heft: bool
var _cubes: Array[RigidBody3D] = []
var _glove


func _init(uses_heft: bool) -> void:
	_uses_heft = uses_heft


func prepare() -> void:
	add_floor()
	right.place(at(0, 2.5, 0))
	var shape := Shapes.cube(0.12)
	for index in COUNT:
		var cell := Vector3(index % 5 - 2, floori(index / 5.0) % 5 - 2, floori(index / 25.0) - 1.5)
		var pose := right.pose.translated(GRAB_OFFSET + cell * 0.3)
		_cubes.append(add_body(&"RigidBody3D", shape, pose))
		if _uses_heft:
			add(&"WhaliumComponent", {}, _cubes.back())
	if _uses_heft:
		_glove = add(&"WhaliumGlove", {grab_offset = GRAB_OFFSET}, right.controller)
		await seconds(0.05)
		_glove.start_pull()
	else:
		var attractor := Attractor.new()
		attractor.bodies = _cubes
		attractor.position = GRAB_OFFSET
		right.controller.add_child(attractor)
	await seconds(3.0)


func act(time: float) -> void:
	right.pose = at(0.5 * sin(2.0 * time), 2.5, 0, Basis(Vector3.UP, 0.5 * sin(time)))


func fault() -> String:
	var target := right.pose * GRAB_OFFSET
	var carried := _cubes.filter(func(cube): return cube.position.distance_to(target) < 1.5)
	if _uses_heft and _glove.get_carried().size() < COUNT or carried.size() < COUNT:
		return "not every cube is carried"
	return ""
