extends Node
## Moves a simulated headset with the mouse and keyboard. It reads keys by their place on the
## keyboard, so it needs nothing in the project's input map.

const Hand := preload("desktop_hand.gd")
const Headset := preload("simulated_headset.gd")

const CROUCHED_EYE_HEIGHT := 0.75
const CROUCH_SPEED := 3.0
const MAX_PITCH := deg_to_rad(85.0)
const METRES_PER_PIXEL := 0.0015
const METRES_PER_NOTCH := 0.05
const RADIANS_PER_NOTCH := deg_to_rad(10.0)

## How far the head or a wrist turns for each pixel that the mouse moves.
@export_range(0.01, 1.0, 0.01, "radians_as_degrees") var mouse_sensitivity := 0.0025

var _headset: Headset
var _left: Hand
var _right: Hand
var _look := Vector3.ZERO
var _is_mouse_taken := false
## Keys and buttons come from unhandled events, so typing into a game's own fields moves nothing.
var _keys: Dictionary[Key, bool] = {}

@onready var _help: CanvasLayer = $Help


func _ready() -> void:
	set_process_unhandled_input(false)


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_OUT:
		_keys.clear()
	elif what == NOTIFICATION_EXIT_TREE and _is_mouse_taken:
		_take_mouse(false)


func start(headset: Headset, show_keys: bool) -> void:
	_headset = headset
	_left = Hand.new(headset.left, -1.0)
	_right = Hand.new(headset.right, 1.0)
	for hand: Hand in [_left, _right]:
		hand.controller.place(hand.goal(headset.head))
	_headset.frame_began.connect(_drive)
	_help.visible = show_keys
	set_process_unhandled_input(true)


## Leaves the simulated headset to a script.
func stop() -> void:
	if is_processing_unhandled_input():
		_headset.frame_began.disconnect(_drive)
		_help.hide()
		_take_mouse(false)
		set_process_unhandled_input(false)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventKey and not event.is_echo():
		_on_key(event as InputEventKey)
	elif event is InputEventMouseButton:
		_on_mouse_button(event as InputEventMouseButton)
	elif event is InputEventMouseMotion and _is_mouse_taken:
		_on_mouse_motion((event as InputEventMouseMotion).screen_relative)


func _on_key(event: InputEventKey) -> void:
	_keys[event.physical_keycode] = event.pressed
	if not event.pressed:
		return
	match event.physical_keycode:
		KEY_ESCAPE:
			_take_mouse(false)
		KEY_H:
			_help.visible = not _help.visible
		KEY_X:
			_left.rest()
			_right.rest()


func _on_mouse_button(event: InputEventMouseButton) -> void:
	var is_click := event.button_index in [MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT]
	if is_click and event.pressed and not _is_mouse_taken:
		_take_mouse(true)
	elif is_click:
		var hand := _left if event.button_index == MOUSE_BUTTON_LEFT else _right
		hand.controller.grip = float(event.pressed)
	elif event.pressed and event.button_index == MOUSE_BUTTON_WHEEL_UP:
		_on_wheel(-1.0)
	elif event.pressed and event.button_index == MOUSE_BUTTON_WHEEL_DOWN:
		_on_wheel(1.0)


func _on_wheel(notches: float) -> void:
	for hand in _chosen_hands([_left, _right]):
		if _is_down(KEY_SHIFT):
			hand.turn(Vector3.BACK * notches * RADIANS_PER_NOTCH)
		else:
			hand.move(Vector3.BACK * notches * METRES_PER_NOTCH)


func _on_mouse_motion(pixels: Vector2) -> void:
	var turn := Vector3(-pixels.y, -pixels.x, 0.0) * mouse_sensitivity
	var hands := _chosen_hands([])
	if hands.is_empty():
		_look += turn
		_look.x = clampf(_look.x, -MAX_PITCH, MAX_PITCH)
	for hand in hands:
		if _is_down(KEY_SHIFT):
			hand.turn(turn)
		else:
			hand.move(Vector3(pixels.x, -pixels.y, 0.0) * METRES_PER_PIXEL)


func _drive(delta: float) -> void:
	var height := CROUCHED_EYE_HEIGHT if _is_down(KEY_C) else Headset.EYE_HEIGHT
	_headset.head.origin.y = move_toward(_headset.head.origin.y, height, CROUCH_SPEED * delta)
	_headset.head.basis = Basis.from_euler(_look)
	_headset.left.stick = Vector2(_axis(KEY_A, KEY_D), _axis(KEY_S, KEY_W)).limit_length()
	_headset.right.stick = Vector2(_axis(KEY_LEFT, KEY_RIGHT), _axis(KEY_DOWN, KEY_UP))
	for hand: Hand in [_left, _right]:
		var has_buttons := hand in _chosen_hands([_right])
		hand.controller.trigger = float(has_buttons and _is_down(KEY_F))
		hand.controller.ax_button = has_buttons and _is_down(KEY_R)
		hand.controller.by_button = has_buttons and _is_down(KEY_B)
		hand.is_thrusting = _is_down(KEY_SPACE) and hand in _chosen_hands([_left, _right])
		hand.follow(_headset.head, delta)


func _chosen_hands(otherwise: Array[Hand]) -> Array[Hand]:
	var hands: Array[Hand] = []
	if _is_down(KEY_Q):
		hands.append(_left)
	if _is_down(KEY_E):
		hands.append(_right)
	return otherwise if hands.is_empty() else hands


func _take_mouse(is_taken: bool) -> void:
	_is_mouse_taken = is_taken
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED if is_taken else Input.MOUSE_MODE_VISIBLE


func _axis(negative: Key, positive: Key) -> float:
	return float(_is_down(positive)) - float(_is_down(negative))


func _is_down(key: Key) -> bool:
	return _keys.get(key, false)
