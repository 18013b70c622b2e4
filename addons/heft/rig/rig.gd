class_name HeftRig
extends XROrigin3D
## A player with two hands, who walks, snap-turns and rides boards.
##
## It starts OpenXR when there is a runtime. Otherwise the mouse and keyboard drive simulated
## controllers, so every node under the rig behaves as it does in a headset.

const Desktop := preload("desktop.gd")
const Headset := preload("simulated_headset.gd")
const Locomotion := preload("locomotion.gd")
const OpenXRSession := preload("openxr_session.gd")
const Riding := preload("riding.gd")

## Simulates the headset even when a real one is there. Read once, as the rig becomes ready.
@export var always_simulate := false
## Sets the physics tick rate to the headset's refresh rate, so that each frame has one tick.
@export var match_refresh_rate := true
## Lists the keys on screen while the mouse and keyboard stand in for a headset.
@export var show_keys := true

## The simulated headset, or null when something else tracks the hands.
var simulated: Headset

@onready var camera: XRCamera3D = $Camera
@onready var left_hand: HeftHand = $Left/Hand
@onready var right_hand: HeftHand = $Right/Hand
@onready var endurance: HeftEndurance = $Endurance
@onready var locomotion: Locomotion = $Locomotion
@onready var riding: Riding = $Riding
@onready var desktop: Desktop = $Desktop


func _enter_tree() -> void:
	if simulated != null:
		simulated.plug_in()


func _exit_tree() -> void:
	if simulated != null:
		simulated.unplug()


func _ready() -> void:
	var session: OpenXRSession = $OpenXRSession
	if always_simulate or not (session.start(match_refresh_rate) or _has_controllers()):
		simulated = Headset.new(camera)
		simulated.plug_in()
		desktop.start(simulated, show_keys)


## Stands the player on a spot, looking along its -Z. Held things come along and gain no speed.
func teleport(spot: Transform3D) -> void:
	riding.leave()
	locomotion.teleport(spot)


func _has_controllers() -> bool:
	return XRServer.get_tracker(&"left_hand") != null or XRServer.get_tracker(&"right_hand") != null
