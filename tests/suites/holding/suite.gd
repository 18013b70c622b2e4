extends "res://support/suite.gd"
## The base of the suites that hold things: ways to take, let go and measure.


func add_cube(pose: Transform3D, properties := {}, side := 0.1):
	return add_body(&"VelocityGrabbable", Shapes.cube(side), pose, properties)


## A grabbable that stays where it is put.
func add_floating_cube(pose: Transform3D, properties := {}):
	return add_cube(pose, properties.merged({gravity_scale = 0.0}))


## A box that begins at its origin and runs along -Z.
func add_rod(pose: Transform3D, size: Vector3, properties := {}, type := &"VelocityGrabbable"):
	var rod = add_body(type, Shapes.box(size), pose, properties)
	rod.get_node("Shape").position.z = -size.z / 2
	return rod


## One centimetre thick, with its near face at `z`, facing +Z.
func add_wall(z: float, properties := {}) -> StaticBody3D:
	var shape := Shapes.box(Vector3(6, 6, 0.01))
	return add_body(&"StaticBody3D", shape, at(0, 1, z - 0.005), properties)


func add_hand(player_hand: Hand, pose: Transform3D, properties := {}):
	player_hand.place(pose)
	return add(&"HeftHand", properties, player_hand.controller)


## Puts a HeftHand on the controller at `pose` and has it take the body. Returns the HeftHand.
func hold(player_hand: Hand, body: RigidBody3D, pose: Transform3D, properties := {}):
	var hand = add_hand(player_hand, pose, properties)
	await take(hand, body)
	return hand


func take(hand, body: RigidBody3D) -> void:
	var gravity_scale := body.gravity_scale
	# Or it would fall before the hand has it.
	body.gravity_scale = 0.0
	await ticks(3)
	body.gravity_scale = gravity_scale
	if not hand.grab(body):
		check("the hand takes the body", false)
	await seconds(0.3)


## Lets go, and returns the velocity that the body leaves with, free of gravity and damping.
func let_go(hand) -> Vector3:
	var body: RigidBody3D = hand.get_held()
	if body == null:
		check("the body is still held", false)
		return Vector3(NAN, NAN, NAN)
	hand.release()
	body.gravity_scale = 0.0
	await ticks(3)
	return body.linear_velocity


## Frees the nodes and waits until the engine has forgotten them.
func clear(nodes: Array) -> void:
	for node in nodes:
		node.queue_free()
	await ticks(2)


## For a body that was taken at its origin.
func mm_from_hand(body: Node, hand: Node3D) -> float:
	return 1000.0 * shown(body.get_node("Visual")).origin.distance_to(shown(hand).origin)


func degrees_from_hand(body: Node, hand: Node3D) -> float:
	return degrees_apart(shown(body.get_node("Visual")).basis, shown(hand).basis)


## The global bounds of whatever is visible of a hand's Ghost or Highlight, or null.
func visible_bounds(hand: Node, child_name: String):
	var child := hand.get_node_or_null(child_name)
	if child == null:
		return null
	var bounds = null
	for part in [child] + child.find_children("*", "", true, false):
		if part is VisualInstance3D and part.is_visible_in_tree():
			var box: AABB = part.global_transform * part.get_aabb()
			bounds = box if bounds == null else bounds.merge(box)
	return bounds


## Moves a hand from rest to a velocity within 0.2 s, and keeps it there until `duration` is up.
func swing(player_hand: Hand, velocity: Vector3, duration := 0.4) -> void:
	var advance := func(time): player_hand.position += velocity * minf(time / 0.2, 1) * frame_time
	await animate(duration, advance)


## Waves a hand about its pose, once a second: 30 cm and 90 degrees to each side.
func wave(player_hand: Hand, duration: float) -> void:
	var middle := player_hand.pose
	var follow := func(time):
		var share := sin(TAU * time) * smoothstep(0.0, 0.5, time)
		player_hand.pose = (
			at(0.3 * share, 0, 0) * middle * at(0, 0, 0, turned(Vector3.UP, 90 * share))
		)
	await animate(duration, follow)


func allowed_mm() -> float:
	return 3.0 if has_equal_rates() else 6.0


func allowed_degrees() -> float:
	return 1.0 if has_equal_rates() else 2.0
