extends SceneTree
## Prints the benchmark table. Arguments: `--rounds=N`, `--minutes=N` for the memory case, and
## words, one of which a case's name must contain.
##
## Every scene plays the same frames in each round, and the scenes of a case take turns. A frame's
## time is its fastest over the rounds, so other work on the machine drops out and slow frames stay.

const Cases := preload("res://bench/cases.gd")
const ContentCases := preload("res://bench/content_cases.gd")
const ErrorWatch := preload("res://support/error_watch.gd")
const Headset := preload("res://support/headset.gd")
const Memory := preload("res://bench/memory.gd")
const Scene := preload("res://bench/scene.gd")
const Timing := preload("res://bench/timing.gd")

var _headset := Headset.new()
## An error would leave a scene doing less than it should, and so looking fast.
var _watch := ErrorWatch.new()
var _options := {rounds = 7, minutes = 60}
var _filters: Array[String] = []
var _frame_started := 0
var _frame_microseconds := 0


func _initialize() -> void:
	OS.add_logger(_watch)
	_read_arguments()
	_headset.frame_rate = Scene.FRAME_RATE
	# The scripted hands, and all that this script does, fall between these two signals.
	_headset.frame_began.connect(_stop_clock)
	_headset.hands_moved.connect(_start_clock)
	_headset.plug_in()
	await _headset.frame_began
	var cases := Cases.all().filter(func(case): return _is_wanted(case.name))
	# The joints of Godot Physics have no springs.
	if ProjectSettings.get_setting("physics/3d/physics_engine") != "Jolt Physics":
		cases = cases.filter(func(case): return not case.has("needs_springs"))
	var content := ContentCases.all().filter(func(case): return _is_wanted(case.name))
	var names := (Cases.all() + content).map(func(case): return case.name) + ["memory"]
	if not names.any(_is_wanted):
		push_error("No case matches %s." % [_filters])
	# First, because memory that other cases have freed would hide growth.
	if _is_wanted("memory"):
		await _measure_memory()
	if not cases.is_empty():
		print("\n| Name | Case | µs | Baseline | µs | Ratio | Target | Met | Notes |")
		print("|---|---|---|---|---|---|---|---|---|")
	for case in cases:
		await _measure(case)
	if not content.is_empty():
		print("\nEach cell is the mean and the worst frame, in milliseconds.\n")
		print(
			"| Name | Size | Heft | Baseline | A tenth | Baseline | Growth | Baseline | Met | Notes |"
		)
		print("|---|---|---|---|---|---|---|---|---|---|")
	for case in content:
		await _measure_content(case)
	await process_frame
	_finish()


func _process(_delta: float) -> bool:
	if not _watch.messages.is_empty():
		_finish()
	return false


func _finish() -> void:
	_headset.unplug()
	OS.remove_logger(_watch)
	quit(int(not _watch.messages.is_empty()))


func _read_arguments() -> void:
	for argument in OS.get_cmdline_user_args():
		var option := argument.trim_prefix("--").get_slice("=", 0)
		var value := argument.get_slice("=", 1).to_int()
		if not argument.begins_with("--"):
			_filters.append(argument)
		elif option in _options and value > 0:
			_options[option] = value
		else:
			push_error("%s is neither --rounds=N nor --minutes=N." % argument)


func _is_wanted(case_name: String) -> bool:
	return _filters.is_empty() or _filters.any(func(word): return word in case_name)


func _start_clock() -> void:
	_frame_started = Time.get_ticks_usec()


func _stop_clock() -> void:
	_frame_microseconds = Time.get_ticks_usec() - _frame_started


func _measure(case: Dictionary) -> void:
	var timings := await _play_rounds(case)
	var costs: Vector2 = case.costs.call(timings)
	var ratio := costs.x / costs.y
	var cells := [case.name, case.title, costs.x, case.baseline, costs.y, ratio, case.target]
	cells += ["yes" if costs.y > 0.0 and ratio <= case.target else "NO", _notes(timings)]
	print("| %s | %s | %.1f | %s | %.1f | %.2f | %.2f | %s | %s |" % cells)


func _measure_content(case: Dictionary) -> void:
	var of := await _play_rounds(case)
	var cells := [case.name, case.size]
	for timing: Timing in of.values():
		cells.append("%.2f, %.2f" % [timing.mean() / 1000.0, timing.worst() / 1000.0])
	cells += [of.heft.mean() / of.small_heft.mean(), of.baseline.mean() / of.small_baseline.mean()]
	var is_met := ContentCases.is_met(case, of.heft, of.baseline)
	is_met = is_met and ContentCases.is_met(case, of.small_heft, of.small_baseline)
	cells += ["yes" if is_met else "NO", _notes(of)]
	print("| %s | %d | %s | %s | %s | %s | %.1f | %.1f | %s | %s |" % cells)


func _play_rounds(case: Dictionary) -> Dictionary:
	var timings := {}
	for _round in _options.rounds:
		for side in case.scenes:
			await _play(case.scenes[side].call(), timings.get_or_add(side, Timing.new()))
	return timings


func _notes(timings: Dictionary) -> String:
	var noted := timings.keys().filter(func(side): return timings[side].note)
	return "; ".join(noted.map(func(side): return "%s: %s" % [side, timings[side].note]))


func _play(scene: Scene, timing: Timing) -> void:
	await _open(scene)
	for frame in scene.timed_frames:
		scene.act(frame / float(Scene.FRAME_RATE))
		await _headset.frame_began
		timing.record(frame, _frame_microseconds)
	timing.note = scene.summary()
	await _close(scene)


func _measure_memory() -> void:
	var scene := Memory.new()
	await _open(scene)
	for frame in _options.minutes * 60 * Scene.FRAME_RATE:
		scene.act(frame / float(Scene.FRAME_RATE))
		await _headset.frame_began
	print("\nMemory over %d minutes of play: %s" % [_options.minutes, scene.summary()])
	await _close(scene)


func _open(scene: Scene) -> void:
	Engine.physics_ticks_per_second = scene.tick_rate
	root.add_child(scene)
	await scene.open(_headset)


func _close(scene: Scene) -> void:
	if scene.fault():
		push_error("%s: %s" % [scene.get_script().resource_path, scene.fault()])
	scene.queue_free()
	for _frame in 3:
		await _headset.frame_began
	_headset.remove_hands()
