extends RefCounted
## The rows of the table of game content.

## A mean may be this many times its baseline's, plus so many microseconds.
const MEAN_RATIO := 1.5
const MEAN_ALLOWANCE := 500.0
## The microseconds by which the worst frame may pass the baseline's.
const WORST_ALLOWANCE := 2000.0


static func all() -> Array[Dictionary]:
	return [
		_case("heap", "heap", 40),
		_case("box-20", "shaken_box", 20),
		_case("box-60", "shaken_box", 60),
		_case("stack", "stack", 100),
		_case("shapes-first-1000", "tiles", 1000, [true]),
		_case("shapes-first-5000", "tiles", 5000, [true]),
		_case("shapes-near", "tiles", 2000, [false]),
		_case("pieces", "pieces", 300),
		_case("height-map", "height_map", 2049 * 2049),
		_case("hull", "hull", 256),
		_case("low-cargo", "low_cargo", 2222),
		_case("pull", "pull", 1000),
		_case("panel", "panel", 200),
		_case("flail", "jointed", 10, [false]).merged({allowance = 300.0}),
		_case("ragdoll", "jointed", 15, [true]).merged({allowance = 300.0}),
	]


static func _case(name: String, file: String, size: int, more := []) -> Dictionary:
	var scene: GDScript = load("res://bench/scenes/%s.gd" % file)
	var tenth := roundi(size / 10.0)
	var scenes := {
		heft = scene.new.bindv([true, size] + more),
		baseline = scene.new.bindv([false, size] + more),
		small_heft = scene.new.bindv([true, tenth] + more),
		small_baseline = scene.new.bindv([false, tenth] + more),
	}
	return {name = name, size = size, scenes = scenes}


static func is_met(case: Dictionary, heft, baseline) -> bool:
	return (
		heft.mean() <= MEAN_RATIO * baseline.mean() + case.get("allowance", MEAN_ALLOWANCE)
		and heft.worst() <= baseline.worst() + WORST_ALLOWANCE
	)
