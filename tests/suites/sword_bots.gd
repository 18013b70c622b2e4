extends "swordplay/armoury.gd"

enum { DUMMY, DEFENSIVE, AGGRESSIVE }

const Crossing := preload("swordplay/crossing.gd")

const SHOULDER := Vector3(0.15, 1.4, 0)
const DISTANCES := [1.2, 1.4, 1.6]
const SWINGS := 40


func test_a_dummy_takes_up_its_sword_holds_a_guard_and_gives_way():
	var bot = _add_bot(DUMMY, at(3, 0, 1, yaw(70)))
	await seconds(1.5)
	check_equal("holders", Array(bot.sword.get_hands()), [bot.get_hand()])
	check_equal("pool", bot.get_hand().endurance, bot.get_endurance())
	check_equal("children that a game sees", bot.get_child_count(), 0)
	check_at_least("the blade's rise", -bot.sword.basis.z.y, 0.8)
	var guard: Transform3D = bot.sword.transform
	bot.sword.constant_torque = bot.sword.basis.x * 60
	await seconds(1.5)
	check_at_least("degrees given", degrees_apart(bot.sword.basis, guard.basis), 10.0)
	check_at_most("energy", bot.get_endurance().energy, 0.95)
	bot.sword.constant_torque = Vector3.ZERO
	await seconds(1.5)
	check_at_most("degrees from its guard", degrees_apart(bot.sword.basis, guard.basis), 0.5)


func test_it_takes_its_sword_again_unless_someone_else_has_it():
	add_floor()
	var bot = _add_bot(DUMMY, Transform3D())
	await seconds(1.0)
	bot.get_hand().release()
	await seconds(3.0)
	check("it has it again", bot.sword.is_held())
	check_near("grip", bot.sword.position, bot.get_hand().global_position, 0.02)
	bot.get_hand().release()
	var thief = await take(right, bot.sword, bot.sword.transform)
	await seconds(3.0)
	check_equal("holders", Array(bot.sword.get_hands()), [thief])
	thief.release()
	check("it takes it back", await until(func(): return bot.get_hand().get_held() == bot.sword))


func test_it_lets_go_when_disabled_rearmed_or_freed():
	add_floor()
	var bot = _add_bot(AGGRESSIVE, Transform3D())
	var first = bot.sword
	await until(bot.is_swinging)
	bot.enabled = false
	await seconds(1.5)
	check("disabled, it is idle", not first.is_held() and not bot.is_swinging())
	bot.enabled = true
	check("enabled, it rearms", await until(first.is_held))
	var second = add_sword(at(1, 1, 0))
	bot.sword = second
	await seconds(1.5)
	check_equal("held after a change", [first.is_held(), second.is_held()], [false, true])
	bot.swing_started.connect(bot.queue_free)
	await seconds(4.0)
	check("freed, it has let go", not is_instance_valid(bot) and not second.is_held())


func test_moving_the_bot_carries_its_sword_at_no_cost():
	var bot = _add_bot(DUMMY, Transform3D())
	await seconds(4.0)
	bot.get_endurance().energy = 1.0
	bot.get_endurance().recovery_rate = 0.0
	bot.transform = at(20, 0, 5, yaw(120))
	await seconds(0.3)
	var walk := func(delta): bot.translate(Vector3.FORWARD * 2 * delta)
	ticked.connect(walk)
	await seconds(1.0)
	ticked.disconnect(walk)
	await seconds(0.5)
	check_near("grip", bot.sword.position, bot.get_hand().global_position, 0.01)
	check_at_most("cost", 1 - bot.get_endurance().energy, 0.001)


func test_the_defender_puts_its_hilt_across_the_nearest_blade():
	var bot = _add_bot(DEFENSIVE, at(0, 0, -1.6, yaw(180)))
	await draw(left, at(-0.3, 1.3, 0.4, yaw(60)))
	var sword = await draw(right, at(0, 1.3, -0.3, yaw(-60)))
	for slant in [0.0, 45.0, 90.0, 135.0, 180.0]:
		var plane := turned(Vector3.BACK, slant)
		await reach(right, at(0, 1.3, -0.3, plane * yaw(-60)))
		await seconds(0.7)
		check_at_most("cosine between the blades", absf(bot.sword.basis.z.dot(sword.basis.z)), 0.2)
		var clashes := watch(bot.sword.clashed)
		await reach(right, at(0, 1.3, -0.3, plane), 0.3)
		check_at_least("clashes", clashes.size(), 1)
		check_at_most("metres from its hand", clashes[0][1].distance_to(bot.sword.position), 0.45)
		await reach(right, at(0, 1.3, -0.3, plane * yaw(-60)))


