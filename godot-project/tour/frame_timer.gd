extends Node
## Times each frame, in milliseconds. With no window and `--fixed-fps`, a frame waits for nothing.

## A click of a stick saves or loads in its own frame, and the next one takes up the new level.
const FRAMES_PER_CLICK := 2

var _playing := PackedFloat64Array()
var _saving := PackedFloat64Array()
var _saving_frames_left := 0
var _frame_started := 0


func _init(player: HeftRig) -> void:
	for side: NodePath in [^"Left", ^"Right"]:
		(player.get_node(side) as XRController3D).button_pressed.connect(_on_button_pressed)


func _process(_delta: float) -> void:
	var now := Time.get_ticks_usec()
	if _frame_started > 0:
		(_saving if _saving_frames_left > 0 else _playing).append((now - _frame_started) / 1000.0)
	_saving_frames_left -= 1
	_frame_started = now


func print_times() -> void:
	print("Frames of play: ", JSON.stringify(_playing))
	print("Frames that save or load: ", JSON.stringify(_saving))


func _on_button_pressed(button: String) -> void:
	if button == "primary_click":
		# The frame that is running is recorded only as the next one begins.
		_saving_frames_left = FRAMES_PER_CLICK + 1
