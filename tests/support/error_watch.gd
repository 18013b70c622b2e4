extends Logger
## Hears the errors and warnings that Godot logs, once it is given to `OS.add_logger`.

## All but the warning about a busy machine, which the judge in gdext-test-utils also lets off.
var messages: Array[String] = []
## A script error ends a coroutine without waking its caller, so a runner has to be told.
var has_seen_script_error := false

var _let_off := OS.get_environment("HEFT_TEST_BUSY_MACHINE")


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_notify: bool,
	type: int,
	_backtraces: Array[ScriptBacktrace]
) -> void:
	var message := code if rationale.is_empty() else rationale
	if _let_off.is_empty() or not message.begins_with(_let_off):
		messages.append(message)
	if type == ERROR_TYPE_SCRIPT:
		has_seen_script_error = true
