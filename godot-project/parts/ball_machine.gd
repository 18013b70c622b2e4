extends Node3D
## Lobs its balls, in turn, through the Target marker while the racket is held.

signal served(ball: RigidBody3D)

## Seconds from the muzzle to the target.
const FLIGHT_TIME := 0.8

@export var racket: VelocityGrabbable

var _count := 0

@onready var target: Marker3D = $Target
@onready var _muzzle: Marker3D = $Muzzle
@onready var _balls: Array[Node] = $Balls.get_children()


func _on_timer_timeout() -> void:
	if not racket.is_held():
		return
	var ball: RigidBody3D = _balls[_count % _balls.size()]
	_count += 1
	var way := target.global_position - _muzzle.global_position
	ball.global_position = _muzzle.global_position
	ball.linear_velocity = way / FLIGHT_TIME - ball.get_gravity() * FLIGHT_TIME / 2.0
	ball.angular_velocity = Vector3.ZERO
	($Pop as AudioStreamPlayer3D).play()
	served.emit(ball)
