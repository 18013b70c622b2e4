extends RefCounted
## The help of one class or script, read from Godot's XML and turned into Markdown.

const KINDS := ["member", "method", "signal", "constant"]

var name := ""
var inherits := ""
var brief := ""
var description := ""
## For each kind, a list of the XML's attributes with `text` added, and `params` and `returns`.
var entries := {"member": [], "method": [], "signal": [], "constant": []}


func _init(xml: PackedByteArray) -> void:
	var parser := XMLParser.new()
	parser.open_buffer(xml)
	var entry := {}
	var tag := ""
	while parser.read() == OK:
		match parser.get_node_type():
			XMLParser.NODE_ELEMENT:
				tag = parser.get_node_name()
				var attributes := _attributes(parser)
				if tag == "class":
					name = attributes.name.trim_prefix('"').trim_suffix('"')
					inherits = attributes.inherits
				elif tag in KINDS:
					entry = attributes.merged({text = "", params = [], returns = "void"})
					entries[tag].append(entry)
				elif tag == "param":
					entry.params.append(attributes)
				elif tag == "return":
					entry.returns = attributes.type
			XMLParser.NODE_TEXT:
				var text := parser.get_node_data().strip_edges()
				if not entry.is_empty():
					entry.text += text
				elif tag == "brief_description":
					brief += text
				elif tag == "description":
					description += text


func find(kind: String, entry_name: String) -> Dictionary:
	return entries[kind].filter(func(entry): return entry.name == entry_name).front()


## Classes that are in `pages` become links, and other references become code.
static func markdown(text: String, pages: Array) -> String:
	text = text.replace("[br][br]", "\n\n").replace("[br]", " ")
	var reference := RegEx.create_from_string(
		r"\[(?:(?:member|method|signal|constant|param) )?([\w.@]+)\]"
	)
	text = text.replace("[code]", "`").replace("[/code]", "`")
	for found in reference.search_all(text):
		var target := found.get_string(1)
		var link := "[`%s`](%s.md)" % [target, target] if target in pages else "`%s`" % target
		text = text.replace(found.get_string(), link)
	return text


func _attributes(parser: XMLParser) -> Dictionary:
	var attributes := {}
	for index in parser.get_attribute_count():
		attributes[parser.get_attribute_name(index)] = parser.get_attribute_value(index)
	return attributes
