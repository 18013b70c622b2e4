extends "res://tour/act.gd"
## Plays the dungeon from its gate to the fallen guard, and saves and loads all along the way.

const Part := preload("res://tour/dungeon/part.gd")
const PARTS: Array[GDScript] = [
	preload("res://tour/dungeon/way_up.gd"),
	preload("res://tour/dungeon/treasury.gd"),
	preload("res://tour/dungeon/shooting.gd"),
	preload("res://tour/dungeon/fight.gd"),
]

var _greatest_lag := 0.0


func play() -> void:
	for hand: HeftHand in [player.left_hand, player.right_hand]:
		hand.drawn.connect(_measure_lag.bind(hand))
	var folder := DirAccess.create_temp("heft-tour")
	station.set(&"save_path", folder.get_current_dir().path_join("dungeon.scn"))
	for script in PARTS:
		var part: Part = script.new()
		part.player = player
		part.station = station
		await part.play()
		failures += part.failures
	expect("m at most from a hand to where it is shown", _greatest_lag, 0.0, 1.0)


func _measure_lag(hand: HeftHand) -> void:
	var lag := hand.get_drawn_transform().origin.distance_to(hand.global_position)
	_greatest_lag = maxf(_greatest_lag, lag)
