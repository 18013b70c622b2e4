extends "res://suites/holding/suite.gd"
## The base of the abuse suites: stations that play by themselves, and reflection on Heft's classes.

const ErrorWatch := preload("res://support/error_watch.gd")
const Station := preload("res://suites/abuse/station.gd")
const Stations := preload("res://suites/abuse/stations.gd")
const SPACING := 5.0

## By family.
var stations := {}

var _listener := ErrorWatch.new()
var _methods := {}


func _enter_tree() -> void:
	OS.add_logger(_listener)
	ticked.connect(_advance_stations)


func _exit_tree() -> void:
	OS.remove_logger(_listener)


## Stations stand in a row along X. With no parent it stays outside the tree.
func build_station(family: String, parent: Node = self, label := family) -> Station:
	var kinds := Stations.kinds()
	var station: Station = kinds[family].new(self, at(SPACING * kinds.keys().find(family), 0, 0))
	stations[label] = station
	if parent:
		parent.add_child(station.root)
	return station


func build_every_station(parent: Node = self, prefix := "") -> void:
	for family in Stations.kinds():
		build_station(family, parent, prefix + family)


func check_stations_work() -> void:
	for station in stations.values():
		station.restart()
	await until(func(): return stations.values()[0].time >= 1.6, 60.0)
	var faults := []
	for label in stations:
		var fault: String = stations[label].find_fault()
		if fault:
			faults.append("%s: %s" % [label, fault])
	check_equal("faults in %d stations" % stations.size(), faults, [])


## Brings a far body near, as a game would before a grab from a script. On a lever tens of metres
## long, a turn of the wrist would rightly give it any speed.
func summon(body: Node3D, hand: Node3D) -> void:
	if not "value" in body and body.global_position.distance_to(hand.global_position) > 2.0:
		body.global_position = hand.global_position


## Calls that a playing station makes go through this if they can emit, so a suite knows of them.
func perform(deed: Callable) -> void:
	deed.call()


func is_heft(node: Object) -> bool:
	return ClassDB.class_get_api_type(node.get_class()) == ClassDB.API_EXTENSION


func own_properties(node: Object) -> Array:
	var listed := ClassDB.class_get_property_list(node.get_class(), true)
	return listed.filter(func(property): return property.type != TYPE_NIL)


## Without the accessors of its properties, and what a script is meant to override.
func own_methods(node: Object) -> Array:
	if node.get_class() in _methods:
		return _methods[node.get_class()]
	var accessors := []
	for property in own_properties(node):
		accessors.append(ClassDB.class_get_property_getter(node.get_class(), property.name))
		accessors.append(ClassDB.class_get_property_setter(node.get_class(), property.name))
	var is_public := func(method): return not (method.name in accessors or method.name[0] == "_")
	var methods := ClassDB.class_get_method_list(node.get_class(), true).filter(is_public)
	for method in methods:
		for argument in method.args:
			# An untyped argument is a node, taken so in order to refuse a freed one gently.
			if argument.type == TYPE_NIL:
				argument.type = TYPE_OBJECT
				argument.class_name = &"RigidBody3D" if argument.name == "body" else &"Node3D"
	_methods[node.get_class()] = methods
	return methods


func is_sound(value) -> bool:
	if value is float:
		return is_finite(value)
	if value is Vector2 or value is Vector3 or value is Transform3D:
		return value.is_finite()
	if value is Array or value is PackedVector3Array:
		return Array(value).all(is_sound)
	return typeof(value) != TYPE_OBJECT or is_instance_valid(value) or is_same(value, null)


## The name of the first getter of a Heft node that answers NaN, infinity or a freed node.
func find_unsound_getter(node: Node) -> String:
	for method in own_methods(node):
		var is_getter: bool = method.name.begins_with("get_") and method.args.is_empty()
		if (
			is_getter
			and method.name != "get_setup_warnings"
			and not is_sound(node.call(method.name))
		):
			return method.name
	return ""


## The errors and warnings since the last call.
func take_messages() -> Array[String]:
	var messages := _listener.messages
	_listener.messages = []
	return messages


## Tells the judge of messages that a test has examined and accepts.
func accept_messages(messages: Array) -> void:
	var counts := {}
	for message in messages:
		var opening: String = message.get_slice("\n", 0).get_slice(": ", 0).strip_edges()
		counts[opening] = counts.get(opening, 0) + 1
	var lines := counts.keys()
	# Longest first, since the judge matches parts of messages.
	lines.sort_custom(func(a, b): return a.length() > b.length())
	for line in lines:
		expect_logged(line, counts[line])


func _advance_stations(delta: float) -> void:
	for station in stations.values():
		station.advance(delta)
