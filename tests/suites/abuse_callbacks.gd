extends "res://suites/abuse/suite.gd"
## Moving a node can call its script at once, in the middle of Heft's step. That script may free
## or remove other nodes.

const ALSO_THREADED := true
const Meddler := preload("res://suites/abuse/meddler.gd")

var _meddler: Meddler
var _strikes_in_ticks := true


func _ready() -> void:
	# Just before Heft's own step.
	process_physics_priority = (1 << 31) - 2
	process_priority = (1 << 31) - 2


func _physics_process(_delta: float) -> void:
	if _strikes_in_ticks:
		_arm()


func _process(_delta: float) -> void:
	if not _strikes_in_ticks:
		_arm()


func test_a_cap_s_script():
	await _meddle("buttons", "cap", ["finger"], [true])


func test_a_held_cube_s_script():
	await _meddle("grabbing", "cube", ["hand", "point", "post"], [false])


func test_a_held_sword_s_script():
	await _meddle("swords", "sword", ["hand", "endurance", "bot", "bot_sword"], [false])


func test_a_door_s_script():
	await _meddle("hinges", "door", ["hand"])


func test_a_drawer_s_script():
	await _meddle("sliders", "drawer", ["hand"])


func test_a_board_s_script():
	await _meddle("paddling", "board", ["water", "rider", "blade"])


func test_a_rider_s_script():
	await _meddle("paddling", "rider", ["water", "board", "blade"])


func test_the_script_of_a_glove_s_cargo():
	await _meddle("gloves", "box_1", ["field", "box_0", "box_2", "component_1"])


func test_the_script_of_a_pearl_s_cargo():
	await _meddle("pearls", "box_1", ["field", "box_0", "box_2", "component_1"])


## The script is on `role` in the middle one of three stations. It frees each of `victims` there,
## frees the two other stations, or takes its own station out of the tree.
func _meddle(family: String, role: String, victims: Array, phases := [true, false]) -> void:
	var missed := []
	for in_ticks in phases:
		for victim in victims + ["the others", "its own"]:
			var row := _build_row(family)
			var meddler: Node3D = row[1].parts[role]
			meddler.set_script(Meddler)
			meddler.deed = _strike.bind(row, victim)
			await seconds(0.65)
			_strikes_in_ticks = in_ticks
			_meddler = meddler
			await seconds(0.1)
			_meddler = null
			if not meddler.has_struck:
				missed.append([victim, in_ticks])
			stations.clear()
			for station in row.filter(func(one): return is_instance_valid(one.root)):
				station.root.free()
	check_equal("deeds that were never done", missed, [])
	build_station(family)
	await check_stations_work()


## Doors and drawers are kept awake.
func _build_row(family: String) -> Array:
	var row := []
	for index in 3:
		row.append(build_station(family, null, str(index)))
		row[index].root.position.z = 3.0 * SPACING * index
		add_child(row[index].root)
		for part in row[index].parts.values():
			if "value" in part:
				part.can_sleep = false
	return row


func _strike(row: Array, victim: String) -> void:
	stations.clear()
	if victim == "the others":
		row[0].root.free()
		row[2].root.free()
	elif victim == "its own":
		remove_child(row[1].root)
	else:
		row[1].parts[victim].free()


func _arm() -> void:
	if _meddler == null or _meddler.has_struck:
		return
	_meddler.set_notify_local_transform(true)
	# A move that Heft must flush to the server.
	_meddler.transform = _meddler.transform
	_meddler.is_armed = true
	_meddler.set_deferred("is_armed", false)
