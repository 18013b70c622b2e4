extends "res://suites/holding/suite.gd"
## A held body and the body of the player who holds it.

const GRIP := Transform3D(Basis(), Vector3(0, 1, -0.6))

var _player: PhysicsBody3D


func test_it_does_not_push_a_character():
	await _check_not_pushed(_add_character())


func test_it_does_not_push_a_rigid_player():
	await _check_not_pushed(_add_rigid_player())


func test_it_does_not_push_a_character_inside_the_rig():
	await _check_not_pushed(_add_character(true))


func test_it_does_not_lift_its_player():
	_add_character()
	var grip := at(0, 0.3, -0.8)
	var plank = add_body(
		&"VelocityGrabbable", Shapes.box(Vector3(0.6, 0.04, 0.6)), grip, {mass = 8.0}
	)
	await hold(right, plank, grip)
	var rise := peak(func(): return 1000 * _player.position.y)
	for stop_at in [at(0, 0.03, -0.8), at(0, 0.03, 0), at(0, 1, 0)]:
		await reach(right, stop_at)
	check_at_most("mm the player rises", rise.value, 3.0)
	check_near("the plank's height", plank.position.y, 1.0, 0.01)


func test_letting_go_inside_a_character_launches_neither():
	await _check_letting_go_inside(_add_character())


func test_letting_go_inside_a_rigid_player_launches_neither():
	await _check_letting_go_inside(_add_rigid_player())


func test_it_still_hits_other_characters():
	_add_character()
	add_body(&"CharacterBody3D", Shapes.capsule(0.3, 1.8), at(0, 0.9, -1.2))
	var body = add_cube(GRIP)
	await hold(right, body, GRIP)
	await reach(right, at(0, 1, -1.1))
	check_near("z", body.position.z, -0.85, 0.01)


func test_a_games_own_exception_outlives_the_hold():
	_add_character()
	var body = add_floating_cube(GRIP)
	body.add_collision_exception_with(_player)
	await let_go(await hold(right, body, GRIP))
	await seconds(1.0)
	check("it is kept", body.get_collision_exceptions().has(_player))


func _add_player(type: StringName, properties: Dictionary, parent: Node) -> PhysicsBody3D:
	add_floor()
	_player = add_body(type, Shapes.capsule(0.3, 1.8), Transform3D(), properties, parent)
	_player.get_node("Shape").position.y = 0.9
	if parent == self:
		origin.reparent(_player)
	return _player


## The rig is the character's child, or its parent as in Godot XR Tools.
func _add_character(is_inside_rig := false) -> PhysicsBody3D:
	_add_player(&"CharacterBody3D", {}, origin if is_inside_rig else self)
	var fall := func(delta):
		_player.velocity.y -= 9.8 * delta
		_player.move_and_slide()
	ticked.connect(fall)
	return _player


func _add_rigid_player() -> PhysicsBody3D:
	return _add_player(&"RigidBody3D", {mass = 70.0, lock_rotation = true}, self)


func _check_not_pushed(player: PhysicsBody3D) -> void:
	var body = add_cube(GRIP, {mass = 10.0}, 0.3)
	var hand = await hold(right, body, GRIP)
	var before := player.global_position
	var moved := peak(func(): return 1000 * player.global_position.distance_to(before))
	await reach(right, at(0.05, 1, 0))
	await seconds(0.3)
	check_at_most("mm the player moves", moved.value, 3.0)
	check_at_most("mm from the hand", mm_from_hand(body, hand), 5.0)


func _check_letting_go_inside(player: PhysicsBody3D) -> void:
	var body = add_cube(GRIP, {mass = 10.0, gravity_scale = 0.0}, 0.3)
	var hand = await hold(right, body, GRIP)
	await reach(right, at(0.05, 1, -0.1))
	await seconds(0.3)
	var before := player.global_position
	var moved := peak(func(): return 1000 * player.global_position.distance_to(before))
	var speed := peak(func(): return body.linear_velocity.length())
	hand.release()
	await seconds(3.0)
	stop_peaks()
	check_at_most("mm the player moves", moved.value, 3.0)
	check_at_most("m/s of the body", speed.value, 0.1)
	move_now(body, at(0, 1, -2))
	await seconds(0.5)
	var exceptions: Array = body.get_collision_exceptions() + player.get_collision_exceptions()
	check_equal("exceptions once they are apart", exceptions.size(), 0)
