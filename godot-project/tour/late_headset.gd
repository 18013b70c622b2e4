extends "res://addons/heft/rig/simulated_headset.gd"
## A simulated headset with a real one's timing: poses that are early or late, frames with no new
## pose, and hitches in which the player moves on while the game stands still.

## In frames. At 90 Hz, poses vary by 2 ms to either side.
const JITTER := 0.36
const STALE_CHANCE := 0.05
const HITCH_CHANCE := 0.02
const LONGEST_HITCH := 4

var _random := RandomNumberGenerator.new()
## The frames by which the last poses were older than the game.
var _delay := 0.0


func _init(camera: Camera3D, random_seed: int) -> void:
	super(camera)
	_random.seed = random_seed


func _process() -> void:
	var frames := _delay + 1.0
	if _delay < 1.0 and _random.randf() < STALE_CHANCE:
		_delay = frames
		return
	_delay = _random.randf() * JITTER
	if _random.randf() < HITCH_CHANCE:
		frames += _random.randi_range(1, LONGEST_HITCH)
	_advance_poses((frames - _delay) * _camera.get_process_delta_time())
