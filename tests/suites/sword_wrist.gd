extends "swordplay/armoury.gd"

const ALSO_IRREGULAR := true


func test_stiffness_is_in_real_units():
	var tuning := {linear_stiffness = 2000.0, angular_stiffness = 100.0, gravity_scale = 0.0}
	var sword = await draw(right, at(0, 1.2, 0, yaw(50)), tuning)
	sword.constant_torque = Vector3(0, 10, 0)
	await seconds(2.0)
	check_near("radians under 10 N m", deg_to_rad(bend(sword, right)), 0.1, 0.004)
	sword.constant_torque = Vector3.ZERO
	sword.constant_force = sword.basis.z * -40
	await seconds(2.0)
	check_near("metres under 40 N", sword.position.distance_to(right.position), 0.02, 0.001)


func test_it_sags_by_its_weight():
	var sword = await draw(right, at(0, 1.2, 0))
	await seconds(1.0)
	check_near("degrees", bend(sword, right), rad_to_deg(1.5 * 9.8 * 0.5 / 200), 0.1)
	check_near("metres", right.position.y - sword.position.y, 1.5 * 9.8 / 8000, 0.0003)


func test_it_rings_at_the_frequency_of_its_spring():
	var tuning := {angular_stiffness = 20.0, damping_ratio = 0.2, gravity_scale = 0.0}
	var sword = await draw(right, at(0, 1.2, 0), tuning)
	sword.constant_torque = Vector3(0, 4, 0)
	var peak := {degrees = 0.0, time = 0.0}
	var measure := func(time):
		if bend(sword, right) > peak.degrees:
			peak.merge({degrees = bend(sword, right), time = time}, true)
	await animate(1.0, measure)
	# A rod of 1.5 kg and 1 m has 0.5 kg m² about its end.
	var damped := sqrt(1 - 0.2 ** 2)
	check_near("seconds to the peak", peak.time, PI / (sqrt(20 / 0.5) * damped), 0.04)
	check_near("overshoot", deg_to_rad(peak.degrees) / 0.2 - 1, exp(-PI * 0.2 / damped), 0.05)


func test_the_tip_drags_along_a_wall_and_the_hilt_stays_in_the_hand():
	add_body(&"StaticBody3D", Shapes.box(Vector3(9, 9, 1)), at(0, 1, -1.3))
	var sword = await draw(right, at(0, 1.2, 0, yaw(60)))
	await reach(right, at(0, 1.2, 0, yaw(25)))
	await reach(right, at(1, 1.2, 0, yaw(25)), 1.0)
	check_at_least("degrees of bend", bend(sword, right), 10.0)
	check_near("hilt", sword.position, right.position, 0.02)
	check_near("depth of the tip", (sword.transform * Vector3.FORWARD).z, -0.8, 0.025)


func test_taken_at_any_point_and_angle_it_springs_into_place():
	for _case in 12:
		var lying := Transform3D(random_orientation())
		lying.origin = Vector3(0, 1.2, 0) + lying.basis.z * rng.randf()
		var sword = add_sword(lying, WEIGHTLESS)
		var hand = await take(right, sword, at(0, 1.2, 0, random_orientation()))
		await seconds(1.2)
		check("it is still held", sword.is_held())
		check_near("grip", sword.position, right.position, 0.002)
		check_at_most("degrees", degrees_apart(sword.basis, right.pose.basis), 0.5)
		sword.free()
		hand.free()


func test_it_springs_to_its_grab_point():
	var sword = add_sword(at(0, 1.2, 0), WEIGHTLESS)
	var point = add(&"HeftGrabPoint", {transform = at(0, 0, -0.2, yaw(40))}, sword)
	await take(right, sword, at(0, 1.2, -0.15))
	await seconds(1.2)
	check_near("grip", point.global_position, right.position, 0.002)
	check_at_most("degrees", degrees_apart(point.global_basis, right.pose.basis), 0.5)


func test_let_go_it_flies_as_thrown():
	var sword = await draw(right, at(0, 1.2, 0), WEIGHTLESS)
	await slide(right, Vector3(2, 1.2, 0), 4.0)
	sword.get_hands()[0].release()
	await slide(right, Vector3(2.2, 1.2, 0), 4.0)
	await seconds(0.1)
	check_near("velocity", sword.linear_velocity, Vector3(4, 0, 0), 0.3)
	check_at_most("spin", sword.angular_velocity.length(), 0.5)


func test_a_second_hand_adds_strength_and_leverage():
	var bends := []
	for spacing in [0.0, 0.1, 0.35]:
		var sword = await draw(right, at(0, 1.2, 0), WEIGHTLESS)
		if spacing > 0:
			await take(left, sword, at(0, 1.2, -spacing))
		sword.constant_torque = Vector3(0, 20, 0)
		await seconds(1.5)
		bends.append(bend(sword, right))
		sword.free()
	check_at_most("two hands close, over one", bends[1] / bends[0], 0.6)
	check_at_most("two hands apart, over close", bends[2] / bends[1], 0.7)


func test_an_axe_a_staff_and_a_shield_are_held_and_stopped():
	var haft := [Shapes.cylinder(0.015, 0.8), at(0, 0, -0.35, UPRIGHT)]
	var weapons := {
		axe = [haft, [Shapes.convex_box(Vector3(0.2, 0.02, 0.12)), at(-0.08, 0, -0.7)]],
		staff = [[Shapes.capsule(0.015, 1.8), at(0, 0, 0, UPRIGHT)]],
		shield = [[Shapes.cylinder(0.35, 0.02), at(0, 0, -0.08, UPRIGHT)]],
	}
	for kind in weapons:
		var weapon = create(&"SpringSword", {transform = at(0.8, 1.2, 0), mass = 2.0})
		for part in weapons[kind]:
			add_shape(weapon, part[0], part[1])
		add_child(weapon)
		var pole := add_pole(Vector3(0, 1.2, -0.08))
		var hits := watch(weapon.struck)
		await take(right, weapon, weapon.transform)
		await seconds(1.0)
		check_at_most(kind + ": degrees at rest", bend(weapon, right), 4.0)
		check_at_most(kind + ": spin at rest", weapon.angular_velocity.length(), 0.02)
		await slide(right, Vector3(0.3 if kind == "shield" else -0.01, 1.2, 0), 8.0)
		await seconds(0.5)
		check_at_least(kind + ": hits", hits.size(), 1)
		var short_of_pole: float = (weapon.transform.affine_inverse() * pole.position).x
		check_at_most(kind + ": the pole's side", short_of_pole, -0.02)
		weapon.free()
		pole.free()
