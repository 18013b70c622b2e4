extends "swordplay/armoury.gd"
## Random swings at up to 47 rad/s, from hilt to tip, at every kind of target.

const Swing := preload("swordplay/swing.gd")

const ROUNDS := 125


func test_none_passes_through_and_with_the_sweep_off_they_do():
	var swings_seed := rng.randi()
	var swept := await _swing_at_everything(swings_seed, true)
	check_at_least("swings that made contact", swept.signalled, 2000)
	check_at_least("swings that reached 45 rad/s", swept.fastest, 100)
	check_equal("through, by kind", swept.through, {})

	var control := await _swing_at_everything(swings_seed, false)
	note("swings", ROUNDS * Swing.KINDS.size())
	note("through with the sweep off, by kind", control.through)
	var total: int = control.through.values().reduce(func(sum, count): return sum + count, 0)
	check_at_least("through with the sweep off", total, 500)
	check_equal("kinds at which the control fails", control.through.size(), Swing.KINDS.size())


func _swing_at_everything(swings_seed: int, sweeps: bool) -> Dictionary:
	var tally := {through = {}, signalled = 0, fastest = 0}
	var dice := RandomNumberGenerator.new()
	dice.seed = swings_seed
	for _round in ROUNDS:
		var swings := []
		for kind in Swing.KINDS:
			var swing := Swing.new()
			swing.position = Vector3(swings.size() % 4, 1, floori(swings.size() / 4.0)) * 12
			add_child(swing)
			swing.prepare(self, dice, kind, sweeps)
			swings.append(swing)
		await _play(swings)
		for swing in swings:
			if swing.went_through:
				tally.through[swing.kind] = tally.through.get(swing.kind, 0) + 1
			tally.signalled += int(swing.was_signalled)
			tally.fastest += int(swing.top_spin > 45.0)
			swing.clear_away()
		await ticks(1)
	return tally


func _play(swings: Array) -> void:
	await ticks(2)
	for swing in swings:
		swing.take_up()
	await ticks(2)
	var clock := {time = 0.0}
	var advance := func(delta: float):
		clock.time += delta
		for swing in swings:
			swing.advance(clock.time)
	ticked.connect(advance)
	await seconds(Swing.SECONDS)
	ticked.disconnect(advance)
