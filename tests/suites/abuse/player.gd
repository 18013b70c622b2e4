extends RefCounted
## Does at random whatever a player or a game's scripts might, in signal handlers too.

const TICK_RATES := [45, 60, 72, 90, 120, 144]
const TIME_SCALES := [0.5, 1.0, 1.0, 2.0]
const HAND_SPEED := 8.0
const MOST_NESTED_HANDLERS := 3
const REMEMBERED_DEEDS := 12

## What it may act on.
var nodes := []
var is_playing := false
var deed_count := 0
var handler_count := 0
var last_deeds: Array[String] = []

var _test: Node3D
var _rng: RandomNumberGenerator
## Nodes in a call or an emission, which Godot does not let anyone free at once.
var _busy := []
var _removed := []
var _walk := Vector3.ZERO
var _goals := {}
var _deeds: Array[Callable] = [
	_call_a_method,
	_call_a_method,
	_call_a_method,
	_squeeze,
	_squeeze,
	_teleport,
	_visit,
	_displace,
	_walk_somewhere,
	_spoil_tracking,
	_change_time,
	_change_a_setting,
	_disable,
	_reparent,
	_take_out,
	_free,
	_recover,
]


func _init(test: Node3D) -> void:
	_test = test
	_rng = test.rng


func adopt(node: Node) -> void:
	nodes.append(node)
	if _test.is_heft(node):
		for description in ClassDB.class_get_signal_list(node.get_class(), true):
			var is_frequent: bool = description.name == "value_changed"
			var chance := 0.005 if is_frequent else 0.15
			var id := node.get_instance_id()
			node.connect(description.name, func(..._arguments): _handle(id, chance))


func maybe_act(chance: float) -> void:
	if is_playing and _rng.randf() < chance:
		nodes = nodes.filter(func(node): return is_instance_valid(node))
		if nodes:
			deed_count += 1
			_pick(_deeds).call(_pick(nodes))


func walk(delta: float) -> void:
	_test.origin.position += _walk * delta


func move_hands() -> void:
	for hand in [_test.left, _test.right]:
		if not hand in _goals or _rng.randf() < 0.03:
			var place: Vector3 = Vector3(0, 1, 0) + _test.random_direction() * _rng.randf()
			_goals[hand] = Transform3D(_test.random_orientation(), place)
		var goal: Transform3D = _goals[hand]
		var stride: Vector3 = (goal.origin - hand.position) * 0.1
		var orientation: Basis = hand.pose.basis.slerp(goal.basis, 0.08).orthonormalized()
		var place: Vector3 = hand.position + stride.limit_length(HAND_SPEED * _test.frame_time)
		hand.pose = Transform3D(orientation, place)


## Undoes whatever stops time or nodes, and puts back what was taken out of the tree.
func settle() -> void:
	_walk = Vector3.ZERO
	_set_paused(false)
	Engine.time_scale = 1.0
	for hand in [_test.left, _test.right]:
		hand.is_tracked = true
	while _removed:
		var node = _removed.pop_back()
		if is_instance_valid(node):
			as_busy(node, _test.loose_parts.add_child.bind(node))


func as_busy(node: Node, deed: Callable) -> void:
	_busy.append(node)
	deed.call()
	_busy.pop_back()


func _pick(choices: Array):
	return choices[_rng.randi() % choices.size()]


func _log(deed: String, node: Node = null) -> void:
	var subject := " %s %s" % [node.get_class(), node.name] if node else ""
	var nesting := "in a handler, " if _busy else ""
	last_deeds.append("%d: %s%s%s" % [Engine.get_physics_frames(), nesting, deed, subject])
	if last_deeds.size() > REMEMBERED_DEEDS:
		last_deeds.pop_front()


func _is_busy(node: Node) -> bool:
	var is_within := func(other):
		return is_instance_valid(other) and (other == node or node.is_ancestor_of(other))
	return _busy.any(is_within)


func _handle(emitter_id: int, chance: float) -> void:
	handler_count += 1
	if _busy.size() < MOST_NESTED_HANDLERS:
		as_busy(instance_from_id(emitter_id), maybe_act.bind(chance))


func _some_node(type: StringName):
	var is_fit := func(node): return is_instance_valid(node) and node.is_class(type)
	var candidates := nodes.filter(is_fit).filter(func(node): return node.is_inside_tree())
	return _pick(candidates) if candidates else null


func _call_a_method(node: Node) -> void:
	if not _test.is_heft(node) or not node.is_inside_tree():
		return
	var method: Dictionary = _pick(_test.own_methods(node))
	var arguments := []
	for argument in method.args:
		match argument.type:
			TYPE_OBJECT:
				arguments.append(_some_node(argument.class_name))
			TYPE_VECTOR3:
				arguments.append(_test.random_direction() * 5.0)
			_:
				arguments.append(type_convert(_rng.randf(), argument.type))
	if null in arguments:
		return
	if method.name in ["grab", "grab_from_pose"]:
		if not arguments[0].has_method("is_held"):
			return
		if method.name == "grab_from_pose":
			arguments[1] = arguments[0].global_transform.translated(0.1 * _test.random_direction())
		if _rng.randf() < 0.75:
			_test.summon(arguments[0], node)
	_log("call %s on" % method.name, node)
	as_busy(node, node.callv.bind(method.name, arguments))


