extends "res://suites/holding/suite.gd"
## The base of the suites that play through a ready rig, with everything on layer 1.

const SCENES := "res://addons/heft/scenes/"

var rig


func _notification(what: int) -> void:
	if what == NOTIFICATION_EXIT_TREE:
		XRServer.world_scale = 1.0


func place(title: String, pose := Transform3D(), parent: Node = self):
	var scene = load(SCENES + title + ".tscn").instantiate()
	scene.transform = pose
	parent.add_child(scene)
	return scene


func add_rig(pose := Transform3D(), title := "rig") -> void:
	left.place(at(-0.3, 1.2, -0.3))
	right.place(at(0.3, 1.2, -0.3))
	rig = place(title, pose)
	await seconds(0.2)


func add_block(size: Vector3, pose: Transform3D, type := &"StaticBody3D", properties := {}):
	return add_body(type, Shapes.box(size), pose, properties)


func walk(duration: float, stick := Vector2(0, 1)) -> void:
	left.inputs.primary = stick
	await seconds(duration)
	left.inputs.primary = Vector2.ZERO
	await ticks(2)


## Pushes the right stick for a moment.
func flick(stick: Vector2, duration := 0.1) -> void:
	right.inputs.primary = stick
	await seconds(duration)
	right.inputs.primary = Vector2.ZERO
	await seconds(0.1)


func move_head(to: Vector3, duration := 0.7) -> void:
	var from: Vector3 = rig.camera.position
	await animate(
		duration, func(time): rig.camera.position = from.lerp(to, smoothstep(0, duration, time))
	)


## Takes a controller to a global pose, and closes it there.
func close_at(player_hand: Hand, pose: Transform3D, duration := 0.4) -> void:
	player_hand.grip = 0.0
	await reach_to(player_hand, pose, duration)
	await seconds(0.1)
	player_hand.grip = 1.0
	await seconds(0.3)


func reach_to(player_hand: Hand, pose: Transform3D, duration := 0.5) -> void:
	await reach(player_hand, rig.global_transform.affine_inverse() * pose, duration)


func player_body():
	return rig.get_node("Locomotion/Body")
