@tool
extends RefCounted
## One project setting that VR depends on, and its fix.

const VrCheck := preload("vr_check.gd")

## The slowest refresh rate among common headsets.
const MIN_TICK_RATE := 72

var title: String
var reason: String
var fix_label: String
var setting: String
var fixed_value: Variant
var needs_restart := true
## Judges the setting's value, where more than `fixed_value` will do.
var accepts := Callable()


static func all() -> Array[VrCheck]:
	var openxr := VrCheck.new()
	openxr.title = "OpenXR"
	openxr.reason = "Without it the game never starts in a headset."
	openxr.fix_label = "Enable"
	openxr.setting = "xr/openxr/enabled"
	openxr.fixed_value = true

	var shaders := VrCheck.new()
	shaders.title = "XR shaders"
	shaders.reason = "Without them nothing is drawn for two eyes."
	shaders.fix_label = "Enable"
	shaders.setting = "xr/shaders/enabled"
	shaders.fixed_value = true

	var ticks := VrCheck.new()
	ticks.title = "Physics tick rate"
	ticks.reason = "Below a headset's refresh rate, thrown and falling things judder."
	ticks.fix_label = "Set to 90"
	ticks.setting = "physics/common/physics_ticks_per_second"
	ticks.fixed_value = 90
	ticks.needs_restart = false
	ticks.accepts = func(rate: int) -> bool: return rate >= MIN_TICK_RATE

	var renderer := VrCheck.new()
	renderer.title = "Renderer"
	renderer.reason = "Forward+ costs too much for most headsets. Mobile and Compatibility suit VR."
	renderer.fix_label = "Use Mobile"
	renderer.setting = "rendering/renderer/rendering_method"
	renderer.fixed_value = "mobile"
	renderer.accepts = func(method: String) -> bool: return method != "forward_plus"

	return [openxr, shaders, ticks, renderer]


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
