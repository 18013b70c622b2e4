extends "swordplay/armoury.gd"

const ALSO_IRREGULAR := true


func test_pressed_blades_rest_without_chatter():
	var swords := await cross_swords(0.5, 0.6)
	var clashes := watch(swords[0].clashed)
	await press()
	var bends := []
	await animate(2.0, func(_time): bends.append(bend(swords[1], left)))
	check_at_least("degrees given", bends.min(), 3.0)
	check_at_most("degrees of chatter", bends.max() - bends.min(), 0.05)
	check_equal("clashes", clashes.size(), 1)


func test_the_stiffer_wrist_wins():
	var swords := await cross_swords(0.5, 0.5, {angular_stiffness = 600.0})
	await press()
	check_near("ratio of bends", bend(swords[1], left) / bend(swords[0], right), 3.0, 0.3)


func test_the_hilt_has_leverage_over_the_tip():
	var swords := await cross_swords(0.25, 0.75)
	await press()
	check_near("ratio of bends", bend(swords[1], left) / bend(swords[0], right), 3.0, 0.3)


func test_blades_slide_along_each_other_and_part_freely():
	var swords := await cross_swords(0.3, 0.5)
	for sword in swords:
		sword.physics_material_override = null
	var clashes := watch(swords[0].clashed)
	await press()
	await reach(right, at(0, 1.2, 0.4, yaw(15)))
	check_near("the hilt, having slid", swords[0].position, right.position, 0.02)
	check_at_least("degrees still pressed", bend(swords[0], right), 2.0)
	await reach(right, at(0, 1.2, 0.4, yaw(-30)), 0.3)
	await seconds(0.5)
	check_at_most("degrees once apart", bend(swords[0], right) + bend(swords[1], left), 0.3)
	check_equal("clashes", clashes.size(), 1)


func test_a_hit_is_signalled_once_with_its_point_and_speed():
	var pole := add_pole(Vector3(0, 1.2, -0.7))
	var sword = await draw(right, at(2, 1.2, 0), WEIGHTLESS)
	var hits := watch(sword.struck)
	var clashes := watch(sword.clashed)
	await slide(right, Vector3(-0.1, 1.2, 0), 4.0)
	await seconds(1.0)
	check_equal("hits and clashes", [hits.size(), clashes.size()], [1, 0])
	check_equal("body", hits[0][0], pole)
	check_near("point", hits[0][1], Vector3(0.01, 1.2, -0.7), 0.02)
	check_near("speed", hits[0][2], 4.0, 0.2)
	await reach(right, at(0.3, 1.2, 0))
	await reach(right, at(-0.1, 1.2, 0))
	check_equal("hits after a second blow", hits.size(), 2)


func test_a_clash_is_signalled_on_both_with_their_closing_speed():
	var first = await draw(right, at(2.1, 1.2, 0), WEIGHTLESS)
	var second = await draw(left, at(-1.4, 0.7, -0.5, UPRIGHT), WEIGHTLESS)
	var clashes := [watch(first.clashed), watch(second.clashed)]
	var hits := watch(first.struck)
	var close := func(time):
		right.position.x = 2.1 - 3 * time
		left.position.x = -1.4 + 2 * time
	await animate(0.73, close)
	await seconds(0.5)
	check_equal("signals", [clashes[0].size(), clashes[1].size(), hits.size()], [1, 1, 0])
	check_equal("swords", [clashes[0][0][0], clashes[1][0][0]], [second, first])
	for seen in clashes:
		check_near("point", seen[0][1], Vector3(0, 1.2, -0.5), 0.04)
		check_near("speed", seen[0][2], 5.0, 0.25)


func test_a_hit_tells_its_part_normal_and_impulse():
	var blows := {PART_EDGE = Vector3.LEFT, PART_FLAT = Vector3.DOWN, PART_POINT = Vector3.FORWARD}
	for part in blows:
		var direction: Vector3 = blows[part]
		var beyond := 0.5 if part == "PART_POINT" else 0.0
		var place := Vector3(0, 1.2, -0.5) + direction * (1.6 + beyond)
		var ball = add_body(&"StaticBody3D", Shapes.sphere(0.1), Transform3D(Basis(), place))
		var sword = await draw(right, at(0, 1.2, 0), WEIGHTLESS)
		var seen := []
		var read := func(_body, _point, _speed):
			seen.append([sword.get_hit_part(), sword.get_hit_normal(), sword.get_hit_impulse()])
		sword.struck.connect(read)
		await slide(right, right.position + direction * 1.55, 3.0)
		await seconds(0.1)
		check_equal(part, seen[0][0], ClassDB.class_get_integer_constant(&"SpringSword", part))
		check_near("normal", seen[0][1], -direction, 0.1)
		check_near("impulse of 1.5 kg at 3 m/s", seen[0][2], 4.5, 0.4)
		sword.free()
		ball.free()


func test_a_struck_prop_is_knocked_away():
	var properties := {mass = 0.1, gravity_scale = 0.0}
	var prop = add_body(&"RigidBody3D", Shapes.cube(0.1), at(0, 1.2, -0.5), properties)
	var sword = await draw(right, at(2, 1.2, 0), WEIGHTLESS)
	var hits := watch(sword.struck)
	await slide(right, Vector3(-0.5, 1.2, 0), 4.0)
	check_equal("hits", hits.size(), 1)
	check_near("velocity", prop.linear_velocity, Vector3(-4, 0, 0), 0.6)


func test_haptics_follow_impact_and_pressure():
	add_pole(Vector3(0, 1.2, -0.5))
	await draw(right, at(1, 1.2, 0), WEIGHTLESS)
	var impacts := []
	for speed in [0.7, 5.0]:
		await reach(right, at(1, 1.2, 0))
		await seconds(0.3)
		right.pulses.clear()
		await slide(right, Vector3(0.02, 1.2, 0), speed)
		await seconds(0.1)
		impacts.append(_strongest_pulse())
	check_between("a tap", impacts[0], 0.01, impacts[1] * 0.7)
	var pressures := []
	for depth in [0.02, 0.15, -0.3]:
		await reach(right, at(0.03 - depth, 1.2, 0))
		await seconds(0.5)
		right.pulses.clear()
		await seconds(0.5)
		pressures.append(_strongest_pulse())
	check_between("a light press", pressures[0], 0.001, pressures[1] * 0.7)
	check_equal("in the air", pressures[2], 0.0)


func _strongest_pulse() -> float:
	return right.pulses.reduce(func(most, pulse): return maxf(most, pulse.amplitude), 0.0)