func test_the_attacker_swings_from_its_seed_within_reach_and_speed():
	var limits := {reach = 0.5, max_hand_speed = 2.0}
	var bots := []
	for random_seed in [7, 7, 8]:
		var properties := limits.merged({random_seed = random_seed})
		bots.append(_add_bot(AGGRESSIVE, at(5 * bots.size(), 0, 0), properties))
	var swings := watch(bots[0].swing_started)
	var seen := {same = 0.0, other = 0.0, reach = 0.0, speed = 0.0}
	await seconds(0.1)
	seen.last = bots[0].get_hand().position
	var measure := func(delta):
		var hands := bots.map(func(bot): return bot.get_hand().position)
		seen.same = maxf(seen.same, hands[0].distance_to(hands[1]))
		seen.other = maxf(seen.other, hands[0].distance_to(hands[2]))
		seen.reach = maxf(seen.reach, hands[0].distance_to(SHOULDER))
		seen.speed = maxf(seen.speed, hands[0].distance_to(seen.last) / delta)
		seen.last = hands[0]
	ticked.connect(measure)
	await seconds(15.0)
	check_between("swings", swings.size(), 5, 9)
	check_at_most("metres between equal seeds", seen.same, 0.005)
	check_at_least("metres between different seeds", seen.other, 0.2)
	check_between("reach", seen.reach, 0.4, 0.501)
	check_between("speed", seen.speed, 1.5, 2.001)


func test_a_tired_attacker_swings_less_often():
	var bots := [_add_bot(AGGRESSIVE, at(0, 0, 0)), _add_bot(AGGRESSIVE, at(5, 0, 0))]
	var swings := bots.map(func(bot): return watch(bot.swing_started))
	bots[1].get_endurance().condition_drain = 1000.0
	await seconds(25.0)
	check_between("spent over fresh", float(swings[1].size()) / swings[0].size(), 0.3, 0.7)


func test_two_bots_duel():
	var defender = _add_bot(DEFENSIVE, Transform3D())
	var attacker = _add_bot(AGGRESSIVE, at(0, 0, -1.6, yaw(180)), {random_seed = rng.randi()})
	var swings := watch(attacker.swing_started)
	var clashes := watch(defender.sword.clashed)
	var drops := [watch(defender.sword.released), watch(attacker.sword.released)]
	var crossing := Crossing.new(1.0, 1.0)
	ticked.connect(func(_delta): crossing.observe(_middle(defender.sword), _middle(attacker.sword)))
	await seconds(60.0)
	check_at_least("swings", swings.size(), 20)
	check_between("clashes for each", float(clashes.size()) / swings.size(), 0.8, 3.0)
	check("no blade went through", not crossing.has_crossed)
	check_equal("drops", drops, [[], []])


func test_the_defender_blocks_most_swings_and_fewer_when_exhausted():
	if skip_unless(has_equal_rates(), "it is long, so it runs once on each engine"):
		return
	var bouts := {open = [], fresh = [], exhausted = []}
	var all := []
	for distance in DISTANCES:
		var random_seed := rng.randi()
		for defence in bouts:
			all.append(_add_bout(6.0 * all.size(), distance, random_seed, defence))
			bouts[defence].append(all[-1])
	await until(func(): return all.all(func(landed): return landed.size() > SWINGS), 120.0)
	var blocked := {fresh = 0.0, exhausted = 0.0}
	var dangerous := 0
	for index in DISTANCES.size():
		for swing in range(SWINGS).filter(func(swing): return bouts.open[index][swing]):
			dangerous += 1
			for defence in blocked:
				blocked[defence] += int(not bouts[defence][index][swing])
	check_at_least("swings that would have landed", dangerous, 100)
	check_at_least("share blocked", blocked.fresh / dangerous, 0.8)
	check_at_most("exhausted", blocked.exhausted / dangerous, blocked.fresh / dangerous - 0.3)


func test_the_defender_holds_out_when_both_tire():
	if skip_unless(has_equal_rates(), "it is long, so it runs once on each engine"):
		return
	var landed := _add_bout(0.0, 1.4, rng.randi(), "tiring")
	await until(func(): return landed.size() > SWINGS, 200.0)
	check_at_least(
		"share that did not land", landed.slice(0, SWINGS).count(false) / float(SWINGS), 0.8
	)


func _add_bot(style: int, stance: Transform3D, properties := {}):
	var sword = add_sword(stance * at(0.1, 1.1, -0.35, UPRIGHT))
	return add(&"SwordBot", properties.merged({style = style, transform = stance, sword = sword}))


## Returns an array that gains, for each swing, whether it has touched the defender's body.
## Equal seeds make the same cuts, whatever each meets.
func _add_bout(x: float, distance: float, random_seed: int, defence: String) -> Array:
	var attacker = _add_bot(AGGRESSIVE, at(x, 0, 0), {random_seed = random_seed})
	attacker.get_endurance().enabled = defence == "tiring"
	var on_layer_two := {collision_layer = 2, collision_mask = 0}
	var body = add_body(
		&"StaticBody3D", Shapes.capsule(0.2, 1.1), at(x, 1.25, -distance), on_layer_two
	)
	attacker.sword.collision_mask = 3
	if defence != "open":
		var defender = _add_bot(DEFENSIVE, at(x, 0, -distance, yaw(180)))
		defender.get_endurance().enabled = defence != "fresh"
		defender.get_endurance().condition_drain = 1000.0 if defence == "exhausted" else 0.0
	var landed := []
	var on_struck := func(other, _point, _speed):
		if other == body and landed:
			landed[-1] = true
	attacker.swing_started.connect(func(): landed.append(false))
	attacker.sword.struck.connect(on_struck)
	return landed


func _middle(sword) -> Transform3D:
	var pose = PhysicsServer3D.body_get_state(sword.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM)
	return pose * at(0, 0, -0.5)
