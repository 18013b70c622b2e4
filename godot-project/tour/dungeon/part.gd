extends "res://tour/act.gd"
## The base of the dungeon's parts. The player gets everywhere by the sticks and their own arms.
## A load replaces every node, so nodes are looked up by path each time.

## The height of the upper floor.
const TOP := 4.3


func thing(path: String) -> Node3D:
	return find("Level/" + path)


func hand_of(controller: Controller) -> HeftHand:
	return player.left_hand if controller == left else player.right_hand


## The path under the level of what a hand holds.
func held_by(controller: Controller) -> String:
	var held := hand_of(controller).get_held_node()
	return "" if held == null else str(find(^"Level").get_path_to(held))


func expect_held(controller: Controller, path: String) -> void:
	expect("hands on " + path.get_file().to_lower(), float(held_by(controller) == path), 1.0)


func feet() -> Vector3:
	return station.to_local(player.locomotion.global_position)


## Gives up after some seconds, so that a fault shows as a figure and not as a stuck tour.
func wait_until(is_done: Callable, seconds := 8.0) -> void:
	while seconds > 0.0 and not is_done.call():
		seconds -= await player.simulated.frame_began


func walk_to(x: float, z: float, pace := 0.6) -> void:
	var steer := func() -> bool:
		var way := station.global_basis * ((Vector3(x, 0, z) - feet()) * Vector3(1, 0, 1))
		var own := player.locomotion.get_heading().inverse() * way
		left.stick = Vector2(own.x, -own.z).normalized() * clampf(2.0 * way.length(), 0.2, pace)
		return way.length() < 0.03
	await wait_until(steer)
	left.stick = Vector2.ZERO
	await wait(0.2)


## Snap turns, to the right for a positive count.
func turn(count: int) -> void:
	for _turn in absi(count):
		right.stick = Vector2(signf(count), 0)
		await wait(0.1)
		right.stick = Vector2.ZERO
		await wait(0.1)


## Turns the head smoothly.
func look_at_point(point: Vector3, duration := 0.4) -> void:
	var start := player.simulated.head.basis
	var goal := player.simulated.head.looking_at(player.to_local(station.to_global(point))).basis
	var step := func(share: float) -> void:
		player.simulated.head.basis = start.slerp(goal, smoothstep(0.0, 1.0, share))
	await animate(duration, step)


func set_eye_height(height: float) -> void:
	var start := player.simulated.head.origin.y
	var step := func(share: float) -> void:
		player.simulated.head.origin.y = lerpf(start, height, smoothstep(0.0, 1.0, share))
	await animate(0.6, step)


## Moves a hand to a place in the rig's space, pointing ahead unless it is told otherwise.
func hold_at(hand: Controller, point: Vector3, duration := 0.5, aim := Basis()) -> void:
	await glide(hand, Controller.grip_for(Transform3D(aim, point)), duration)


## Closes a hand at a node's pose, coming from the player's side.
func take_at(hand: Controller, path: String) -> void:
	await reach(hand, pose_of(thing(path)).translated(Vector3.BACK * 0.2))
	await take(hand, point_of(thing(path)))
	await wait(0.2)


## Points at a thing and grips.
func fetch(hand: Controller, path: String) -> void:
	var from := Transform3D(Basis(), hand_pose(hand).origin)
	await reach(hand, Controller.grip_for(from.looking_at(point_of(thing(path)))))
	await wait(0.4)
	hand.grip = 1.0
	await wait(1.0)
	expect_held(hand, path)


## Moves a hand so that a node on what it holds comes to a pose.
func bring(hand: Controller, path: String, pose: Transform3D, duration := 0.5) -> void:
	await reach(hand, pose * pose_of(thing(path)).affine_inverse() * hand_pose(hand), duration)
	await wait(0.2)


func click_stick(hand: Controller) -> void:
	for is_down: bool in [true, false]:
		hand.tracker.set_input(&"primary_click", is_down)
		await wait(0.03)


## Saves and loads, and checks that both hands have what they had.
func reload(moment: String) -> void:
	var before := [held_by(left), held_by(right)]
	var old_level := find(^"Level").get_instance_id()
	await click_stick(left)
	await click_stick(right)
	await wait(0.5)
	var is_new := find(^"Level").get_instance_id() != old_level
	var is_same := before == [held_by(left), held_by(right)]
	expect("loads with both hands as they were, " + moment, float(is_new and is_same), 1.0)
