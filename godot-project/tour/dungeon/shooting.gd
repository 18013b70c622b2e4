extends "res://tour/dungeon/part.gd"
## Shoots the bow at the target, and the pistol at a pot and at the guard.


func play() -> void:
	await look_at_point(Vector3(0.9, TOP + 1.2, -14))
	await _shoot_bow()
	await _shoot_pistol()


func _shoot_bow() -> void:
	await take_at(left, "Bow/Grip")
	await bring(left, "Bow", Transform3D(Basis(), Vector3(0.8, TOP + 1.45, -10.65)))
	await take_at(right, "Arrow1/Grip")
	await bring(right, "Arrow1/Plug", pose_of(thing("Bow/String/Nock")), 0.8)
	expect_held(right, "Bow/String")
	await shift(right, Vector3.BACK * 0.45)
	await reload("with the bow drawn")
	await let_go(right)
	await wait(0.6)
	var tip: HeftTip = thing("Arrow1/Tip")
	expect("arrows in the target", float(tip.get_stabbed() == thing("Target")), 1.0)
	await bring(left, "Bow", pose_of(thing("Stand/Bow")))
	await let_go(left)
	await rest()


func _shoot_pistol() -> void:
	await walk_to(1.4, -10.0)
	await take_at(right, "Pistol/Pistol/Grip")
	await hold_at(right, Vector3(0.12, 1.5, -0.5))
	await reload("with the pistol")
	var start := point_of(thing("Pots/Pot2"))
	await look_at_point(start)
	await _fire_at("Pots/Pot2")
	expect("m that the shot pot flies", point_of(thing("Pots/Pot2")).distance_to(start), 0.3)
	var health: int = thing("Enemy").get(&"health")
	await look_at_point(point_of(thing("Enemy")) + Vector3.UP)
	await _fire_at("Enemy/Skeleton/Ragdoll/Chest")
	expect("health that a shot takes", health - thing("Enemy").get(&"health"), 1, 2)
	await bring(right, "Pistol/Pistol", pose_of(player.get_node(^"Belt/RightHip")))
	await let_go(right)
	await rest()


func _fire_at(path: String) -> void:
	var muzzle := pose_of(thing("Pistol/Pistol/Muzzle"))
	var start := hand_pose(right)
	var follow := func(share: float) -> void:
		var aimed := muzzle.looking_at(point_of(thing(path))) * muzzle.affine_inverse() * start
		put(right, start.interpolate_with(aimed, smoothstep(0.0, 0.6, share)))
		right.trigger = float(share > 0.9)
	await animate(0.8, follow)
	right.trigger = 0.0
	await wait(0.7)
