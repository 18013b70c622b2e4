extends "swordplay/armoury.gd"

const ALSO_IRREGULAR := true
const NO_DRAINS := {
	recovery_rate = 0.0,
	linear_deflection_drain = 0.0,
	angular_deflection_drain = 0.0,
	linear_acceleration_drain = 0.0,
	angular_acceleration_drain = 0.0,
}
## With no recovery, any cost at all shows.
const NO_RECOVERY := {recovery_rate = 0.0}


func test_deflection_drains_by_its_weights():
	var sword = await draw(right, at(0, 1.2, 0), WEIGHTLESS)
	var endurance = give_endurance(sword, NO_DRAINS.merged({min_strength = 1.0}))
	sword.constant_force = Vector3(0, 0, -176)
	await seconds(1.0)
	check_near("22 mm", await _cost(endurance, {linear_deflection_drain = 500.0}), 0.1, 0.01)
	check_near("no bend", await _cost(endurance, {angular_deflection_drain = 50.0}), 0.0, 0.001)
	sword.constant_force = Vector3.ZERO
	sword.constant_torque = Vector3(0, 44, 0)
	await seconds(1.0)
	check_near("0.22 rad", await _cost(endurance, {angular_deflection_drain = 50.0}), 0.1, 0.01)
	check_near("no shift", await _cost(endurance, {linear_deflection_drain = 500.0}), 0.0, 0.001)


func test_acceleration_drains_by_its_weights():
	# It tests the weights against exact accelerations, which stale poses blur.
	set_irregular(false)
	var stiff := {linear_stiffness = 2e5, angular_stiffness = 2e4, gravity_scale = 0.0}
	var sword = await draw(right, at(0, 1.2, 0), stiff)
	var endurance = give_endurance(sword, NO_DRAINS.merged({min_strength = 1.0}))
	# A circle of 0.2 m at two turns a second takes a steady 31.6 m/s².
	var stir := func():
		right.position = Vector3(0.2 * sin(2 * TAU * elapsed), 1.2, 0.2 * cos(2 * TAU * elapsed))
	frame_drawn.connect(stir)
	await seconds(1.0)
	check_near("stirring", await _cost(endurance, {linear_acceleration_drain = 0.5}), 0.143, 0.02)
	check_at_most("no turn", await _cost(endurance, {angular_acceleration_drain = 0.1}), 0.005)
	frame_drawn.disconnect(stir)
	# A twist of 1 rad each way, twice a second, averages 100 rad/s².
	frame_drawn.connect(func(): right.pose.basis = Basis(Vector3.BACK, sin(2 * TAU * elapsed)))
	await seconds(1.0)
	check_near("twisting", await _cost(endurance, {angular_acceleration_drain = 0.1}), 0.086, 0.015)
	check_at_most("no travel", await _cost(endurance, {linear_acceleration_drain = 0.5}), 0.005)


func test_an_injury_drains_a_buff_restores_and_capacity_divides():
	var endurance = add(&"HeftEndurance", NO_DRAINS)
	check_near("injury", await _cost(endurance, {condition_drain = 10.0}), 0.1, 0.003)
	check_near("buff", await _cost(endurance, {condition_drain = -10.0}), -0.1, 0.003)
	var larger := {condition_drain = 10.0, capacity = 200.0}
	check_near("twice the capacity", await _cost(endurance, larger), 0.05, 0.003)


func test_both_hands_share_one_pool():
	var swords := [
		await draw(right, at(1, 1.2, 0), WEIGHTLESS), await draw(left, at(-1, 1.2, 0), WEIGHTLESS)
	]
	var endurance = give_endurance(swords[0], NO_RECOVERY.merged({min_strength = 1.0}))
	swords[1].get_hands()[0].endurance = endurance
	var costs := []
	for sword in swords:
		sword.constant_torque = Vector3(0, 40, 0)
		await seconds(1.0)
		costs.append(await _cost(endurance, {}))
	check_near("two hands over one", costs[1] / costs[0], 2.0, 0.1)
	endurance.min_strength = 0.0
	endurance.energy = 0.5
	await ticks(2)
	for sword in swords:
		check_near("strength", sword.get_strength(), 0.5, 0.01)


func test_flailing_exhausts_and_rest_recovers():
	var endurance = give_endurance(await draw(right, at(0, 1.2, 0)))
	var events := [watch(endurance.exhausted), watch(endurance.recovered)]
	await animate(10.0, func(time): right.pose.basis = yaw(60 * sin(3 * TAU * time)))
	check_equal("signals when spent", [events[0].size(), events[1].size()], [1, 0])
	check("it is exhausted", endurance.is_exhausted())
	check_near("strength", endurance.get_strength(), 0.25, 0.01)
	await seconds(14.0)
	check_equal("signals when rested", [events[0].size(), events[1].size()], [1, 1])
	check_equal("energy", endurance.energy, 1.0)


