extends RefCounted
## The rows of the benchmark table. `costs` turns the scenes' timings into the microseconds of the
## case and of its baseline.

const Bots := preload("res://bench/scenes/bots.gd")
const Buttons := preload("res://bench/scenes/buttons.gd")
const Cargo := preload("res://bench/scenes/cargo.gd")
const Clash := preload("res://bench/scenes/clash.gd")
const Cubes := preload("res://bench/scenes/cubes.gd")
const Hands := preload("res://bench/scenes/hands.gd")
const Sleepers := preload("res://bench/scenes/sleepers.gd")
const Terrain := preload("res://bench/scenes/terrain.gd")


static func all() -> Array[Dictionary]:
	# A control, to show that passes through are seen.
	var unswept := {"heft with no sweep": Clash.new.bind(true, 90, false)}
	return [
		{
			name = "buttons",
			title = "200 idle buttons, added cost",
			baseline = "200 monitoring Area3Ds",
			target = 0.25,
			scenes =
			{
				heft = func(): return Buttons.new(&"TraceButton"),
				baseline = func(): return Buttons.new(&"Area3D"),
				empty = func(): return Buttons.new(&""),
			},
			costs = func(of): return _means(of) - Vector2.ONE * of.empty.mean(),
		},
		{
			name = "sleepers",
			title = "500 sleeping grabbables with components",
			baseline = "500 plain bodies",
			target = 1.15,
			scenes = _pair(Sleepers, [true], [false]),
			costs = _means,
		},
		{
			name = "cubes",
			title = "Two hands holding cubes",
			baseline = "a velocity drive in GDScript, no sweeps",
			target = 1.5,
			scenes = _pair(Cubes, [true], [false]),
			costs = _means,
		},
		{
			name = "swords-90",
			needs_springs = true,
			title = "Two swords clashing at 90 ticks",
			baseline = "spring joints and continuous collision, 90 ticks",
			target = 1.5,
			scenes = _pair(Clash, [true, 90], [false, 90]).merged(unswept),
			costs = _means,
		},
		{
			name = "swords-360",
			needs_springs = true,
			title = "Two swords clashing at 90 ticks",
			baseline = "spring joints and continuous collision, 360 ticks",
			target = 0.5,
			scenes = _pair(Clash, [true, 90], [false, 360]),
			costs = _means,
		},
		{
			name = "cargo",
			title = "Carrying 100 bodies",
			baseline = "a force on each in GDScript",
			target = 0.25,
			scenes = _pair(Cargo, [true], [false]),
			costs = _means,
		},
		{
			name = "mesh-size",
			title = "A sword near 1,000,000 triangles",
			baseline = "100,000 triangles",
			target = 1.3,
			scenes = _pair(Terrain, [1_000_000, false], [100_000, false]),
			costs = _means,
		},
		{
			name = "mesh-first",
			title = "The worst frame of a first contact with 100,000 triangles",
			baseline = "the median frame",
			target = 20.0,
			scenes = {heft = func(): return Terrain.new(100_000, true)},
			costs = func(of): return Vector2(of.heft.worst(), of.heft.median()),
		},
		{
			name = "bots",
			title = "40 duelling bots",
			baseline = "4",
			target = 11.0,
			scenes = _pair(Bots, [40], [4]),
			costs = _means,
		},
		{
			name = "hands",
			title = "Two solid, posed hands, added cost",
			baseline = "their budget",
			target = 1.0,
			scenes = _pair(Hands, [true], [false]),
			costs = func(of): return Vector2(of.heft.mean() - of.baseline.mean(), 150.0),
		},
		{
			name = "grab",
			title = "The worst frame of a grab by a posed hand, above the median",
			baseline = "its budget",
			target = 1.0,
			scenes = {heft = func(): return Hands.new(true)},
			costs = func(of): return Vector2(of.heft.worst() - of.heft.median(), 500.0),
		},
	]


static func _pair(scene: GDScript, heft: Array, baseline: Array) -> Dictionary:
	return {heft = scene.new.bindv(heft), baseline = scene.new.bindv(baseline)}


static func _means(timings: Dictionary) -> Vector2:
	return Vector2(timings.heft.mean(), timings.baseline.mean())
