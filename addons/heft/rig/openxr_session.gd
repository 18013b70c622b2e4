extends Node
## Shows the viewport in an OpenXR headset, keeps the tick rate at its refresh rate, and passes on
## what happens to the session.

signal focus_changed(has_focus: bool)
## The player has asked the headset to take the way they face as forward.
signal recentered

## For a runtime that does not tell its refresh rate.
const USUAL_RATE := 90

var _openxr: OpenXRInterface
var _has_focus := false


## Returns whether there is a headset to show it in.
func start(match_refresh_rate: bool) -> bool:
	_openxr = XRServer.find_interface("OpenXR") as OpenXRInterface
	if _openxr == null or not _openxr.is_initialized():
		return false
	get_viewport().use_xr = true
	# The runtime paces the frames; waiting for the monitor as well would drop some.
	DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	_has_focus = _openxr.get_session_state() == OpenXRInterface.SESSION_STATE_FOCUSED
	_openxr.session_focussed.connect(_set_focus.bind(true))
	_openxr.session_visible.connect(_set_focus.bind(false))
	_openxr.session_stopping.connect(_set_focus.bind(false))
	_openxr.pose_recentered.connect(_on_pose_recentered)
	if match_refresh_rate:
		_openxr.refresh_rate_changed.connect(_set_tick_rate)
		_openxr.session_visible.connect(_read_refresh_rate)
		_openxr.session_focussed.connect(_read_refresh_rate)
		if _has_focus:
			_read_refresh_rate()
	return true


## A session is also visible without focus as it starts, which is no loss.
func _set_focus(has_focus: bool) -> void:
	if has_focus != _has_focus:
		_has_focus = has_focus
		focus_changed.emit(has_focus)


func _on_pose_recentered() -> void:
	recentered.emit()
	# A Stage space is fixed to the room, so the runtime leaves this to the game.
	if _openxr.get_play_area_mode() == XRInterface.XR_PLAY_AREA_STAGE:
		XRServer.center_on_hmd(XRServer.RESET_BUT_KEEP_TILT, true)


func _read_refresh_rate() -> void:
	_set_tick_rate(_openxr.display_refresh_rate)


func _set_tick_rate(rate: float) -> void:
	Engine.physics_ticks_per_second = roundi(rate) if rate >= 1.0 else USUAL_RATE