func test_a_tired_fighter_is_slower():
	var sword = await draw(right, at(0, 1.2, 0), WEIGHTLESS)
	var endurance = give_endurance(sword, NO_DRAINS)
	var lags := []
	for energy in [1.0, 0.0]:
		endurance.energy = energy
		await reach(right, at(0, 1.2, 0))
		await seconds(1.0)
		var bends := []
		var cut := func(time):
			bends.append(bend(sword, right))
			right.pose.basis = yaw(45 - 45 * cos(PI * time / 0.4))
		await animate(0.4, cut)
		lags.append(bends.max())
	check_at_least("lag when spent, over fresh", lags[1] / lags[0], 1.4)


func test_a_tired_fighter_is_pushed_aside():
	var swords := await cross_swords(0.5, 0.5)
	give_endurance(swords[1], NO_DRAINS.merged({energy = 0.0}))
	await press()
	check_near("ratio of bends", bend(swords[1], left) / bend(swords[0], right), 4.0, 0.4)


func test_the_multiplier_scales_the_springs():
	var sword = await draw(right, at(0, 1.2, 0), WEIGHTLESS)
	give_endurance(sword, NO_DRAINS.merged({strength_multiplier = 2.0}))
	sword.constant_torque = Vector3(0, 40, 0)
	await seconds(1.5)
	check_near("radians", deg_to_rad(bend(sword, right)), 0.1, 0.004)


func test_blocking_with_leverage_costs_less_than_attacking_into_it():
	var pools := (await cross_swords(0.8, 0.25)).map(give_endurance.bind(NO_RECOVERY))
	await press(20.0)
	check_at_least("the attacker's cost", 1 - pools[0].energy, 0.05)
	check_at_most("the blocker's share of it", (1 - pools[1].energy) / (1 - pools[0].energy), 0.5)


func test_holding_at_ease_costs_nothing():
	var endurance = give_endurance(await draw(right, at(0, 1.2, 0), {mass = 3.0}), NO_RECOVERY)
	var sway := func(time):
		right.position = Vector3(0.03 * sin(3 * time), 1.2, 0) + random_direction() * 0.0001
		right.pose.basis = yaw(5 * sin(2 * time))
	await animate(5.0, sway)
	check_at_most("cost", 1 - endurance.energy, 0.001)


func test_walking_and_turning_cost_nothing():
	var endurance = give_endurance(await draw(right, at(0.2, 1.2, -0.3)), NO_RECOVERY)
	var walk := func(delta):
		origin.translate(Vector3.FORWARD * 3 * delta)
		origin.rotate_y(1.5 * delta)
	for _leg in 5:
		ticked.connect(walk)
		await seconds(0.7)
		ticked.disconnect(walk)
		await seconds(0.4)
	check_at_most("cost", 1 - endurance.energy, 0.001)


func test_teleports_and_snap_turns_cost_nothing():
	var endurance = give_endurance(await draw(right, at(0.2, 1.2, -0.3)), NO_RECOVERY)
	for turn in 10:
		origin.transform = at(3 * floori(turn / 2.0), 0, 0, yaw(45 * turn))
		await seconds(0.3)
	check_at_most("cost", 1 - endurance.energy, 0.001)


func test_disabled_it_gives_full_strength_and_stands_still():
	var sword = await draw(right, at(0, 1.2, 0))
	var endurance = give_endurance(sword, {energy = 0.2, enabled = false})
	sword.constant_torque = Vector3(0, 60, 0)
	await seconds(1.0)
	check_near("energy", endurance.energy, 0.2, 1e-6)
	check_equal("strengths", [endurance.get_strength(), sword.get_strength()], [1.0, 1.0])
	sword.constant_torque = Vector3.ZERO
	await seconds(1.0)
	endurance.enabled = true
	await seconds(1.0)
	check_near("energy a second after", endurance.energy, 0.28, 0.005)


func test_it_obeys_process_mode_and_may_be_freed_by_its_own_signal():
	var sword = await draw(right, at(0, 1.2, 0))
	var stopped := {energy = 0.1, condition_drain = 50.0, process_mode = PROCESS_MODE_DISABLED}
	var endurance = give_endurance(sword, stopped)
	endurance.exhausted.connect(endurance.queue_free)
	await seconds(0.5)
	check_near("energy while stopped", endurance.energy, 0.1, 1e-6)
	endurance.process_mode = PROCESS_MODE_INHERIT
	await seconds(0.5)
	check("it is gone", not is_instance_valid(endurance))
	check_equal("strength without it", sword.get_strength(), 1.0)


## The energy that one second takes with these settings, which are then put back.
func _cost(endurance, settings: Dictionary) -> float:
	var before := {}
	for setting in settings:
		before[setting] = endurance.get(setting)
		endurance.set(setting, settings[setting])
	endurance.energy = 0.5
	await seconds(1.0)
	for setting in before:
		endurance.set(setting, before[setting])
	return 0.5 - endurance.energy
