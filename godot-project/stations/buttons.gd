extends "res://stations/station.gd"
## Buttons at odd angles. Here the player's hands are pizza paddles.

var _presses := 0


func _ready() -> void:
	super()
	for button: TraceButton in find_children("*", "TraceButton"):
		button.pressed.connect(_on_pressed)


func _equip(is_here: bool) -> void:
	for paddle: Area3D in get_tree().get_nodes_in_group(&"pizza_paddles"):
		paddle.visible = is_here
		paddle.collision_layer = 1 if is_here else 0
	# The paddles go through buttons and tables, and a solid hand would be left behind.
	for hand: HeftHand in [player.left_hand, player.right_hand]:
		(hand.get_node(^"Body") as HeftHandBody).enabled = not is_here


func _on_pressed() -> void:
	_presses += 1
	report("Presses: %d" % _presses)


func _on_switch_toggled(on: bool) -> void:
	($Lamp/Lit as Node3D).visible = on
