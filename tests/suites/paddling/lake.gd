extends "res://support/suite.gd"
## What the paddling suites share: water, a board of a real one's size and weight, and strokes.

const HULL := Vector3(0.8, 0.15, 3.2)
const MASS := 90.0
## The height of the board's centre at rest.
const AFLOAT := HULL.y / 2.0 - MASS / (1000.0 * HULL.x * HULL.z)
const STROKE_SECONDS := 60.0 / 52.6
const PULL_SECONDS := 0.5
const CATCH := Vector3(0.55, 0.5, -0.8)

var water
var board
var blade


func add_board(pose := at(0, AFLOAT, 0), properties := {}):
	return add_body(&"PaddleBoard", Shapes.box(HULL), pose, properties.merged({mass = MASS}))


## Endless water, a board with the rig aboard, and a blade on the right controller.
func launch(blade_properties := {}) -> void:
	water = add(&"HeftWater")
	board = add_board()
	board.rider = origin
	right.place(Transform3D(Basis(), CATCH))
	blade = add(&"PaddleBlade", blade_properties.merged({board = board}), right.controller)
	await seconds(0.3)


## Water and a blade, with no board.
func wade(blade_properties := {}, start := at(0, -0.5, 0)) -> void:
	water = add(&"HeftWater")
	right.place(start)
	blade = add(&"PaddleBlade", blade_properties, right.controller)
	await seconds(0.1)


## Where a blade is when a share of the way through a pull of 1.4 m on the right (1) or left (-1).
func pull_point(side: float, share: float) -> Vector3:
	var dip := 0.8 * sqrt(maxf(sin(PI * share), 0.0))
	return Vector3(CATCH.x * side, CATCH.y - dip, -0.1 - 0.7 * cos(PI * share))


func pull(hand: Hand, side: float) -> void:
	await animate(PULL_SECONDS, func(time): hand.position = pull_point(side, time / PULL_SECONDS))


## Moves the right hand at a steady velocity.
func drag(velocity: Vector3, duration := 0.5) -> void:
	var from := right.position
	await animate(duration, func(time): right.position = from + velocity * time)


func tilt_of(node: Node3D) -> float:
	return rad_to_deg(node.global_basis.y.angle_to(Vector3.UP))
