extends "res://tour/dungeon/part.gd"
## Draws sword and shield, and takes the stairs, the tunnel, the lift and the wall.


func play() -> void:
	await stand(Vector3(-3, 0, 1), Vector3(-3, 1.2, -3))
	await _draw_arms()
	await walk_to(-3, -2.45)
	expect("m up the stairs", feet().y, 0.78, 0.82)
	await _load_from_elsewhere()
	await _crawl()
	await _stow_arms()
	await _ride_lift()
	await _climb()


func _draw_arms() -> void:
	await take(right, point_of(thing("Sword")))
	await hold_at(right, Vector3(0.25, 1.25, -0.4))
	await hold_at(left, Vector3(-0.25, 1.6, 0.0), 0.3)
	await take(left, point_of(thing("Shield")))
	await hold_at(left, Vector3(-0.4, 1.4, 0.0), 0.3)
	await hold_at(left, Vector3(-0.3, 1.2, -0.4), 0.3)
	expect_held(right, "Sword")
	expect_held(left, "Shield")


## A load as players make it: later, somewhere else, and with open hands in other places.
func _load_from_elsewhere() -> void:
	var saved := feet()
	await click_stick(left)
	await let_go(left)
	await let_go(right)
	await walk_to(-3, -0.5)
	await hold_at(left, Vector3(-0.3, 0.9, 0.0))
	await hold_at(right, Vector3(0.3, 1.5, -0.1))
	await click_stick(right)
	await wait(0.8)
	expect("m from the saved spot after a load", feet().distance_to(saved), 0.0, 0.03)
	var gap := point_of(thing("Shield/Grip")).distance_to(hand_pose(left).origin)
	expect("m from the hand to the loaded shield", gap, 0.0, 0.02)
	left.grip = 1.0
	right.grip = 1.0


func _crawl() -> void:
	hold_at(left, Vector3(-0.25, 0.5, -0.4), 0.6)
	hold_at(right, Vector3(0.25, 0.5, -0.35), 0.6)
	await set_eye_height(0.8)
	await walk_to(-3, -4)
	await reload("in the tunnel")
	await walk_to(-3, -6.2)
	expect("m past the tunnel", -5.0 - feet().z, 1.1)
	rest()
	await set_eye_height(1.65)
	await wait(0.3)


func _stow_arms() -> void:
	var hip: HeftSocket = player.get_node(^"Belt/LeftHip")
	var back: HeftSocket = player.get_node(^"Belt/Back")
	await hold_at(left, Vector3(-0.4, 1.4, 0.0), 0.3)
	await bring(left, "Shield/Plug", pose_of(back))
	await let_go(left)
	await bring(right, "Sword", pose_of(hip), 0.7)
	await let_go(right)
	await rest()
	expect("arms stowed", int(hip.item == thing("Sword")) + int(back.item == thing("Shield")), 2)


func _ride_lift() -> void:
	await look_at_point(point_of(thing("Lift/Button")))
	await poke(right, thing("Lift/Button"))
	await rest()
	await reload("on the lift")
	await look_at_point(Vector3(-3, 3.8, -8.3))
	await wait(1.0)
	await walk_to(-3, -7.85)
	expect("m up after the lift", feet().y, 2.28, 2.32)


func _climb() -> void:
	var hands: Array[Controller] = [left, right]
	for rung in 4:
		var hand := hands[rung % 2]
		var height := minf(3.9 + 0.2 * rung, TOP)
		await take(hand, Vector3(-3.15 + 0.3 * (rung % 2), height, -8.2))
		await let_go(hands[1 - rung % 2])
		await glide(hand, hand.pose.translated(Vector3.DOWN * 0.4), 0.4)
		if rung == 1:
			await reload("on the wall")
	await glide(right, Transform3D(right.pose.basis, Vector3(0.15, 0.9, -0.3)), 0.4)
	await glide(right, right.pose.translated(Vector3.BACK * 0.45), 0.4)
	await wait(0.2)
	await let_go(right)
	await rest()
	await wait(0.6)
	expect("m up after the climb", feet().y, TOP - 0.02, TOP + 0.02)
