extends Logger
## A script error ends a coroutine without waking its caller, so a runner has to be told.

var has_seen_one := false


func _log_error(_function, _file, _line, _code, _rationale, _notify, type, _backtraces):
	if type == ERROR_TYPE_SCRIPT:
		has_seen_one = true
