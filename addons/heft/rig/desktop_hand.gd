extends RefCounted
## Where the mouse has put one hand, relative to the head.

const Controller := preload("simulated_controller.gd")

const REST := Vector3(0.23, -0.24, -0.5)
## Opposite corners of the box that the hand stays in.
const LEAST_OFFSET := Vector3(-0.7, -0.8, -1.0)
const GREATEST_OFFSET := Vector3(0.7, 0.5, -0.15)
const THRUST := Vector3(0.0, 0.1, -0.45)
## Seconds. A mouse moves in steps, which would read as jolts without this.
const SMOOTHING_TIME := 0.05

var controller: Controller
var is_thrusting := false

var _rest: Vector3
var _offset: Vector3
var _angles := Vector3.ZERO


## `side` is -1 for the left hand and 1 for the right.
func _init(moved: Controller, side: float) -> void:
	controller = moved
	_rest = REST * Vector3(side, 1.0, 1.0)
	_offset = _rest


func move(by: Vector3) -> void:
	_offset = (_offset + by).clamp(LEAST_OFFSET, GREATEST_OFFSET)


func turn(by: Vector3) -> void:
	_angles += by


func rest() -> void:
	_offset = _rest
	_angles = Vector3.ZERO


func follow(head: Transform3D, delta: float) -> void:
	var share := 1.0 - exp(-delta / SMOOTHING_TIME)
	controller.pose = controller.pose.interpolate_with(goal(head), share).orthonormalized()


func goal(head: Transform3D) -> Transform3D:
	var offset := _offset + THRUST if is_thrusting else _offset
	return Controller.grip_for(head * Transform3D(Basis.from_euler(_angles), offset))
