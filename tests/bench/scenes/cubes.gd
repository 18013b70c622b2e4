extends "res://bench/scene.gd"
## Two hands wave cubes over a table, close enough for the sweeps to have work to do.

const VelocityDrive := preload("res://bench/velocity_drive.gd")

var _uses_heft: bool
var _cubes := {}


func _init(uses_heft: bool) -> void:
	_uses_heft = uses_heft


func prepare() -> void:
	add_floor()
	add_body(&"StaticBody3D", Shapes.box(Vector3(2, 0.05, 1)), at(0, 0.8, -0.5))
	act(0.0)
	for hand in [left, right]:
		var type := &"VelocityGrabbable" if _uses_heft else &"RigidBody3D"
		_cubes[hand] = add_body(type, Shapes.cube(0.1), hand.pose)
		if _uses_heft:
			await take(hand, _cubes[hand])
		else:
			var drive := VelocityDrive.new()
			drive.body = _cubes[hand]
			hand.controller.add_child(drive)
	await seconds(0.5)


func act(time: float) -> void:
	var swing := Vector3(0.15 * sin(4.0 * time), 0.15 * cos(3.0 * time), 0.2 * sin(2.0 * time))
	var turn := Basis(Vector3.ONE.normalized(), sin(3.0 * time))
	left.pose = Transform3D(turn, Vector3(-0.3, 1.08, -0.5) + swing)
	right.pose = Transform3D(turn.inverse(), Vector3(0.3, 1.08, -0.5) - swing)


func fault() -> String:
	var follows := func(hand): return _cubes[hand].position.distance_to(hand.position) < 0.05
	return "" if _cubes.keys().all(follows) else "a cube has left its hand"