func _squeeze(_node: Node) -> void:
	var hand = _pick([_test.left, _test.right])
	hand.grip = float(_rng.randf() < 0.6)
	hand.trigger = float(_rng.randf() < 0.15)
	hand.inputs.ax_button = _rng.randf() < 0.3


func _teleport(_node: Node) -> void:
	_log("teleport")
	_test.origin.position = Vector3(_rng.randf_range(0, 35), 0, _rng.randf_range(-2, 2))
	_test.origin.rotate_y(_rng.randi_range(-2, 2) * PI / 4)


## Teleports so that the right hand is at the node, and opens the hand to grab it next.
func _visit(node: Node) -> void:
	if node is Node3D and node.is_inside_tree() and _test.is_in_bounds(node):
		_log("visit", node)
		_test.origin.position += node.global_position - _test.right.controller.global_position
		_test.right.grip = 1.0 - _test.right.grip
		_goals[_test.right] = _test.right.pose


func _displace(node: Node) -> void:
	if node is RigidBody3D and node.is_inside_tree():
		_log("displace", node)
		var place := Vector3(_rng.randf_range(0, 35), _rng.randf_range(2, 4), 0)
		# That far out on a tumbling body, a mechanism would rightly go at any speed.
		if node.get_parent() is RigidBody3D:
			place = node.get_parent().global_position + 0.3 * _test.random_direction()
		as_busy(node, _test.move_now.bind(node, Transform3D(node.global_basis, place)))


func _walk_somewhere(_node: Node) -> void:
	_walk = _test.random_direction() * Vector3(4, 0, 1) * _rng.randi_range(0, 1)


func _spoil_tracking(_node: Node) -> void:
	_log("spoil tracking")
	var hand = _pick([_test.left, _test.right])
	hand.is_tracked = _rng.randf() < 0.7
	if _rng.randf() < 0.5:
		hand.place(hand.pose.translated(_test.random_direction()))


func _change_time(_node: Node) -> void:
	Engine.physics_ticks_per_second = _pick(TICK_RATES)
	Engine.time_scale = _pick(TIME_SCALES)
	_set_paused(_rng.randf() < 0.15)
	var values := [Engine.physics_ticks_per_second, Engine.time_scale, _test.get_tree().paused]
	_log("%d ticks, time scale %s, paused %s" % values)


## Godot Physics logs an error of its own if a pause that began between ticks ends within one.
func _set_paused(is_paused: bool) -> void:
	if is_paused or _test.is_jolt() or not Engine.is_in_physics_frame():
		_test.get_tree().paused = is_paused


## Stays within what the inspector offers.
func _change_a_setting(node: Node) -> void:
	if not _test.is_heft(node):
		return
	var property: Dictionary = _pick(_test.own_properties(node))
	var hints: PackedStringArray = property.hint_string.split(",")
	var value = node.get(property.name)
	if property.type == TYPE_BOOL:
		value = not value
	elif property.type == TYPE_OBJECT and property.class_name != &"Node3D":
		value = _some_node(property.class_name)
	elif property.hint == PROPERTY_HINT_ENUM:
		value = _rng.randi() % hints.size()
	elif property.hint == PROPERTY_HINT_RANGE and property.type in [TYPE_INT, TYPE_FLOAT]:
		value = _rng.randf_range(float(hints[0]), float(hints[1]))
		value = deg_to_rad(value) if "radians_as_degrees" in hints else value
	_log("set %s to %s on" % [property.name, value], node)
	as_busy(node, node.set.bind(property.name, type_convert(value, property.type)))


func _disable(node: Node) -> void:
	_log("disable", node)
	if "enabled" in node and _rng.randf() < 0.5:
		as_busy(node, node.set.bind("enabled", false))
	# Godot Physics logs an error of its own for a game's joint to a disabled body.
	elif _test.is_jolt() or node.name not in [&"Handle", &"Link"]:
		var mode = _pick([Node.PROCESS_MODE_DISABLED, Node.PROCESS_MODE_ALWAYS])
		as_busy(node, node.set.bind("process_mode", mode))


func _reparent(node: Node) -> void:
	if node.is_inside_tree() and not _is_busy(node):
		_log("reparent", node)
		as_busy(node, node.reparent.bind(_pick([_test.loose_parts, _test.turned_parts])))


func _take_out(node: Node) -> void:
	if node.is_inside_tree() and not _is_busy(node):
		_log("take out", node)
		as_busy(node, node.get_parent().remove_child.bind(node))
		_removed.append(node)


func _free(node: Node) -> void:
	if _is_busy(node) or _rng.randf() < 0.5:
		_log("queue_free", node)
		node.queue_free()
	else:
		_log("free", node)
		nodes.erase(node)
		node.free()


func _recover(node: Node) -> void:
	_log("recover", node)
	as_busy(node, node.set.bind("process_mode", Node.PROCESS_MODE_INHERIT))
	if is_instance_valid(node) and "enabled" in node:
		as_busy(node, node.set.bind("enabled", true))
	settle()
