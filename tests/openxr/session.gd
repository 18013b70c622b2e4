extends "res://support/suite.gd"
## A suite whose hands go into Monado and come back through OpenXR, about a frame later.
## Simulated time advances by frames, so a slow machine changes no result.

const RemoteDriver := preload("res://openxr/remote_driver.gd")

var openxr: OpenXRInterface = XRServer.find_interface("OpenXR")
var _driver := RemoteDriver.new()


## Waits until the session has focus and the hands are where the test has put them.
func join_session() -> void:
	openxr.render_target_size_multiplier = 0.05
	get_viewport().use_xr = true
	var has_joined := await until(_driver.try_to_connect)
	_headset.hands_moved.connect(_send_hands)
	has_joined = has_joined and await until(_has_arrived)
	if not has_joined:
		check("the controllers are tracked in a focused session", false)
	await frames(2)


func _has_arrived() -> bool:
	var is_focused := openxr.get_session_state() == OpenXRInterface.SESSION_STATE_FOCUSED
	return is_focused and [left, right].all(_is_in_place)


func _is_in_place(hand: Hand) -> bool:
	var distance := hand.controller.position.distance_to(hand.position)
	return hand.controller.get_has_tracking_data() and distance < 0.001


func _add_hand(tracker_name: StringName) -> Hand:
	return Hand.new(tracker_name, origin)


func _send_hands() -> void:
	left.advance(frame_time)
	right.advance(frame_time)
	_driver.send(left, right)
