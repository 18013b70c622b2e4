extends "res://suites/player/suite.gd"
## A seeded random player drives the ready rig through a level. HEFT_RANDOM_TICKS sets for how long.

const Level := preload("res://suites/player/level.gd")

const DEFAULT_SECONDS := 40
const ROUND_TICKS := 1500
## In m/s. A fall from the highest place in the level, after a kick or a swing, stays under it.
const LAUNCH_SPEED := 12.0
## The seconds for which a fall, a blow or a platform may still be moving the player.
const AFTERMATH := 1.2

var _level: Level
var _fault := ""
var _head_goal := Vector3(0, 1.65, 0)
var _hand_goals := {}
var _excused_until := 0.0
var _still_since := 0.0
var _handled_until := {}
var _counts := {walked = 0.0, holding = 0, top_speed = 0.0, judged = 0, rounds = 0}


func test_the_player_is_safe():
	var wanted := int(OS.get_environment("HEFT_RANDOM_TICKS"))
	var first_tick := Engine.get_physics_frames()
	time_limit = INF
	if wanted <= 0:
		wanted = DEFAULT_SECONDS * Engine.physics_ticks_per_second
	while Engine.get_physics_frames() < first_tick + wanted and not _fault:
		await _play_a_round()
	note("ticks", Engine.get_physics_frames() - first_tick)
	note("top m/s of a bystander", _counts.top_speed)
	if check_equal("fault", _fault, ""):
		check_at_least("m walked", _counts.walked, 15.0)
		check_at_least("frames with something held", _counts.holding, 100)
		check_at_least("frames in which a move needed a cause", _counts.judged, 500)


func _play_a_round() -> void:
	_level = Level.new(self)
	ticked.connect(_level.advance)
	await add_rig(Transform3D(), ["rig", "player"][_counts.rounds % 2])
	_counts.rounds += 1
	_wear_things()
	var last_tick := Engine.get_physics_frames() + ROUND_TICKS
	while Engine.get_physics_frames() < last_tick and not _fault:
		if rng.randf() < 0.03:
			_change_plans()
		var before: Vector3 = rig.position
		var tick := Engine.get_physics_frames()
		_move_in_the_room()
		await frames()
		_judge_motion(rig.position - before, Engine.get_physics_frames() - tick)
		_judge_place()
		_judge_bystanders()
	ticked.disconnect(_level.advance)
	await clear([rig, _level.root])


func _wear_things() -> void:
	if rig.has_node("Belt"):
		rig.get_node("Belt/RightHip").insert(
			place("pistol", at(0, 3, 0), _level.root).get_node("Pistol")
		)
		rig.get_node("Belt/Back").insert(place("bow", at(0, 4, 0), _level.root))
	var shield = add_body(
		&"SpringSword", Shapes.box(Vector3(0.4, 0.5, 0.04)), at(0, 1.3, 0.1), {freeze = true}, rig
	)
	add_body(&"VelocitySlider", Shapes.cube(0.05), at(0, 0, -0.05), {}, shield)


func _change_plans() -> void:
	var player_hand: Hand = [left, right].pick_random()
	match rng.randi() % 8:
		0, 1:
			left.inputs.primary = Vector2.from_angle(rng.randf() * TAU) * rng.randf_range(0.3, 1.0)
		2:
			left.inputs.primary = Vector2.ZERO
		3:
			_head_goal = Vector3(
				rng.randf_range(-0.6, 0.6), rng.randf_range(0.7, 1.8), rng.randf_range(-0.6, 0.6)
			)
		4:
			_hand_goals[player_hand] = Transform3D(
				random_orientation(), Vector3.DOWN * 0.4 + random_direction() * 0.5
			)
		5:
			rig.teleport(
				Transform3D(
					turned(Vector3.UP, rng.randf() * 360),
					Vector3(rng.randf_range(-1, 2), 0, rng.randf_range(0.5, 2))
				)
			)
			_excused_until = elapsed + AFTERMATH
		6:
			_take_something(rig.left_hand if player_hand == left else rig.right_hand)
		7:
			rig.left_hand.release()


