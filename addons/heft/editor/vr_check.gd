@tool
extends RefCounted
## One project setting that VR depends on, and its fix.

const VrCheck := preload("vr_check.gd")

## The slowest refresh rate among common headsets.
const MIN_TICK_RATE := 72
const HAND_SOURCE := "xr/openxr/extensions/hand_tracking_unobstructed_data_source"
const QUEST_TEXTURES := "rendering/textures/vram_compression/import_etc2_astc"

var title: String
var reason: String
var fix_label: String
var setting: String
var fixed_value: Variant
var needs_restart := true
## Judges the setting's value, where more than `fixed_value` will do.
var accepts := Callable()


static func all() -> Array[VrCheck]:
	var is_light := func(method: String) -> bool: return method != "forward_plus"
	var ticks := _make("Physics tick rate", "physics/common/physics_ticks_per_second", 90)
	ticks.needs_restart = false
	var alert := _make("Start-up alert", "xr/openxr/startup_alert", false)
	alert.needs_restart = false
	return [
		_make("OpenXR", "xr/openxr/enabled", true)._explained(
			"Enable", "Without it the game never starts in a headset."
		),
		_make("XR shaders", "xr/shaders/enabled", true)._explained(
			"Enable", "Without them nothing is drawn for two eyes."
		),
		ticks._explained(
			"Set to 90",
			"Below a headset's refresh rate, thrown and falling things judder.",
			func(rate: int) -> bool: return rate >= MIN_TICK_RATE
		),
		_make("Renderer", "rendering/renderer/rendering_method", "mobile")._explained(
			"Use Mobile",
			"Forward+ costs too much for most headsets. Mobile and Compatibility suit VR.",
			is_light
		),
		alert._explained(
			"Turn Off", "The rig falls back to mouse and keyboard, so no headset is no error."
		),
		_make("Quest renderer", "rendering/renderer/rendering_method.mobile", "mobile")._explained(
			"Use Mobile", "Android reads this setting in place of the one above.", is_light
		),
		_make("Foveation", "xr/openxr/foveation_level", 2)._explained(
			"Set to Medium",
			"It saves a Quest from drawing the edges of the view in full detail.",
			func(level: Variant) -> bool: return int(level) > 0
		),
		_make("Foveation on Mobile", "rendering/vrs/mode", Viewport.VRS_XR)._explained(
			"Use XR", "The Mobile renderer foveates only through variable rate shading."
		),
		_make("Bare hands", "xr/openxr/extensions/hand_tracking", true)._explained(
			"Enable", "Without it, a player who puts the controllers down has no hands."
		),
		_make("Source of hands", HAND_SOURCE, true)._explained(
			"Enable", "It lets the ready player tell a bare hand from one that holds a controller."
		),
		_make("Quest textures", QUEST_TEXTURES, true)._explained(
			"Enable", "A game cannot be exported for Android without ETC2 and ASTC textures."
		),
	]


static func _make(check_title: String, check_setting: String, value: Variant) -> VrCheck:
	var check := VrCheck.new()
	check.title = check_title
	check.setting = check_setting
	check.fixed_value = value
	return check


func _explained(label: String, why: String, judge := Callable()) -> VrCheck:
	fix_label = label
	reason = why
	accepts = judge
	return self


func passes() -> bool:
	var value: Variant = ProjectSettings.get_setting(setting)
	return accepts.call(value) if accepts.is_valid() else value == fixed_value


## Changes the setting and saves the project file. If that fails, nothing changes.
func fix() -> Error:
	var previous: Variant = ProjectSettings.get_setting(setting)
	ProjectSettings.set_setting(setting, fixed_value)
	var error := ProjectSettings.save()
	if error != OK:
		ProjectSettings.set_setting(setting, previous)
	return error
