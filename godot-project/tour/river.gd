extends "res://tour/act.gd"
## Paddles each board upstream, tunes one on the way, and steps ashore.

const STROKE_TIME := 0.55
const RECOVERY_TIME := 0.6
## Metres from the near bank, where there are no rocks.
const CLEAR_LANE := 4.0
## Metres. A stroke turns the board by about 10°, so steering for a nearer point overshoots.
const LOOK_AHEAD := 12.0

var _board: PaddleBoard
var _paddle: VelocityGrabbable


func play() -> void:
	var realistic := await _ride("Realistic")
	expect("m/s through the water on the realistic board", realistic, 1.0, 2.8)
	await _tune()
	await _step_ashore()
	var arcade := await _ride("Arcade")
	expect("m/s on the arcade board, with the same strokes", arcade, 1.2 * realistic)
	await let_go(right)


## Returns the speed after some strokes.
func _ride(title: String) -> float:
	_board = find(title + "/Board")
	_paddle = find(title + "/Paddle")
	await stand(Vector3(point_of(_board).x, 0, -0.5), point_of(_board))
	# Getting on turns the rig until the head faces the bow, and the strokes are in the rig's space.
	player.simulated.head.basis = Basis(Vector3.RIGHT, -0.4)
	await _press_b()
	expect("riders aboard", int(_board.rider == player), 1, 1)
	await wait(0.5)
	# The grip is where the paddle's origin is, and is turned as it is, so one pose serves both.
	await reach(right, pose_of(_paddle))
	await take(right, point_of(_paddle))
	var splashes := watch((_paddle.get_node(^"Blade") as PaddleBlade).entered_water)
	var start := point_of(_board)
	for _stroke_index in 8:
		await _stroke(CLEAR_LANE)
	expect("splashes in 8 strokes", splashes.size(), 8, 8)
	expect("m gained against the current", point_of(_board).x - start.x, 3.0)
	var adrift := (point_of(player) - point_of(_board)).slide(Vector3.UP).length()
	expect("cm between the rider and the board's centre", 100.0 * adrift, 0.0, 5.0)
	return (_board.linear_velocity - (find(^"Water") as HeftWater).current).length()


## One stroke, on the side that steers for a line this far from the near bank.
func _stroke(lane: float) -> void:
	var pose := pose_of(_board)
	var ahead := pose.origin - pose.basis.z * LOOK_AHEAD
	var side := 0.6 if ahead.z > lane else -0.6
	var length := -(_paddle.get_node(^"Blade") as Node3D).position.y
	await glide(right, Transform3D(Basis(), Vector3(side, length + 0.4, -0.7)), RECOVERY_TIME)
	var step := func(share: float) -> void:
		var dip := 0.8 * sqrt(maxf(sin(share * PI), 0.0))
		right.pose.origin = Vector3(side, length + 0.4 - dip, -0.7 * cos(share * PI))
	await animate(STROKE_TIME, step)


func _tune() -> void:
	var blade: PaddleBlade = _paddle.get_node(^"Blade")
	var before := blade.max_force
	var button: TraceButton = _board.get_node(^"Tuning/Panel/Rows/Force/More")
	for height: float in [0.2, 0.07, 0.2]:
		var pose := player.global_transform.affine_inverse() * button.global_transform
		await glide(left, pose.translated_local(Vector3.UP * height), 0.4)
	expect("N added to the paddle by a button aboard", blade.max_force - before, 1.0)


func _step_ashore() -> void:
	for _attempt in 12:
		if point_of(_board).z < 2.0:
			break
		await _stroke(-3.0)
	await _press_b()
	await let_go(right)
	await wait(0.5)
	expect("m inland after getting off", -point_of(player).z, 0.0, 1.5)
	expect("m above the bank", point_of(player).y, -0.05, 0.05)


func _press_b() -> void:
	right.by_button = true
	await wait(0.1)
	right.by_button = false
	await wait(0.1)
