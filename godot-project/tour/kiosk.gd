extends "res://tour/act.gd"
## Walks up to the kiosk, turns, and travels by one of its buttons.


func play() -> void:
	await stand(Vector3(0, 0, 2), Vector3(0, 1, 0))
	left.stick = Vector2(0, 1)
	await wait(1.5)
	left.stick = Vector2.ZERO
	expect("walking stops at the kiosk, m from its centre", point_of(player).z, 0.3, 0.45)
	for side: float in [1.0, -1.0]:
		right.stick = Vector2(side, 0)
		await wait(0.3)
		right.stick = Vector2.ZERO
		await wait(0.1)
		if side > 0.0:
			expect("degrees in a snap turn", -player.global_rotation_degrees.y, 29.0, 31.0)
	await stand(Vector3(0, 0, 0.6), Vector3(0, 1, 0))
	var button := pose_of(find(^"Panel/Buttons"))
	await reach(left, button.translated_local(Vector3.UP * 0.2))
	await reach(left, button.translated_local(Vector3.UP * 0.07), 0.2)
	await rest()
	var arrival := find(^"../Stations/Buttons/Stand").global_position
	expect("m from the station travelled to", player.global_position.distance_to(arrival), 0.0, 0.1)
