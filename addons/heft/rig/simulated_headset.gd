extends XRInterfaceExtension
## A head and two controllers that scripts move. It is an XR interface so that, like a real
## runtime, it updates its trackers once a drawn frame, before that frame's physics ticks.

## The moment to set the poses and inputs of the coming frame.
signal frame_began(delta: float)
## The camera has been given this frame's pose.
signal head_placed

const Controller := preload("simulated_controller.gd")
const EYE_HEIGHT := 1.65

## In metres from the XROrigin3D.
var head := Transform3D(Basis(), Vector3(0.0, EYE_HEIGHT, 0.0))
var left := Controller.new(&"left_hand", XRPositionalTracker.TRACKER_HAND_LEFT)
var right := Controller.new(&"right_hand", XRPositionalTracker.TRACKER_HAND_RIGHT)

var _camera: Camera3D


func _init(camera: Camera3D) -> void:
	_camera = camera


func plug_in() -> void:
	XRServer.add_interface(self)
	XRServer.add_tracker(left.tracker)
	XRServer.add_tracker(right.tracker)


func unplug() -> void:
	for controller: Controller in [left, right]:
		# During a change of scene, the next rig may have taken the name already.
		if XRServer.get_tracker(controller.tracker.name) == controller.tracker:
			XRServer.remove_tracker(controller.tracker)
	XRServer.remove_interface(self)


func _get_name() -> StringName:
	return &"HeftSimulatedHeadset"


func _is_initialized() -> bool:
	return true


func _process() -> void:
	# Hands move in real time, whatever the game's time scale.
	_advance_poses(_camera.get_process_delta_time() / maxf(Engine.time_scale, 1e-6))


## Has scripts move the player on by some seconds, and reports the new poses.
func _advance_poses(delta: float) -> void:
	frame_began.emit(delta)
	_camera.transform = Transform3D(head.basis, head.origin * XRServer.world_scale)
	head_placed.emit()
	left.send(delta)
	right.send(delta)
