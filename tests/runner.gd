extends SceneTree
## Plays tests of one suite, each in a fresh world. It only reports; xtask judges the log.
## Arguments: the suite's path, a seed, then the tests as `suite.test`.

const Headset := preload("res://support/headset.gd")
const Report := preload("res://support/report.gd")
const ErrorWatch := preload("res://support/error_watch.gd")

var _headset := Headset.new()
var _watch := ErrorWatch.new()
var _tick_rate := Engine.physics_ticks_per_second


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var suite: GDScript = load(arguments[0])
	if suite == null or not suite.can_instantiate():
		quit(1)
		return
	OS.add_logger(_watch)
	_headset.plug_in()
	await _headset.frame_began
	for title in arguments.slice(2):
		await _run(suite, title, hash(arguments[1] + title))
	await process_frame
	_headset.unplug()
	OS.remove_logger(_watch)
	quit()


func _run(suite: GDScript, title: String, random_seed: int) -> void:
	await _align_ticks_with_frames()
	Report.send("begin", title)
	_watch.has_seen_script_error = false
	var orphans := _count_orphans()
	var test: Node3D = suite.new()
	test.name = "World"
	root.add_child(test)
	test.start("test_" + title.get_slice(".", 1), _headset, random_seed)
	while not test.is_finished and not _watch.has_seen_script_error:
		if test.elapsed > test.time_limit:
			Report.send("broke", "still running after %d simulated seconds" % test.time_limit)
			break
		await _headset.hands_moved
	await _clean_up_after(test)
	if _count_orphans() > orphans:
		Report.send("broke", "nodes left outside the tree: %d" % (_count_orphans() - orphans))
	Report.send("end")


func _clean_up_after(test: Node3D) -> void:
	test.stop()
	paused = false
	physics_interpolation = false
	Engine.time_scale = 1.0
	Engine.physics_ticks_per_second = _tick_rate
	for _frame in 3:
		await _headset.frame_began
	_headset.remove_hands()
	XRServer.world_scale = 1.0


## With unequal rates, a test must start at the same point of the pattern of ticks and frames
## whichever tests came before it, or a failure might not repeat when it is run alone.
func _align_ticks_with_frames() -> void:
	await _headset.frame_began
	while Engine.get_process_frames() * _tick_rate % _headset.frame_rate != 0:
		await _headset.frame_began


func _count_orphans() -> int:
	return int(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT))
