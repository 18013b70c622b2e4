extends RefCounted
## Writes one page of the reference. The words are the help's, and the types, defaults and units
## are read from a real node.

const Help := preload("res://reference/help.gd")

var _help: Help
var _node: Node
var _pages: Array


func _init(help: Help, node: Node, pages: Array) -> void:
	_help = help
	_node = node
	_pages = pages


func text(title: String) -> String:
	var parts := ["# " + title, "It extends `%s`. %s" % [_help.inherits, _words(_help.brief)]]
	parts.append(Help.markdown(_help.description, _pages))
	parts.append(_table("Properties", "member", ["Type", "Default"], _property_cells))
	parts.append(_table("Methods", "method", ["Returns"], _method_cells))
	parts.append(_table("Signals", "signal", [], func(entry): return [_signature(entry)]))
	# A script's constants are its own tuning.
	if _node.get_script() == null:
		parts.append(_table("Constants", "constant", ["Value"], _constant_cells))
	return "\n\n".join(parts.filter(func(part): return not part.is_empty())) + "\n"


func _table(title: String, kind: String, columns: Array, cells: Callable) -> String:
	var heads := ["Name"] + columns + ["Meaning"]
	var rows := ["## " + title, "", _row(heads), "|---".repeat(heads.size()) + "|"]
	var entries: Array = _help.entries[kind].filter(_is_public)
	for entry in entries:
		rows.append(_row(cells.call(entry) + [_words(entry.text)]))
	return "" if entries.is_empty() else "\n".join(rows)


## A script's helpers have no help, or start with an underscore.
func _is_public(entry: Dictionary) -> bool:
	var is_private: bool = _node.get_script() != null and entry.name.begins_with("_")
	return not is_private and not entry.text.is_empty()


func _property_cells(entry: Dictionary) -> Array:
	var property: Dictionary = _named(_node.get_property_list(), entry.name)
	return ["`%s`" % entry.name, _type_of(property), _default_of(property)]


func _method_cells(entry: Dictionary) -> Array:
	var method := _named(_node.get_method_list(), entry.name)
	return [_signature(entry), _type_of(method.return) if method else entry.returns]


func _constant_cells(entry: Dictionary) -> Array:
	return ["`%s`" % entry.name, str(ClassDB.class_get_integer_constant(_help.name, entry.name))]


func _signature(entry: Dictionary) -> String:
	var member := _named(_node.get_method_list() + _node.get_signal_list(), entry.name)
	var arguments: Array = entry.params.map(func(param): return param.name)
	if member:
		arguments = member.args.map(func(each): return "%s: %s" % [each.name, _type_of(each)])
	return "`%s(%s)`" % [entry.name, ", ".join(arguments)]


func _default_of(property: Dictionary) -> String:
	var value = _node.get(property.name)
	var hint: String = property.hint_string
	if property.hint == PROPERTY_HINT_ENUM and value is int:
		return "%d, %s" % [value, hint.get_slice(",", value).get_slice(":", 0)]
	if "radians_as_degrees" in hint:
		return _figure(value * 180.0 / PI) + "°" + _unit(hint).trim_prefix("°")
	if typeof(value) in [TYPE_FLOAT, TYPE_INT, TYPE_VECTOR2, TYPE_VECTOR3]:
		return ("%s %s" % [_figure(value), _unit(hint)]).strip_edges()
	return "`%s`" % var_to_str(value)


func _unit(hint: String) -> String:
	return hint.get_slice("suffix:", 1).get_slice(",", 0) if "suffix:" in hint else ""


func _figure(value) -> String:
	if value is Vector2 or value is Vector3:
		var axes := range(2 if value is Vector2 else 3)
		return "(%s)" % ", ".join(axes.map(func(axis): return _figure(value[axis])))
	return String.num(value, 4).trim_suffix(".0")


func _type_of(info: Dictionary) -> String:
	if info.type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "nothing"
	if info.type == TYPE_ARRAY and info.hint == PROPERTY_HINT_ARRAY_TYPE:
		return "Array[%s]" % info.hint_string
	return info.class_name if info.type == TYPE_OBJECT else type_string(info.type)


func _named(list: Array, name: String) -> Dictionary:
	var index := list.find_custom(func(each): return each.name == name)
	return {} if index < 0 else list[index]


func _words(help_text: String) -> String:
	return Help.markdown(help_text, _pages).replace("\n\n", " ").replace("\n", " ")


func _row(cells: Array) -> String:
	return "| %s |" % " | ".join(cells.map(func(cell): return cell.replace("|", "\\|")))
