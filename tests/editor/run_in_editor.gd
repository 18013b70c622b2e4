@tool
extends EditorPlugin
## Plays tests inside the real editor. It only reports; xtask judges the log.
## Arguments: the tests, as `editor.SUITE.TEST`.

const Report := preload("res://support/report.gd")
const ErrorWatch := preload("res://support/error_watch.gd")

var _watch := ErrorWatch.new()


func _ready() -> void:
	OS.add_logger(_watch)
	await _wait_for_the_editor()
	for title in OS.get_cmdline_user_args():
		Report.send("begin", title)
		_watch.has_seen_script_error = false
		var test: Node = load("res://editor/suites/%s.gd" % title.get_slice(".", 1)).new()
		add_child(test)
		test.start("test_" + title.get_slice(".", 2))
		while not test.is_finished and not _watch.has_seen_script_error:
			await get_tree().process_frame
		await test.close_scenes()
		test.queue_free()
		await get_tree().process_frame
		Report.send("end")
	OS.remove_logger(_watch)
	get_tree().quit()


func _wait_for_the_editor() -> void:
	await get_tree().process_frame
	var files := EditorInterface.get_resource_filesystem()
	var quiet_frames := 0
	while quiet_frames < 30:
		await get_tree().process_frame
		var is_busy := files.is_scanning() or files.get_filesystem().get_subdir_count() == 0
		quiet_frames = 0 if is_busy else quiet_frames + 1
