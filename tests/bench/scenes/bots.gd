extends "res://bench/scene.gd"
## Pairs of bots, each an attacker against a defender.

var _count: int
var _swords := []
var _clashes := []


func _init(count: int) -> void:
	_count = count
	timed_frames = 10 * FRAME_RATE


func prepare() -> void:
	add_floor()
	for index in _count:
		var pair := index >> 1
		var ring := at(pair % 5 * 5.0, 0, floori(pair / 5.0) * 5.0)
		var stance := ring * at(0, 0, 0, turned(Vector3.UP, 180 * index)) * at(0, 0, 0.9)
		var sword = add_sword(&"SpringSword", stance * at(0.2, 1.2, -0.2, UPRIGHT))
		var style := 1 + index % 2
		add(&"SwordBot", {transform = stance, style = style, sword = sword, random_seed = index})
		_swords.append(sword)
	await seconds(1.0)
	_clashes = _swords.map(func(sword): return watch(sword.clashed))


func fault() -> String:
	if not _swords.all(func(sword): return sword.is_held()):
		return "a bot has lost its sword"
	return "a bot never clashed" if [] in _clashes else ""
