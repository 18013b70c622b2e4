class_name HeftRig
extends XROrigin3D
## A player with two hands, who walks, snap-turns and rides boards.
##
## It starts OpenXR when there is a runtime. Otherwise the mouse and keyboard drive simulated
## controllers, so every node under the rig behaves as it does in a headset.

## The headset has taken the controllers for its own menu, or has been taken off.
signal headset_focus_lost
## The game has the controllers again. It is also emitted as the session starts.
signal headset_focus_gained

const Desktop := preload("desktop.gd")
const Headset := preload("simulated_headset.gd")
const Locomotion := preload("locomotion.gd")
const OpenXRSession := preload("openxr_session.gd")
const Recentering := preload("recentering.gd")
const Riding := preload("riding.gd")

## Simulates the headset even when a real one is there. Read once, as the rig becomes ready.
@export var always_simulate := false
## Sets the physics tick rate to the headset's refresh rate, so that each frame has one tick.
@export var match_refresh_rate := true
## Lists the keys on screen while the mouse and keyboard stand in for a headset.
@export var show_keys := true
## Pauses the scene tree while the headset has no focus, as Meta's store requires.
@export var pause_without_headset_focus := false

## The simulated headset, or null when something else tracks the hands.
var simulated: Headset

var _has_paused_for_focus := false
## The world scale that the hands are sized for.
var _heft_shown_scale := 1.0

## The player's eyes. This and the other parts are set once the rig is ready.
@onready var camera: XRCamera3D = $Camera
## The hand on the left controller.
@onready var left_hand: HeftHand = $Left/Hand
## The hand on the right controller.
@onready var right_hand: HeftHand = $Right/Hand
## The energy that both hands share.
@onready var endurance: HeftEndurance = $Endurance
## The body that walks and turns.
@onready var locomotion: Locomotion = $Locomotion
## Gets the player on and off boards.
@onready var riding: Riding = $Riding
## The mouse and keyboard that stand in for a headset.
@onready var desktop: Desktop = $Desktop
@onready var _head_recentering: Recentering = $Recentering
@onready var _heft_player_body: HeftPlayerBody = $Locomotion/Body


func _enter_tree() -> void:
	if simulated != null:
		simulated.plug_in()


func _exit_tree() -> void:
	if simulated != null:
		simulated.unplug()
	_end_focus_pause()


func _ready() -> void:
	get_tree().process_frame.connect(_follow_world_scale)
	var session: OpenXRSession = $OpenXRSession
	session.focus_changed.connect(_on_headset_focus_changed)
	session.recentered.connect(_head_recentering.expect_recentering)
	if always_simulate or not (session.start(match_refresh_rate) or _has_controllers()):
		simulated = Headset.new(camera)
		simulated.plug_in()
		simulated.head_placed.connect(_head_recentering.confirm_head_pose, CONNECT_ONE_SHOT)
		desktop.start(simulated, show_keys)


## Stands the player on a spot, looking along its -Z. Held things come along and gain no speed.
func teleport(spot: Transform3D) -> void:
	riding.leave()
	locomotion.teleport(spot)


## How much of the view is hidden, from 0 in the open to 1 with the head at a wall or past it.
func get_view_fade() -> float:
	return _heft_player_body.get_view_fade()


## Godot scales where a controller is, but not what is on it.
func _follow_world_scale() -> void:
	if not is_equal_approx(_heft_shown_scale, XRServer.world_scale):
		for side: String in ["Left/", "Right/"]:
			var parts: Array[Node] = [
				get_node_or_null(side + "Model"), get_node_or_null(side + "Presser")
			]
			if has_node(side + "Hand/Body"):
				parts += get_node(side + "Hand/Body").find_children("*", "Node3D", false, false)
			for part: Node3D in parts:
				if part != null:
					part.transform = part.transform.scaled(
						Vector3.ONE * XRServer.world_scale / _heft_shown_scale
					)
		_heft_shown_scale = XRServer.world_scale


func _on_headset_focus_changed(has_focus: bool) -> void:
	if has_focus:
		_end_focus_pause()
		headset_focus_gained.emit()
		return
	headset_focus_lost.emit()
	# A pause that the game began is the game's to end.
	if pause_without_headset_focus and is_inside_tree() and not get_tree().paused:
		_has_paused_for_focus = true
		get_tree().paused = true


func _end_focus_pause() -> void:
	if _has_paused_for_focus:
		_has_paused_for_focus = false
		get_tree().paused = false


func _has_controllers() -> bool:
	if has_node(^"BareHands") and not XRServer.get_trackers(XRServer.TRACKER_HAND).is_empty():
		return true
	return XRServer.get_tracker(&"left_hand") != null or XRServer.get_tracker(&"right_hand") != null
