extends "res://bench/scene.gd"
## Every family in play at once. Each round of it makes new things to hold and frees the old ones.

const ROUND_SECONDS := 6.0
## Caches and buffers are still filling during this share of the run.
const WARM_UP_SHARE := 0.1
const FLAT_MEBIBYTES := 1.0

var _hand
var _glove
var _board
var _props := []
var _round := -1
var _counts := {grabs = 0, pick_ups = 0, presses = 0, clashes = 0, splashes = 0}
var _mebibytes := PackedFloat64Array()
var _objects := PackedFloat64Array()


func prepare() -> void:
	add_floor()
	_hand = add(&"HeftHand", {}, right.controller)
	_glove = add(&"WhaliumGlove", {}, left.controller)
	_count(_hand.grabbed, "grabs", 1)
	_count(_glove.picked_up, "pick_ups", 1)
	_count(add(&"TraceButton", {position = Vector3(2, 0.87, 0)}).pressed, "presses", 0)
	for side in 2:
		var stance := at(10, 0, 0, turned(Vector3.UP, 180 * side)) * at(0, 0, 0.9)
		var sword = add_sword(&"SpringSword", stance * at(0.2, 1.2, -0.2, UPRIGHT))
		add(&"SwordBot", {transform = stance, style = 1 + side, sword = sword})
		_count(sword.clashed, "clashes", 3)
	add(&"HeftWater", {position = Vector3(0, -10, 0)})
	var hull := Shapes.box(Vector3(0.8, 0.15, 3.2))
	_board = add_body(&"PaddleBoard", hull, at(0, -10, 0), {mass = 90.0})
	_board.rider = add(&"Node3D", {position = _board.position})
	var blade = add(&"PaddleBlade", {board = _board, position = Vector3(0.6, 1, 0)}, _board.rider)
	_count(blade.entered_water, "splashes", 1)
	await seconds(0.1)


func act(time: float) -> void:
	var angle := TAU * time / ROUND_SECONDS
	right.position = Vector3(2, 1.05 + 0.15 * cos(2.0 * angle), 0)
	left.pose = at(-2, 1, 0, Basis(Vector3.UP, 0.5 * sin(angle)))
	var blade: Node3D = _board.rider.get_child(0)
	blade.position = Vector3(0.6, 0.5 * cos(5.0 * angle), -0.7 * sin(5.0 * angle))
	if floori(time / ROUND_SECONDS) > _round:
		_round += 1
		_begin_round()


func fault() -> String:
	var idle := _counts.keys().filter(func(event): return _counts[event] == 0)
	return "there were no %s" % ", ".join(idle) if idle else ""


func summary() -> String:
	var warm := ceili(_mebibytes.size() * WARM_UP_SHARE)
	var is_flat := _mebibytes[-1] - _mebibytes[warm] < FLAT_MEBIBYTES
	is_flat = is_flat and _objects[-1] <= _objects[warm]
	var figures := [_mebibytes[warm], _mebibytes[-1], _objects[warm], _objects[-1]]
	figures += ["flat" if is_flat else "GROWING", _counts]
	if is_nan(_mebibytes[-1]):
		return "not measured, since this system has no /proc"
	return "%.2f to %.2f MiB and %d to %d objects after the first tenth, which is %s. %s" % figures


func _begin_round() -> void:
	_mebibytes.append(_resident_mebibytes())
	_objects.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	right.pulses.clear()
	left.pulses.clear()
	for prop in _props:
		prop.free()
	_props = [add_body(&"VelocityGrabbable", Shapes.cube(0.1), right.pose)]
	for index in 5:
		_props.append(add_body(&"RigidBody3D", Shapes.cube(0.2), at(0.3 * index - 2.6, 0.1, -2)))
		add(&"WhaliumComponent", {}, _props.back())
	await seconds(0.05)
	_hand.grab(_props[0])
	_glove.start_pull()
	await seconds(ROUND_SECONDS * 0.7)
	# In every other round the things are freed while still held.
	if _round % 2 == 0:
		_hand.release()
		_glove.start_push()
		await seconds(0.5)
		_glove.stop()


func _count(source: Signal, event: String, argument_count: int) -> void:
	var add_one := func(): _counts[event] += 1
	source.connect(add_one.unbind(argument_count) if argument_count else add_one)


## Of the whole process, because Godot's own figure leaves out what Rust allocates.
func _resident_mebibytes() -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("VmRSS:"):
			return line.to_int() / 1024.0
	return NAN
