extends Node
## Commands the WhaliumPearl that is its parent from the controller of the hand that last held it.

## The button that makes the pearl push.
@export var push_action := &"trigger_click"
## The button that makes it pull.
@export var pull_action := &"ax_button"
## The button that calls it back.
@export var recall_action := &"by_button"
## The button for a controller that has no binding for [member pull_action], such as a Vive wand.
@export var fallback_pull_action := &"primary_click"
## The button for a controller that has no binding for [member recall_action].
@export var fallback_recall_action := &"menu_button"

var _hand: HeftHand
var _controller: XRController3D
var _is_push_held := false

@onready var _pearl: WhaliumPearl = get_parent()


func _ready() -> void:
	_pearl.grabbed.connect(_listen_to)


func _physics_process(_delta: float) -> void:
	# A lost controller never says that its button has come up.
	if _is_push_held and not (is_instance_valid(_hand) and _hand.is_tracked()):
		_on_button_released(push_action)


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
		_is_push_held = true
		_pearl.start_push()
	elif button == _choose(pull_action, fallback_pull_action):
		_pearl.start_pull()
	elif button == _choose(recall_action, fallback_recall_action) and is_instance_valid(_hand):
		_pearl.recall(_hand)


func _on_button_released(button: String) -> void:
	if button == push_action or button == _choose(pull_action, fallback_pull_action):
		_is_push_held = false
		_pearl.stop()


func _choose(action: StringName, fallback: StringName) -> StringName:
	return fallback if is_instance_valid(_hand) and not _hand.has_action_binding(action) else action
