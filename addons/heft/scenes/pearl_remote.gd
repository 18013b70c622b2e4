extends Node
## Commands the WhaliumPearl that is its parent from the controller of the hand that last held it.

@export var push_action := &"trigger_click"
@export var pull_action := &"ax_button"
@export var recall_action := &"by_button"

var _hand: HeftHand
var _controller: XRController3D

@onready var _pearl: WhaliumPearl = get_parent()


func _ready() -> void:
	_pearl.grabbed.connect(_listen_to)


func _listen_to(hand: HeftHand) -> void:
	if is_instance_valid(_controller):
		_controller.button_pressed.disconnect(_on_button_pressed)
		_controller.button_released.disconnect(_on_button_released)
	_hand = hand
	# The hand is null if another handler has freed it.
	_controller = null if hand == null else hand.get_parent() as XRController3D
	if _controller != null:
		_controller.button_pressed.connect(_on_button_pressed)
		_controller.button_released.connect(_on_button_released)


func _on_button_pressed(button: String) -> void:
	if not _pearl.is_suspended() or not can_process():
		return
	if button == push_action:
		_pearl.start_push()
	elif button == pull_action:
		_pearl.start_pull()
	elif button == recall_action and is_instance_valid(_hand):
		_pearl.recall(_hand)


func _on_button_released(button: String) -> void:
	if button == push_action or button == pull_action:
		_pearl.stop()
