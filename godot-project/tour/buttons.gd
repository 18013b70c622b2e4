extends "res://tour/act.gd"
## Slaps the buttons with a pizza paddle.

const PEEL := Vector3(0, 0, -0.38)


func play() -> void:
	await stand(Vector3(0, 0, 1.1), Vector3(0, 1.3, 0))
	var pressed_once := 0
	var titles: Array[String] = ["Key1", "Key4", "Leaning", "Sideways", "Overhead", "Askew"]
	for title in titles:
		var button: TraceButton = find("Buttons/" + title)
		var presses := watch(button.pressed)
		await _slap(button, 0.06, 0.15)
		pressed_once += int(presses.size() == 1)
	expect("buttons at 6 angles that a slap pressed once", pressed_once, 6, 6)

	var key: TraceButton = find(^"Buttons/Key2")
	var stabs := watch(key.pressed)
	for _stab in 5:
		await _slap(key, 0.35, 0.04)
	expect("presses from 5 stabs right through a button at 12 m/s", stabs.size(), 5, 5)

	await _slap(find(^"Buttons/Switch"), 0.06, 0.15)
	expect("lamps lit by the toggle", int(find(^"Lamp/Lit").visible), 1, 1)


func _slap(button: TraceButton, depth: float, duration: float) -> void:
	look(point_of(button))
	# By way of the open air in front, so as to brush no button on the way.
	await move(right, Vector3(0.1, 1.5, 1.0), 0.25)
	await reach(right, _flat_on(button, 0.15).translated(Vector3.BACK * 0.5), 0.25)
	await reach(right, _flat_on(button, 0.15), 0.2)
	await reach(right, _flat_on(button, -depth), duration)
	await wait(0.1)
	await reach(right, _flat_on(button, 0.15), 0.2)
	await wait(0.1)


## The hand pose that holds the paddle's face this far above a button.
func _flat_on(button: TraceButton, height: float) -> Transform3D:
	var cap := pose_of(button).translated_local(Vector3.UP * height)
	var normal := cap.basis.y
	var handle := Vector3(0, -0.2, 1).slide(normal).normalized()
	return Transform3D(Basis(normal, handle.cross(normal), handle), cap.origin).translated_local(
		-PEEL
	)
