extends "res://suites/holding/suite.gd"
## Godot's manual recommends loading a level on another thread.

const Api := preload("res://fixtures/api.gd")
const SCENES := "res://addons/heft/scenes/"


func on_thread(work: Callable):
	var thread := Thread.new()
	thread.start(work)
	while thread.is_alive():
		await frames()
	time_limit = elapsed + 600.0
	return thread.wait_to_finish()


func test_every_class_is_made_set_up_and_freed_there():
	time_limit = INF
	var work := func():
		var count := 0
		for type in Api.classes():
			var node = create(type)
			for property in Api.saved_properties_of(type):
				node.set(property.name, node.get(property.name))
				count += 1
			node.duplicate().free()
			node.free()
		return count
	check_at_least("properties", await on_thread(work), 100)


func test_scenes_that_were_loaded_there_work_in_the_game():
	time_limit = INF
	var work := func():
		var level := Node3D.new()
		for file in DirAccess.get_files_at(SCENES):
			if file.get_extension() == "tscn":
				var scene: Node3D = load(SCENES + file).instantiate()
				scene.position.x = 5.0 * level.get_child_count()
				level.add_child(scene)
		level.get_node("Pearl").suspend()
		level.get_node("Grabbable").break_distance = 0.7
		return level
	var level: Node3D = await on_thread(work)
	add_child(level)
	var cube = level.get_node("Grabbable")
	var hand = await hold(right, cube, cube.transform)
	await reach(right, cube.transform.translated(Vector3.UP))
	check_near("the cube", cube.global_position, hand.global_position, 0.005)
	check("an order that was given there holds", level.get_node("Pearl").is_suspended())


func test_a_node_in_the_tree_refuses_calls_from_there():
	time_limit = INF
	var cube = add_cube(at(0, 1, 0))
	var hand = await hold(right, cube, cube.transform, {name = "Fist"})
	var work := func():
		hand.release()
		hand.enabled = false
		return hand.get_held()
	check("it answers nothing", await on_thread(work) == null)
	await ticks(2)
	check("it has not let go", cube.is_held())
	expect_logged("HeftHand Fist: it is in the scene tree, so only the main thread may use it")
