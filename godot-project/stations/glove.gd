extends "res://stations/station.gd"
## Things to stack, blast and carry. Here the player's right hand wears the glove.

@onready var _glove: WhaliumGlove = player.get_node(^"RightAim/Glove")


func _ready() -> void:
	super()
	_glove.picked_up.connect(_report_cargo.unbind(1))
	_glove.dropped.connect(_report_cargo.unbind(1))


func reset() -> void:
	_glove.stop()
	for pearl: WhaliumPearl in $Pearls.get_children():
		pearl.stop()
		pearl.resume()
	super()


func _equip(is_here: bool) -> void:
	_glove.enabled = is_here
	_glove.visible = is_here


func _report_cargo() -> void:
	report("Carrying: %d" % _glove.get_carried().size())
