extends Node
## What a saved game needs of the player: where they stand, and what they hold, wear and ride.
##
## Things are named by their paths under a level, so they are found again in a loaded copy of it.

const Rig := preload("rig.gd")

@onready var _rig: Rig = get_parent()


## Returns plain values, which `var_to_str()` or a node's metadata can keep.
func capture(level: Node) -> Dictionary:
	var held: Dictionary[NodePath, Array] = {}
	for hand: HeftHand in [_rig.right_hand, _rig.left_hand]:
		var thing := hand.get_held_node()
		if thing != null and level.is_ancestor_of(thing):
			held[_rig.get_path_to(hand)] = [level.get_path_to(thing), hand.get_drawn_transform()]
	var worn: Dictionary[NodePath, NodePath] = {}
	for socket: HeftSocket in _rig.find_children("*", "HeftSocket", true, false):
		if socket.item != null and level.is_ancestor_of(socket.item):
			worn[_rig.get_path_to(socket)] = level.get_path_to(socket.item)
	var spot := Transform3D(_rig.locomotion.get_heading(), _rig.locomotion.get_feet())
	var state := {&"spot": spot, &"held": held, &"worn": worn}
	var board := _rig.riding.get_board()
	if board != null and level.is_ancestor_of(board):
		state[&"board"] = level.get_path_to(board)
	return state


## Call it once the loaded level is in the scene tree.
func restore(state: Dictionary, level: Node) -> void:
	if not state.has_all([&"spot", &"held", &"worn"]):
		push_warning("%s: restore() needs a dictionary that capture() returned." % get_path())
		return
	_rig.teleport(state[&"spot"])
	var board := _find(level, state[&"board"]) as PaddleBoard if &"board" in state else null
	if board != null:
		_rig.riding.get_on(board)
	var worn: Dictionary = state[&"worn"]
	for path: NodePath in worn:
		var socket := _find(_rig, path) as HeftSocket
		var item := _find(level, worn[path])
		if socket != null and item != null:
			socket.eject()
			socket.insert(item)
	var held: Dictionary = state[&"held"]
	for path: NodePath in held:
		var hand := _find(_rig, path) as HeftHand
		var thing := _find(level, held[path][0])
		if hand != null and thing != null:
			hand.grab_from_pose(thing, held[path][1])


func _find(under: Node, path: NodePath) -> Node:
	var node := under.get_node_or_null(path)
	if node == null:
		push_warning("%s: the saved %s is not under %s." % [get_path(), path, under.name])
	return node