func _take_something(hand: Node3D) -> void:
	var is_near := func(body): return body.global_position.distance_to(hand.global_position) < 1.6
	var near := _level.loose.filter(is_near)
	if near:
		hand.grab(near.pick_random())


func _move_in_the_room() -> void:
	rig.camera.position = rig.camera.position.move_toward(_head_goal, frame_time)
	for player_hand in _hand_goals:
		var goal: Transform3D = _hand_goals[player_hand].translated(rig.camera.position)
		var turn: Basis = player_hand.pose.basis.slerp(goal.basis, 0.02).orthonormalized()
		player_hand.pose = Transform3D(
			turn, player_hand.position.move_toward(goal.origin, 1.5 * frame_time)
		)


func _fail(fault: String) -> void:
	if not _fault:
		_fault = "%s, at %s after %.2f s" % [fault, rig.locomotion.position, elapsed]


## The causes are the stick, a head that leans too far, a fall, a platform and a heavy blow.
func _judge_motion(shift: Vector3, tick_count: int) -> void:
	var feet: Vector3 = rig.locomotion.position
	var is_pushing := func(body):
		var is_under: bool = body.position.y < feet.y
		return (
			(body.mass > 10.0 or is_under)
			and body.linear_velocity.length() > 0.002
			and (body.position - feet).slide(Vector3.UP).length() < 0.8
			and not body.is_held()
		)
	var is_by_lift := (feet - Level.LIFT).slide(Vector3.UP).length() < 1.7
	var is_on_clutter := feet.y > 0.01 and feet.y < 0.6 and feet.z > -3.0
	if (
		is_by_lift
		or is_on_clutter
		or not rig.locomotion.is_on_floor()
		or _level.loose.any(is_pushing)
	):
		_excused_until = elapsed + AFTERMATH
	var stick: Vector2 = left.inputs.get("primary", Vector2.ZERO)
	if stick != Vector2.ZERO or rig.camera.position != _head_goal:
		_still_since = elapsed
	if elapsed < _excused_until:
		return
	_counts.judged += 1
	_counts.walked += shift.length()
	var allowed: float = (
		(stick.length() * rig.locomotion.walk_speed + 1.0)
		* maxi(tick_count, 1)
		/ Engine.physics_ticks_per_second
	)
	var is_idle := elapsed > _still_since + AFTERMATH
	if (
		shift.length() > 0.0005
		if is_idle
		else shift.slide(Vector3.UP).length() > allowed + frame_time
	):
		_fail("the player moves by %s with no cause" % shift)


func _judge_place() -> void:
	var feet: Vector3 = rig.locomotion.position
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = Shapes.sphere(0.1)
	query.transform.origin = feet + Vector3.UP * minf(0.5, player_body().get_height() - 0.15)
	var is_wall := func(hit): return hit.collider.get_class() == "StaticBody3D"
	if not Level.YARD.grow(-0.15).has_point(feet.slide(Vector3.UP) + Vector3.UP) or feet.y < -0.02:
		_fail("the player is out of the yard")
	elif Level.CELL.grow(0.12).has_point(feet):
		_fail("the player is in the cell")
	elif (
		rig.locomotion.velocity.y == 0.0
		and get_world_3d().direct_space_state.intersect_shape(query).any(is_wall)
	):
		_fail("the player is in a wall")


func _judge_bystanders() -> void:
	for body in _level.loose:
		if body.is_held():
			_counts.holding += 1
			_handled_until[body] = elapsed + 2.0
		elif elapsed > _handled_until.get(body, 0.0) and body.position.y > -0.5:
			_counts.top_speed = maxf(_counts.top_speed, body.linear_velocity.length())
			if body.linear_velocity.length() > LAUNCH_SPEED:
				_fail(
					(
						"a body of %.1f kg at %s is launched at %s"
						% [body.mass, body.position, body.linear_velocity]
					)
				)
