extends "res://bench/scene.gd"
## One sword swings at 30 rad/s into another that is held upright, leans on it, and draws back.

const SWINGS := 20
const SWING_SECONDS := 0.7
const SPEED := 30.0
## A real sword balances near its hilt. An engine's continuous collision follows only that point.
const BALANCE := {
	center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM,
	center_of_mass = Vector3(0, 0, -0.15),
}
const GUARD := Transform3D(UPRIGHT, Vector3(0, 0.9, -0.8))


## The kinematic end of a spring joint. It spreads a frame's motion over that frame's ticks.
class Wrist:
	extends AnimatableBody3D

	var _controller: Node3D
	var _ticks_in_frame: int
	var _pose: Transform3D
	var _ticks := 0

	func _init(controller: Node3D, ticks_in_frame: int) -> void:
		_controller = controller
		_ticks_in_frame = ticks_in_frame
		_pose = controller.global_transform
		transform = _pose

	func _physics_process(_delta: float) -> void:
		var ticks_left := _ticks_in_frame - _ticks % _ticks_in_frame
		_pose = _pose.interpolate_with(_controller.global_transform, 1.0 / ticks_left)
		global_transform = _pose
		_ticks += 1


var _uses_heft: bool
var _sweeps: bool
var _swords: Array[RigidBody3D] = []
var _last_gap := Vector3.ZERO
var _swings_through := {}
var _swings_met := {}


func _init(uses_heft: bool, ticks: int, sweeps := true) -> void:
	_uses_heft = uses_heft
	_sweeps = sweeps
	tick_rate = ticks
	timed_frames = roundi(SWINGS * SWING_SECONDS * FRAME_RATE)


func prepare() -> void:
	left.place(GUARD)
	right.place(_swing_pose(0.0))
	for hand in [left, right]:
		if _uses_heft:
			_swords.append(
				add_sword(&"SpringSword", hand.pose, BALANCE.merged({sweep_enabled = _sweeps}))
			)
			await take(hand, _swords.back())
		else:
			_swords.append(
				add_sword(&"RigidBody3D", hand.pose, BALANCE.merged({continuous_cd = true}))
			)
			_join(hand, _swords.back())
	await seconds(0.5)


func act(time: float) -> void:
	right.pose = _swing_pose(time)
	var swing := floori(time / SWING_SECONDS)
	var gap := _gap_between_blades()
	if gap.dot(_last_gap) < 0.0:
		_swings_through[swing] = true
	if gap != Vector3.ZERO and gap.length() < 0.2:
		_swings_met[swing] = true
	_last_gap = gap


func fault() -> String:
	if _swords[1].position.distance_to(right.position) > 0.1:
		return "a sword has left its hand"
	return "" if _swings_met.size() == SWINGS else "a swing missed"


func summary() -> String:
	return "%d of %d swings passed through" % [_swings_through.size(), SWINGS]


func _swing_pose(time: float) -> Transform3D:
	var within := fmod(time, SWING_SECONDS)
	# Each swing starts at another phase of the ticks.
	var delay := 0.1 + floorf(time / SWING_SECONDS) / SWINGS / FRAME_RATE
	var arc := clampf((within - delay) * SPEED, 0.0, 1.5) * (1.0 - smoothstep(0.35, 0.65, within))
	return at(0, 1.2, 0, Basis(Vector3.UP, arc - 1.15))


## From one blade's middle line to the other's, or zero if the nearest point is an end of either.
func _gap_between_blades() -> Vector3:
	var ends := []
	for sword in _swords:
		ends += [sword.position, sword.transform * Vector3(0, 0, -BLADE.z)]
	var nearest := Geometry3D.get_closest_points_between_segments(
		ends[0], ends[1], ends[2], ends[3]
	)
	for index in 4:
		if ends[index].distance_to(nearest[index >> 1]) < 0.02:
			return Vector3.ZERO
	return nearest[1] - nearest[0]


## With the stiffness and damping of a default SpringSword.
func _join(hand: Hand, sword: RigidBody3D) -> void:
	var wrist := Wrist.new(hand.controller, roundi(float(tick_rate) / FRAME_RATE))
	add_child(wrist)
	var joint: Generic6DOFJoint3D = create(&"Generic6DOFJoint3D", {transform = hand.pose})
	var springs := {linear = [8000.0, 175.0], angular = [200.0, 16.0]}
	for kind in springs:
		for axis in ["x", "y", "z"]:
			joint.set("%s_limit_%s/enabled" % [kind, axis], false)
			joint.set("%s_spring_%s/enabled" % [kind, axis], true)
			joint.set("%s_spring_%s/stiffness" % [kind, axis], springs[kind][0])
			joint.set("%s_spring_%s/damping" % [kind, axis], springs[kind][1])
	joint.node_a = wrist.get_path()
	joint.node_b = sword.get_path()
	sword.can_sleep = false
	add_child(joint)
