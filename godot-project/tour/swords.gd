extends "res://tour/act.gd"
## Cuts at the dummy and the defender, flails until tired, and watches the bots fight.

const Fighter := preload("res://parts/fighter.gd")


func play() -> void:
	var sword: SpringSword = find(^"Weapons/Sword")
	var duel := watch((find(^"DuelAttacker") as Fighter).sword.clashed)
	var attacks := watch((find(^"Attacker") as Fighter).bot.swing_started)
	await stand(Vector3(-0.4, 0, 2.9), point_of(sword))
	await take(right, point_of(sword))
	await shift(right, Vector3.UP * 0.4)
	await wait(0.5)
	var gap := point_of(sword).distance_to(hand_pose(right).origin)
	expect("mm from the sword's grip to the hand", 1000 * gap, 0.0, 15.0)
	await _cut_at_the_dummy(sword)
	await _fence_with_the_defender(sword)
	await _flail()
	await let_go(right)
	await stand(Vector3(1.2, 0, 1.6), Vector3(0, 1.3, -2.2))
	await wait(8.0)
	expect("swings by the attacker meanwhile", attacks.size(), 3)
	expect("clashes in the duel", duel.size(), 3)


## From behind and at the hip, where its guard is not in the way.
func _cut_at_the_dummy(sword: SpringSword) -> void:
	var dummy: Fighter = find(^"Dummy")
	var centre := point_of(dummy)
	await stand(centre + Vector3(-0.3, 0, 1.9), centre + Vector3.UP * 1.2)
	await stand(centre + Vector3(0.9, 0, -0.7), centre + Vector3.UP * 1.2)
	var grip := centre + Vector3(0.5, 0.95, -0.5)
	var toward := Basis.looking_at((centre - grip).slide(Vector3.UP))
	await reach(right, Transform3D(_cut(toward, -60.0), grip))
	var hits := watch(sword.struck)
	await reach(right, Transform3D(_cut(toward, 25.0), grip), 0.12)
	await wait(0.4)
	var on_body := hits.filter(func(hit: Array) -> bool: return hit[0] == dummy.body)
	expect("m/s of a cut at the dummy", 0.0 if on_body.is_empty() else on_body[0][2], 4.0)
	var held_back := rad_to_deg(pose_of(sword).basis.z.angle_to(hand_pose(right).basis.z))
	expect("degrees by which its body holds the blade back", held_back, 25.0, 60.0)
	await reach(right, Transform3D(_cut(toward, -60.0), grip))


func _fence_with_the_defender(sword: SpringSword) -> void:
	const CUTS := 4
	var defender := point_of(find(^"Defender"))
	await stand(defender + Vector3.BACK * 1.5, defender + Vector3.UP * 1.4)
	var raised := Transform3D(Basis(Vector3.RIGHT, 1.7), defender + Vector3(0.1, 1.7, 1.25))
	var lowered := Transform3D(Basis(Vector3.RIGHT, 0.1), defender + Vector3(0, 1.45, 0.9))
	var clashes := watch(sword.clashed)
	var parried := 0
	for _cut_index in CUTS:
		await reach(right, raised, 0.6)
		await wait(0.4)
		clashes.clear()
		await reach(right, lowered, 0.45)
		await wait(0.2)
		parried += int(not clashes.is_empty())
	expect("cuts of 4 that the defender parries", parried, 3, CUTS)


func _flail() -> void:
	await stand(Vector3(0.4, 0, 3.2), Vector3(0, 2, -3))
	var before := player.endurance.energy
	var step := func(share: float) -> void:
		var wrist := Basis(Vector3.BACK, sin(share * 15.0 * TAU)) * Basis(Vector3.RIGHT, 1.2)
		put(right, Transform3D(wrist, Vector3(0.55, 1.3, 2.7)))
	await reach(right, Transform3D(Basis(Vector3.RIGHT, 1.2), Vector3(0.55, 1.3, 2.7)))
	await animate(5.0, step)
	expect("% of energy lost in 5 s of flailing", 100.0 * (before - player.endurance.energy), 15.0)


## A level blade with its edge leading, turned this far from a direction.
func _cut(toward: Basis, degrees: float) -> Basis:
	return toward * Basis(Vector3.UP, deg_to_rad(degrees)) * Basis(Vector3.BACK, PI / 2.0)
