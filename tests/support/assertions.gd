extends Node3D
## What a test can claim. Each assertion prints its figure, and returns whether it held.

const Report := preload("res://support/report.gd")


func check(claim: String, holds: bool) -> bool:
	return _report(holds, claim if holds else "not so: " + claim)


func check_equal(label: String, value, wanted) -> bool:
	var is_comparable := typeof(value) == typeof(wanted) or _are_alike(value, wanted)
	return _compare(label, value, is_comparable and value == wanted, _show(wanted))


func check_at_most(label: String, value: float, limit: float) -> bool:
	return _compare(label, value, value <= limit, "at most " + _show(limit))


func check_at_least(label: String, value: float, limit: float) -> bool:
	return _compare(label, value, value >= limit, "at least " + _show(limit))


func check_between(label: String, value: float, low: float, high: float) -> bool:
	var holds := low <= value and value <= high
	return _compare(label, value, holds, "%s to %s" % [_show(low), _show(high)])


## For numbers and vectors.
func check_near(label: String, value, wanted, tolerance: float) -> bool:
	var difference = value - wanted
	var error: float = absf(difference) if _is_number(difference) else difference.length()
	var bounds := "%s within %s" % [_show(wanted), _show(tolerance)]
	return _compare(label, value, error <= tolerance, bounds)


## Exactly `count` errors or warnings that contain `text` must be logged during this test.
func expect_logged(text: String, count := 1) -> void:
	Report.send("expect", "%d %s" % [count, text])


## Prints a figure without asserting anything of it.
func note(label: String, value) -> void:
	Report.send("figure", "%s %s" % [label, _show(value)])


## Use as `if skip_unless(is_jolt(), "why"): return`.
func skip_unless(applies: bool, reason: String) -> bool:
	if not applies:
		Report.send("skip", reason)
	return not applies


func _compare(label: String, value, holds: bool, wanted: String) -> bool:
	var figure := "%s %s" % [label, _show(value)]
	return _report(holds, figure if holds else "%s, wanted %s" % [figure, wanted])


func _report(holds: bool, text: String) -> bool:
	Report.send("held" if holds else "broke", text)
	return holds


## GDScript refuses to compare most values of different types.
func _are_alike(a, b) -> bool:
	var kinds := [[TYPE_INT, TYPE_FLOAT], [TYPE_STRING, TYPE_STRING_NAME], [TYPE_NIL, TYPE_OBJECT]]
	return kinds.any(func(kind): return typeof(a) in kind and typeof(b) in kind)


func _is_number(value) -> bool:
	return value is float or value is int


func _show(value) -> String:
	return String.num(value, 4) if typeof(value) == TYPE_FLOAT else str(value)
