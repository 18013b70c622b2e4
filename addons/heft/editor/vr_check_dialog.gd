@tool
extends AcceptDialog
## Lists the VR checks. A setting changes only when its own button is pressed.

const VrCheck := preload("vr_check.gd")

var _checks := VrCheck.all()
var _marks: Array[TextureRect] = []
var _fixes: Array[Button] = []
var _summary := Label.new()
var _restart: Button


func _init() -> void:
	title = "Check Project for VR"
	ok_button_text = "Close"
	var gap := roundi(12 * EditorInterface.get_editor_scale())
	var rows := GridContainer.new()
	rows.columns = 3
	rows.add_theme_constant_override(&"h_separation", gap)
	rows.add_theme_constant_override(&"v_separation", gap)
	for check: VrCheck in _checks:
		_add_row(rows, check)
	var page := VBoxContainer.new()
	page.add_child(rows)
	page.add_child(HSeparator.new())
	page.add_child(_summary)
	add_child(page)
	_restart = add_button("Save & Restart")
	_restart.hide()
	_restart.pressed.connect(EditorInterface.restart_editor)
	about_to_popup.connect(_refresh)


func _add_row(rows: GridContainer, check: VrCheck) -> void:
	var mark := TextureRect.new()
	mark.stretch_mode = TextureRect.STRETCH_KEEP_CENTERED
	_marks.append(mark)
	rows.add_child(mark)

	var text := VBoxContainer.new()
	text.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	text.add_theme_constant_override(&"separation", 0)
	var heading := Label.new()
	heading.text = check.title
	heading.theme_type_variation = &"HeaderSmall"
	text.add_child(heading)
	var reason := Label.new()
	reason.text = check.reason
	text.add_child(reason)
	rows.add_child(text)

	var fix := Button.new()
	fix.name = check.title
	fix.tooltip_text = "Sets %s to %s." % [check.setting, check.fixed_value]
	fix.size_flags_vertical = Control.SIZE_SHRINK_CENTER
	fix.pressed.connect(_fix.bind(check))
	_fixes.append(fix)
	rows.add_child(fix)


func _fix(check: VrCheck) -> void:
	var error := check.fix()
	if error == OK and check.needs_restart:
		_restart.show()
	_refresh()
	if error != OK:
		_summary.text = "Nothing changed: project.godot cannot be saved (%s)." % error_string(error)


func _refresh() -> void:
	var failing := 0
	for index: int in _checks.size():
		var passes := _checks[index].passes()
		var icon := &"StatusSuccess" if passes else &"StatusWarning"
		_marks[index].texture = EditorInterface.get_editor_theme().get_icon(icon, &"EditorIcons")
		_fixes[index].disabled = passes
		_fixes[index].text = "OK" if passes else _checks[index].fix_label
		failing += int(not passes)
	if failing > 0:
		_summary.text = "%d of %d settings need a change." % [failing, _checks.size()]
	elif _restart.visible:
		_summary.text = "The project is ready for VR once the editor has restarted."
	else:
		_summary.text = "The project is ready for VR."
