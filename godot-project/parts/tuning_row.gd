extends Node3D
## Two buttons that lower and raise one property of some nodes, and a label that shows it.

## What one press multiplies or divides the value by.
const STEP := 1.25
## How many presses it may go from the scene's own value, either way.
const MAX_STEPS := 8

@export var property := &""
## With a placeholder for the value.
@export var caption := "%.1f"

var _targets: Array[Node] = []
var _start := 0.0
var _steps := 0


func tune(targets: Array[Node]) -> void:
	_targets = targets
	_start = targets[0].get(property)
	step(0)


func step(by: int) -> void:
	_steps = clampi(_steps + by, -MAX_STEPS, MAX_STEPS)
	var value := _start * pow(STEP, _steps)
	for target in _targets:
		target.set(property, value)
	($Label as Label3D).text = caption % value
