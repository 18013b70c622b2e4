extends RefCounted
## Says when a real runtime's poses would be for: a little early or late, stale, or at half rate,
## with a hitch now and then.

## In frames. At 90 Hz, poses vary by 2 ms to either side.
const JITTER := 0.36
const STALE_CHANCE := 0.03
const HALF_RATE_CHANCE := 0.01
const HALF_RATE_FRAMES := 10
const HITCH_CHANCE := 0.02
const LONGEST_HITCH := 4

var rng := RandomNumberGenerator.new()
## The frames by which this frame's poses are older than the script's.
var delay := 0.0
var is_stale := false

var _half_rate_frames := 0


func next_frame() -> void:
	_half_rate_frames -= 1
	if rng.randf() < HALF_RATE_CHANCE:
		_half_rate_frames = HALF_RATE_FRAMES
	is_stale = not is_stale and (_half_rate_frames > 0 or rng.randf() < STALE_CHANCE)
	delay = rng.randf() * JITTER


## How many frames of the player's motion the engine is about to miss.
func next_hitch() -> int:
	return rng.randi_range(1, LONGEST_HITCH) if rng.randf() < HITCH_CHANCE else 0
