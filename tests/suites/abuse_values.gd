extends "res://suites/abuse/suite.gd"
## Every property and argument, found by reflection, gets bad values while its node is at work.

const NUMBERS := [NAN, INF, -INF, 0.0, -1.0, 1e-30, 1e30, -1e30]
const INTEGERS := [0, -1, 1 << 31, 1 << 62, -(1 << 62)]

var _faults := []
var _accepted := []
var _tries := 0


func test_the_stations_hold_every_class():
	build_every_station()
	var missing := Array(ClassDB.get_inheriters_from_class(&"Node")).filter(
		func(type): return ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
	)
	# Classes that a game never makes have no set-up warnings.
	missing = missing.filter(
		func(type): return ClassDB.class_has_method(type, "get_setup_warnings")
	)
	check_at_least("classes", missing.size(), 15)
	for station in stations.values():
		for node in station.parts.values():
			missing.erase(node.get_class())
	check_equal("missing", missing, [])
	await check_stations_work()


func test_buttons():
	await _abuse("buttons", ["button"])


func test_grabbing():
	await _abuse("grabbing", ["hand", "cube", "point"])


func test_hinges():
	await _abuse("hinges", ["door"])


func test_sliders():
	await _abuse("sliders", ["drawer"])


func test_swords():
	await _abuse("swords", ["sword", "endurance", "bot"])


func test_paddling():
	await _abuse("paddling", ["water", "board", "blade"])


func test_gloves():
	await _abuse("gloves", ["field", "component_0"])


func test_pearls():
	await _abuse("pearls", ["field"])


func test_players():
	await _abuse("players", ["body", "climbable"])


func test_hands():
	await _abuse("hands", ["fist", "poser", "pose"])


func test_sockets():
	await _abuse("sockets", ["socket", "plug", "usable", "line"])


func test_stabs():
	await _abuse("stabs", ["tip", "striker", "stabbable"])


func test_a_hand_with_a_broken_transform():
	var grip := at(0, 1, 0)
	var body = add_cube(grip)
	var hand = add(&"HeftHand", {transform = grip})
	var broken := [
		at(NAN, 1, 0), at(INF, 1, 0), at(1e30, 1, 0), grip.scaled_local(Vector3.ONE * 1e-9)
	]
	for pose in broken:
		move_now(body, grip)
		await take(hand, body)
		hand.transform = pose
		await ticks(4)
		check("the body stays finite at %s" % pose.origin, simulated(body).is_finite())
		hand.transform = grip
		await ticks(4)
		hand.release()
	var messages := take_messages()
	accept_messages(messages.filter(func(message): return "HeftHand" in message))
	move_now(body, grip)
	await take(hand, body)
	check_at_most("mm from the hand afterwards", mm_from_hand(body, hand), 3.0)


func _abuse(family: String, roles: Array) -> void:
	var station := build_station(family)
	await seconds(0.5)
	for role in roles:
		var node: Node = station.parts[role]
		for property in own_properties(node):
			await _abuse_property(station, node, property)
		for method in own_methods(node):
			for index in method.args.size():
				await _abuse_argument(station, node, method, index)
	check_equal("faults in %d tries" % _tries, _faults, [])
	accept_messages(_accepted)
	await check_stations_work()


func _abuse_property(station: Station, node: Node, property: Dictionary) -> void:
	var title := "%s.%s" % [node.get_class(), property.name]
	var before = node.get(property.name)
	var messages := []
	for value in _bad_values(property, node):
		node.set(property.name, value)
		var kept = node.get(property.name)
		if not is_sound(kept):
			_faults.append("%s keeps %s" % [title, kept])
		await _play_on(station, node, "%s = %s" % [title, value])
		var logged := take_messages()
		_judge(title, logged, node, property.name, property.type == TYPE_OBJECT)
		messages += logged
		if not is_sound(value) and property.type != TYPE_OBJECT and messages.is_empty():
			_faults.append("%s = %s passes in silence" % [title, value])
	node.set(property.name, before)
	station.restart()
	await seconds(0.2)


func _abuse_argument(station: Station, node: Node, method: Dictionary, index: int) -> void:
	var argument: Dictionary = method.args[index]
	var title := "%s.%s(%s)" % [node.get_class(), method.name, argument.name]
	for value in _bad_values(argument, node):
		var arguments: Array = method.args.map(func(other): return type_convert(1, other.type))
		arguments[index] = value
		var answer = node.callv(method.name, arguments)
		if not is_sound(answer):
			_faults.append("%s answers %s to %s" % [title, answer, value])
		await _play_on(station, node, "%s with %s" % [title, value])
		_judge(title, take_messages(), node, method.name, argument.type == TYPE_OBJECT)
	station.restart()
	await seconds(0.2)


func _bad_values(slot: Dictionary, node: Node) -> Array:
	var makers := {
		TYPE_BOOL: func(): return [false, true],
		TYPE_INT: func(): return INTEGERS,
		TYPE_FLOAT: func(): return NUMBERS,
		TYPE_VECTOR2: func(): return NUMBERS.map(func(x): return Vector2(x, x)),
		TYPE_VECTOR3: func(): return NUMBERS.map(func(x): return Vector3(x, x, x)),
		TYPE_TRANSFORM3D:
		func(): return NUMBERS.map(func(x): return Transform3D(Basis() * x, Vector3(x, x, x))),
		TYPE_STRING_NAME: func(): return [&"", &"no such action"],
		TYPE_PACKED_STRING_ARRAY:
		func(): return [PackedStringArray([""]), PackedStringArray(["no such group"])],
		TYPE_OBJECT: _bad_nodes.bind(slot.class_name, node),
	}
	return makers[slot.type].call()


func _bad_nodes(type: StringName, node: Node) -> Array:
	var freed = create(type)
	freed.free()
	var outside = create(type)
	tree_exited.connect(outside.free)
	var values := [null, freed, outside, add(&"Timer")]
	# Itself and its parent, which would chase their own tails.
	return values + [node, node.get_parent()].filter(func(other): return other.is_class(type))


func _play_on(station: Station, node: Node, deed: String) -> void:
	_tries += 1
	await ticks(4)
	var getter := find_unsound_getter(node)
	if getter:
		_faults.append("after %s, %s is unsound" % [deed, getter])
	for role in station.parts:
		var part: Node = station.parts[role]
		var state := [part.global_transform] if part is Node3D else []
		if part is RigidBody3D:
			state += [simulated(part), part.linear_velocity, part.angular_velocity]
		if not is_sound(state):
			_faults.append("after %s, the %s is not finite" % [deed, role])
	for pulse in left.pulses + right.pulses:
		if not is_sound(pulse.values()):
			_faults.append("after %s, a pulse is not finite" % deed)


## A value earns one message at most, which names the node's class. Godot itself refuses a node of
## the wrong class, with a message that names the member.
func _judge(title: String, messages: Array, node: Node, member: String, is_node: bool) -> void:
	var is_clear := func(message):
		return node.get_class() in message or is_node and member in message
	# `callv` adds a message of its own to any call that is refused.
	if messages.filter(func(message): return not "'callv'" in message).size() > 1:
		_faults.append("%s logs %d messages" % [title, messages.size()])
	_accepted += messages.filter(is_clear)
