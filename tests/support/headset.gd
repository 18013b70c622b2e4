extends XRInterfaceExtension
## A scripted XR runtime. Like a real one, it updates its trackers once a drawn frame, before that
## frame's physics ticks, and receives the haptic pulses.

## Tests resume here, see the scene as it was last drawn, and set the hands' next poses.
signal frame_began
signal hands_moved

const IrregularTiming := preload("res://support/irregular_timing.gd")
const TrackerHand := preload("res://support/tracker_hand.gd")

## Godot does not tell a script the rate given to `--fixed-fps`.
var frame_rate := maxi(int(OS.get_environment("HEFT_TEST_FRAME_RATE")), 1)
## Null while poses come exactly one frame apart.
var timing: IrregularTiming

var _hands: Dictionary[StringName, TrackerHand] = {}


func plug_in() -> void:
	XRServer.add_interface(self)
	# Haptic pulses go to the primary interface, which a real runtime keeps for itself.
	if XRServer.primary_interface == null:
		XRServer.primary_interface = self


func unplug() -> void:
	if XRServer.primary_interface == self:
		XRServer.primary_interface = null
	XRServer.remove_interface(self)


func add_hand(tracker_name: StringName, origin: XROrigin3D) -> TrackerHand:
	_hands[tracker_name] = TrackerHand.new(tracker_name, origin)
	return _hands[tracker_name]


func remove_hands() -> void:
	for hand in _hands.values():
		hand.unplug()
	_hands.clear()


## The hands go on for a frame that the engine never sees.
func miss_frame() -> void:
	for hand in _hands.values():
		hand.advance(1.0 / frame_rate)


func _get_name() -> StringName:
	return &"HeftTests"


func _get_capabilities() -> int:
	return XR_STEREO | XR_VR


func _is_initialized() -> bool:
	return true


func _process() -> void:
	frame_began.emit()
	if timing != null:
		timing.next_frame()
	for hand in _hands.values():
		hand.advance(1.0 / frame_rate)
		hand.send(timing)
	hands_moved.emit()


func _trigger_haptic_pulse(action, tracker_name, frequency, amplitude, duration, _delay) -> void:
	if tracker_name in _hands:
		_hands[tracker_name].pulses.append(
			{action = action, frequency = frequency, amplitude = amplitude, duration = duration}
		)
