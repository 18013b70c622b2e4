extends "res://suites/abuse/suite.gd"
## A seeded random player drives every node at once. HEFT_RANDOM_TICKS sets for how long.

const ALSO_THREADED := true
const Ledger := preload("res://suites/abuse/ledger.gd")
const Player := preload("res://suites/abuse/player.gd")
const DEFAULT_TICKS := 2000
## Each round begins with new stations, and ends with an audit of borrowed settings.
const ROUND_TICKS := 500
const DEEDS_A_TICK := 0.1
## Twice the speed of a sword's tip at Jolt's greatest spin, and then some.
const RUNAWAY_SPEED := 120.0
const BOUNDS := AABB(Vector3(-15, -8, -20), Vector3(90, 30, 40))
## Godot's joints lose track of their own signals when their bodies come and go, and the player
## offers sockets things that they must refuse.
const EXPECTED := ["'Joint3D::_body_exit_tree'", "so it cannot be seated"]

## Where the player puts what it reparents.
var loose_parts: Node3D
var turned_parts: Node3D

var _player := Player.new(self)
var _ledger := Ledger.new()
var _fault := ""
var _top_speed := 0.0
var _expected_messages := []


func test_nothing_breaks():
	var wanted := int(OS.get_environment("HEFT_RANDOM_TICKS"))
	var first_tick := Engine.get_physics_frames()
	var last_tick := first_tick + (wanted if wanted > 0 else DEFAULT_TICKS)
	var object_counts := []
	time_limit = INF
	ticked.connect(_player.walk)
	ticked.connect(func(_delta): _player.maybe_act(DEEDS_A_TICK / 2))
	while Engine.get_physics_frames() < last_tick and _fault.is_empty():
		await _play_a_round()
		object_counts.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	_inspect_log()
	accept_messages(_expected_messages)
	note("ticks", Engine.get_physics_frames() - first_tick)
	note("deeds", _player.deed_count)
	note("top m/s", _top_speed)
	if check_equal("fault", _fault, ""):
		check_at_least("signals", _player.handler_count, 100)
		check_at_most(
			"objects gained after the first round", object_counts[-1] - object_counts[0], 20
		)


func perform(deed: Callable) -> void:
	_player.as_busy(deed.get_object(), deed)


func is_in_bounds(node: Node3D) -> bool:
	return BOUNDS.has_point(node.global_position)


func _play_a_round() -> void:
	_build_the_world()
	_player.is_playing = true
	var last_tick := Engine.get_physics_frames() + ROUND_TICKS
	while Engine.get_physics_frames() < last_tick and _fault.is_empty():
		_player.move_hands()
		_player.maybe_act(DEEDS_A_TICK / 2)
		await frames()
		_inspect()
	_player.is_playing = false
	_player.settle()
	var roots := stations.values().map(func(station): return station.root)
	stations.clear()
	if _fault.is_empty():
		await _audit()
	await clear(roots + [loose_parts, turned_parts] + _living_nodes())


func _build_the_world() -> void:
	get_tree().physics_interpolation = rng.randf() < 0.3
	origin.transform = Transform3D()
	loose_parts = add(&"Node3D")
	turned_parts = add(&"Node3D", {transform = at(3, 0, 1, turned(Vector3.UP, 40))})
	build_every_station()
	var nodes := [
		add(&"HeftHand", {}, right.controller),
		add(&"HeftHand", {}, left.controller),
		add(&"WhaliumGlove", {}, left.controller),
		add(&"PaddleBlade", {board = stations.paddling.parts.board}, right.controller),
		add(&"WhaliumComponent", {}, stations.grabbing.parts.cube),
		add(&"WhaliumComponent", {}, stations.swords.parts.sword),
	]
	for station in stations.values():
		nodes += station.parts.values()
	_player.nodes.clear()
	for node in nodes:
		_player.adopt(node)
		# A mechanism, a board and a hand set their own physics for as long as they live.
		if (
			node is RigidBody3D
			and not ("value" in node or "rider" in node or "return_distance" in node)
		):
			_ledger.enter(node)


func _living_nodes() -> Array:
	return _player.nodes.filter(func(node): return is_instance_valid(node))


func _fail(fault: String) -> void:
	if _fault.is_empty():
		_fault = "%s; after %s" % [fault, "; ".join(_player.last_deeds)]


func _inspect_log() -> void:
	for message in take_messages():
		if EXPECTED.any(func(text): return text in message):
			_expected_messages.append(message)
		else:
			_fail("logged: " + message)


func _inspect() -> void:
	_inspect_log()
	var nodes := _living_nodes()
	for node in nodes:
		if node is RigidBody3D and node.is_inside_tree():
			_inspect_body(node)
	var sample: Node = nodes[rng.randi() % nodes.size()]
	if is_heft(sample) and find_unsound_getter(sample):
		_fail("%s.%s is unsound" % [sample.name, find_unsound_getter(sample)])
	if sample.has_method("get_held") and sample.get_held():
		var knows := func(node): return node.has_method("get_hands") and sample in node.get_hands()
		if not ([sample.get_held()] + sample.get_held().get_children()).any(knows):
			_fail("%s holds a body that does not know it" % sample.name)


func _inspect_body(body: RigidBody3D) -> void:
	var speed := body.linear_velocity.length()
	_top_speed = maxf(_top_speed, speed)
	if not (body.global_transform.is_finite() and body.angular_velocity.is_finite()):
		_fail("%s is not finite" % body.name)
	elif not speed <= RUNAWAY_SPEED:
		var hands: Array = body.get_hands() if body.has_method("get_hands") else []
		var gaps := hands.map(func(hand): return body.to_local(hand.global_position).length())
		_fail("%s runs away at %d m/s, %s m from its hands" % [body.name, speed, gaps])
	elif not is_in_bounds(body) and not "value" in body:
		move_now(body, at(rng.randf_range(0, 35), 3, 0))
		body.linear_velocity = Vector3.ZERO


## Turns every Heft node off and parts the bodies. Each must then be as it began.
func _audit() -> void:
	var nodes := _living_nodes()
	for node in nodes:
		node.process_mode = Node.PROCESS_MODE_INHERIT
		if is_heft(node) and not node is RigidBody3D:
			node.enabled = false
		if node.has_method("resume"):
			node.stop()
			node.resume()
			node.enabled = false
	await ticks(3)
	nodes = _living_nodes()
	for index in nodes.size():
		if nodes[index] is RigidBody3D and not "value" in nodes[index]:
			move_now(nodes[index], at(4 * index, 50, 0))
	await ticks(10)
	# A thrown body is watched for hits until it is disabled or at rest.
	for node in _living_nodes().filter(is_heft):
		node.enabled = false
	await ticks(3)
	for change in _ledger.find_changes():
		_fail(change)
	_inspect_log()
