extends SceneTree
## Writes the manual's reference. Its arguments are the folder of the XML that Godot has made from
## the addon's scripts, and the folder to write to.

const Api := preload("res://fixtures/api.gd")
const Help := preload("res://reference/help.gd")
const Page := preload("res://reference/page.gd")

## The scripts that a game is meant to use, by the title of each one's page.
const SCRIPTS := {
	"HeftRig": "rig/rig.gd",
	"BareHands": "rig/bare_hands.gd",
	"Belt": "rig/belt.gd",
	"Comfort": "rig/comfort.gd",
	"Desktop": "rig/desktop.gd",
	"Locomotion": "rig/locomotion.gd",
	"Riding": "rig/riding.gd",
	"State": "rig/player_state.gd",
	"TeleportAim": "rig/teleport_aim.gd",
	"Bow": "scenes/bow.gd",
	"Holster": "scenes/holster.gd",
	"Latch": "scenes/latch.gd",
	"Lock": "scenes/lock.gd",
	"PearlRemote": "scenes/pearl_remote.gd",
	"Pistol": "scenes/pistol.gd",
}
const INTRODUCTION := """# Class reference

These pages are made from the editor's help by `cargo xtask reference`. Angles are shown in
degrees, as in the inspector, and scripts give them in radians.
"""

var _index := INTRODUCTION


func _initialize() -> void:
	var helps := {}
	for xml in ClassDB.class_call_static(&"HeftHelp", &"documents"):
		var help := Help.new(xml.to_utf8_buffer())
		helps[help.name] = help
	var folder := OS.get_cmdline_user_args()[0]
	for file in DirAccess.get_files_at(folder):
		var help := Help.new(FileAccess.get_file_as_bytes(folder.path_join(file)))
		helps[help.name.trim_prefix("addons/heft/")] = help

	var classes := Api.classes()
	classes.sort()
	_index += "\n| Class | What it is |\n|---|---|\n"
	for type in classes:
		_add_page(type, type, helps[type], ClassDB.instantiate(type))
	_index += "\n| Script of a ready scene | What it is |\n|---|---|\n"
	for title in SCRIPTS:
		var path: String = SCRIPTS[title]
		var help: Help = helps[title] if title in helps else helps[path]
		_add_page(title, "%s (%s)" % [title, path], help, load(Api.ADDON + path).new())
	_write("README", _index)
	quit()


func _add_page(file: String, title: String, help: Help, node: Node) -> void:
	var pages := Api.classes() + SCRIPTS.keys()
	_write(file, Page.new(help, node, pages).text(title))
	_index += "| [%s](%s.md) | %s |\n" % [title, file, Help.markdown(help.brief, pages)]
	node.free()


func _write(file: String, text: String) -> void:
	var path := OS.get_cmdline_user_args()[1].path_join(file + ".md")
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
