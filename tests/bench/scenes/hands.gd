extends "res://bench/scene.gd"
## The ready player's hands work their fingers just over a table, and the right one takes a ball.

const PLAYER := preload("res://addons/heft/scenes/player.tscn")
const BALL := Vector3(0.3, 0.865, -0.5)
const GRAB_FRAME := 3 * FRAME_RATE

var _is_solid: bool
var _rig: HeftRig


func _init(is_solid: bool) -> void:
	_is_solid = is_solid


func prepare() -> void:
	origin.free()
	add_floor()
	add_body(&"StaticBody3D", Shapes.box(Vector3(2, 0.05, 0.5)), at(0, 0.8, -0.6))
	add_body(&"VelocityGrabbable", Shapes.sphere(0.04), Transform3D(Basis(), BALL))
	act(0.0)
	_rig = PLAYER.instantiate()
	if not _is_solid:
		for side in ["Left", "Right"]:
			_rig.get_node(side + "/Hand/Body").free()
	add_child(_rig)
	await seconds(0.5)


func act(time: float) -> void:
	var swing := Vector3(0.1 * sin(4.0 * time), 0.05 * cos(3.0 * time), 0.1 * sin(2.0 * time))
	var grab_time := GRAB_FRAME / float(FRAME_RATE)
	left.position = Vector3(-0.3, 0.95, -0.5) + swing
	left.grip = 0.2 + 0.2 * sin(5.0 * time)
	var away := smoothstep(0.2, 1.0, absf(time - grab_time))
	right.position = BALL + Vector3(0.03, 0.03, 0) + away * (swing + Vector3.UP * 0.2)
	right.grip = float(time >= grab_time)


func fault() -> String:
	return "" if _rig.right_hand.get_held() != null else "the ball is not held"
