extends Node
## Plays stations through the simulated controllers, prints what it measures, and quits: with
## status 1 if anything fell short.

const Act := preload("res://tour/act.gd")
const FrameTimer := preload("res://tour/frame_timer.gd")
const LateHeadset := preload("res://tour/late_headset.gd")

const ACTS: Dictionary[String, GDScript] = {
	"Kiosk": preload("res://tour/kiosk.gd"),
	"Buttons": preload("res://tour/buttons.gd"),
	"Grabbing": preload("res://tour/grabbing.gd"),
	"Mechanisms": preload("res://tour/mechanisms.gd"),
	"Swords": preload("res://tour/swords.gd"),
	"Glove": preload("res://tour/glove.gd"),
	"River": preload("res://tour/river.gd"),
	"Dungeon": preload("res://tour/dungeon.gd"),
}
## Seconds of game time for one station. A script error ends an act without waking the tour.
const TIME_LIMIT := 300.0
const AUDIO_FLUSH_MSEC := 300

var _demo: Node3D
var _titles: Array[String] = []
var _time_left := TIME_LIMIT


## With no titles it plays every act.
func _init(demo: Node3D, titles: Array[String]) -> void:
	_demo = demo
	for title in ACTS:
		if titles.is_empty() or title in titles:
			_titles.append(title)


func _ready() -> void:
	var player: HeftRig = _demo.get_node(^"Player")
	player.desktop.stop()
	if "--irregular" in OS.get_cmdline_user_args():
		player.simulated.unplug()
		player.simulated = LateHeadset.new(player.camera, OS.get_environment("HEFT_SEED").to_int())
		player.simulated.plug_in()
	if "--timed" in OS.get_cmdline_user_args():
		var timer := FrameTimer.new(player)
		add_child(timer)
		_demo.tree_exiting.connect(timer.print_times)
	var failures := 0
	for title in _titles:
		print(title)
		_time_left = TIME_LIMIT
		var act: Act = ACTS[title].new()
		act.player = player
		act.station = _demo.get_node(title if title == "Kiosk" else "Stations/" + title)
		await act.play()
		failures += act.failures
	print("Every station did its job." if failures == 0 else "%d fell short." % failures)
	_finish(failures == 0)


func _process(delta: float) -> void:
	_time_left -= delta
	if _time_left < 0.0:
		push_error("The tour is stuck at this station.")
		_finish(false)


func _finish(has_passed: bool) -> void:
	set_process(false)
	_demo.queue_free()
	await get_tree().create_timer(0.1).timeout
	# The audio thread lets go of stopped sounds in real time; sooner, Godot calls them leaks.
	OS.delay_msec(AUDIO_FLUSH_MSEC)
	await get_tree().create_timer(0.1).timeout
	get_tree().quit(0 if has_passed else 1)
