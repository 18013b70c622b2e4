extends Node3D
## The usual way to hold a body by velocity, with no sweeps: the baseline of most cases.

## A RigidBody3D or a PhysicalBone3D.
var body
## The most that it changes the body's speed in a tick, and its spin.
var max_change := INF
var max_spin := INF


func _physics_process(delta: float) -> void:
	var turn: Quaternion = (global_basis * body.global_basis.inverse()).get_rotation_quaternion()
	var wanted: Vector3 = (global_position - body.global_position) / delta
	var spin := turn.get_axis() * wrapf(turn.get_angle(), -PI, PI) / delta
	body.linear_velocity += (wanted - body.linear_velocity).limit_length(max_change)
	body.angular_velocity = spin.limit_length(max_spin)
