extends Node
## Shows the viewport in an OpenXR headset, and keeps the tick rate at its refresh rate.

## For a runtime that does not tell its refresh rate.
const USUAL_RATE := 90

var _openxr: OpenXRInterface


## Returns whether there is a headset to show it in.
func start(match_refresh_rate: bool) -> bool:
	_openxr = XRServer.find_interface("OpenXR") as OpenXRInterface
	if _openxr == null or not _openxr.is_initialized():
		return false
	get_viewport().use_xr = true
	# The runtime paces the frames; waiting for the monitor as well would drop some.
	DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	if match_refresh_rate:
		_openxr.refresh_rate_changed.connect(_set_tick_rate)
		_openxr.session_visible.connect(_read_refresh_rate)
		_openxr.session_focussed.connect(_read_refresh_rate)
		if _openxr.get_session_state() == OpenXRInterface.SESSION_STATE_FOCUSED:
			_read_refresh_rate()
	return true


func _read_refresh_rate() -> void:
	_set_tick_rate(_openxr.display_refresh_rate)


func _set_tick_rate(rate: float) -> void:
	Engine.physics_ticks_per_second = roundi(rate) if rate >= 1.0 else USUAL_RATE
