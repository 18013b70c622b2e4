extends "res://support/suite.gd"
## The ready rig, driven by a runtime's controllers.

const RIG := preload("res://addons/heft/scenes/rig.tscn")
const CUBE := preload("res://addons/heft/scenes/grabbable.tscn")
const BOARD := preload("res://addons/heft/scenes/paddle_board.tscn")

var rig


func add_rig(pose := Transform3D()) -> void:
	rig = RIG.instantiate()
	rig.transform = pose
	add_child(rig)
	left.place(at(-0.3, 1.2, -0.3))
	right.place(at(0.3, 1.2, -0.3))
	await seconds(0.1)


func walk(stick: Vector2, duration: float) -> void:
	left.inputs.primary = stick
	await seconds(duration)
	left.inputs.primary = Vector2.ZERO
	await ticks(2)


func press_b() -> void:
	for is_down in [true, false]:
		right.inputs.by_button = is_down
		await seconds(0.1)


## A bank whose edge is at x = 0, with a board afloat beside it.
func add_shore():
	add_body(&"StaticBody3D", Shapes.box(Vector3(10, 2, 10)), at(-5, -1, 0))
	add(&"HeftWater", {position = Vector3(0, -0.3, 0)})
	var scene = BOARD.instantiate()
	scene.position = Vector3(1.2, -0.3, 0)
	add_child(scene)
	await add_rig(at(-0.6, 0, 0))
	await seconds(2.0)
	return scene.get_node("Board")


func test_it_leaves_a_runtime_s_controllers_alone():
	await add_rig()
	check("nothing is simulated", rig.simulated == null)
	check_near("right hand", rig.right_hand.global_position, right.position, 0.001)
	check("no keys are listed", not rig.get_node("Desktop/Help").visible)


func test_it_walks_where_the_head_faces_until_a_wall():
	add_floor()
	add_body(&"StaticBody3D", Shapes.box(Vector3(0.2, 3, 10)), at(-4.1, 1.5, 0))
	await add_rig()
	rig.camera.rotation_degrees = Vector3(-90, 90, 0)
	await walk(Vector2(0, 1), 1.0)
	check_near("after a second", rig.position, Vector3(-2.5, 0, 0), 0.06)
	await walk(Vector2(0, 1), 2.0)
	check_near("at the wall", rig.position, Vector3(-3.82, 0, 0), 0.03)


func test_a_drifting_stick_moves_nothing():
	add_floor()
	await add_rig()
	right.inputs.primary = Vector2(0.5, 0)
	await walk(Vector2(0.1, 0.1), 1.0)
	check_near("position", rig.position, Vector3.ZERO, 0.01)
	check_near("heading", rig.rotation.y, 0.0, 0.0001)


func test_it_snap_turns_once_a_push_about_the_head():
	add_floor()
	await add_rig()
	rig.camera.position = Vector3(1, 1.7, 0.5)
	await seconds(0.2)
	var head: Vector3 = rig.camera.global_position
	for push in [1.0, 0.0, 1.0]:
		right.inputs.primary = Vector2(push, 0)
		await seconds(0.5)
	check_near("degrees", rig.rotation_degrees.y, -60.0, 0.01)
	check_near("head", rig.camera.global_position, head, 0.002)


func test_it_falls_only_where_there_is_ground():
	await add_rig(at(0, 2, 0))
	await seconds(1.0)
	check_near("height over nothing", rig.position.y, 2.0, 0.001)
	add_floor()
	await seconds(1.5)
	check_near("height over a floor", rig.position.y, 0.0, 0.02)


func test_the_head_leans_over_a_table_but_no_further():
	add_floor()
	add_body(&"StaticBody3D", Shapes.box(Vector3(4, 1, 4)), at(0, 0.5, -2.5))
	await add_rig()
	await animate(1.0, func(time): rig.camera.position.z = -0.9 * time)
	check_near("rig after a lean", rig.position, Vector3.ZERO, 0.01)
	await animate(1.0, func(time): rig.camera.position.z = -0.9 - time)
	await ticks(2)
	check_near("head", rig.camera.global_position.z, -0.32 - rig.locomotion.max_lean, 0.03)


func test_a_game_may_move_it_through_a_wall():
	add_floor()
	add_body(&"StaticBody3D", Shapes.box(Vector3(0.2, 3, 10)), at(2, 1.5, 0))
	await add_rig()
	rig.position = Vector3(5, 0, 0)
	await seconds(0.5)
	check_near("position", rig.position, Vector3(5, 0, 0), 0.01)


func test_a_teleport_stands_the_head_on_the_spot_with_what_it_holds():
	add_floor()
	await add_rig()
	rig.camera.transform = at(0.4, 1.7, 0.2, turned(Vector3.UP, 40))
	var cube = CUBE.instantiate()
	cube.position = right.position
	add_child(cube)
	check("it is grabbed", rig.right_hand.grab(cube))
	await seconds(0.3)
	rig.teleport(at(10, 0, -5, turned(Vector3.UP, -90)))
	await seconds(0.1)
	check_near("head", rig.camera.global_position, Vector3(10, 1.7, -5), 0.01)
	check_near("gaze", -rig.camera.global_basis.z, Vector3.RIGHT, 0.001)
	check_near("cube", cube.position, rig.right_hand.global_position, 0.02)
	check_at_most("cube m/s", cube.linear_velocity.length(), 0.3)


func test_a_held_cube_does_not_move_its_player():
	add_floor()
	await add_rig()
	var cube = CUBE.instantiate()
	cube.position = right.position
	add_child(cube)
	check("it is grabbed", rig.right_hand.grab(cube))
	await reach(right, at(0, 0.1, 0))
	await reach(right, at(0, 1, 0))
	right.grip = 1.0
	await ticks(2)
	right.grip = 0.0
	await seconds(1.0)
	check_near("rig", rig.position, Vector3.ZERO, 0.01)


func test_b_gets_on_a_board_and_off_only_near_a_shore():
	var board = await add_shore()
	var draught: float = board.position.y
	await press_b()
	check("it rides", board.rider == rig)
	await walk(Vector2(1, 0), 2.0)
	var stand: Node3D = board.get_node("Stand")
	check_near("feet, stick pushed", rig.position, stand.global_position, 0.02)
	check_near("the board floats as before", board.position.y, draught, 0.01)
	await press_b()
	check("it is off", board.rider == null)
	await seconds(0.5)
	check_between("x ashore", rig.position.x, -0.8, -0.2)
	check_near("height ashore", rig.position.y, 0.0, 0.02)

	await press_b()
	board.position.x += 10.0
	board.force_update_transform()
	await seconds(0.5)
	await press_b()
	check("it stays aboard in open water", board.rider == rig)


func test_it_is_carried_when_a_game_makes_it_the_rider():
	var board = await add_shore()
	add_body(&"StaticBody3D", Shapes.box(Vector3(100, 1, 100)), at(0, -4, 0))
	rig.position = board.global_position + Vector3(0, 0.5, 0)
	board.rider = rig
	board.linear_velocity = Vector3(0, 0, -2)
	await seconds(3.0)
	check_at_least("m travelled", -rig.position.z, 3.0)
	check_near("offset", rig.position - board.global_position, Vector3(0, 0.5, 0), 0.04)
	board.get_parent().queue_free()
	await seconds(2.0)
	check_near("it falls once the board is gone", rig.position.y, -3.5, 0.03)
