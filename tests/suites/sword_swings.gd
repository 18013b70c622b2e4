extends "swordplay/armoury.gd"
## Random swings at up to 47 rad/s, from hilt to tip, at every kind of target.

const ALSO_IRREGULAR := true
const Swing := preload("swordplay/swing.gd")

## Each round has one swing at each kind. The full count runs once on each engine.
var _rounds: int:
	get:
		return 125 if has_equal_rates() else 30


func test_none_passes_through_and_with_the_sweep_off_they_do():
	var swings_seed := rng.randi()
	var swept := await _swing_at_everything(swings_seed, true)
	var count := _rounds * Swing.KINDS.size()
	note("swings", count)
	check_at_least("that made contact", swept.signalled, 0.98 * count)
	check_at_least("that reached 45 rad/s", swept.fastest, 0.04 * count)
	check_equal("through, by kind", swept.through, {})

	var control := await _swing_at_everything(swings_seed, false)
	note("through with the sweep off, by kind", control.through)
	var total: int = control.through.values().reduce(func(sum, more): return sum + more, 0)
	check_at_least("through with the sweep off", total, 0.5 * count)
	check_equal("kinds at which the control fails", control.through.size(), Swing.KINDS.size())


func _swing_at_everything(swings_seed: int, sweeps: bool) -> Dictionary:
	var tally := {through = {}, signalled = 0, fastest = 0}
	var dice := RandomNumberGenerator.new()
	dice.seed = swings_seed
	for _round in _rounds:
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
