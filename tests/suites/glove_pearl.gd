extends "res://suites/glove/stage.gd"

const ALSO_THREADED := true


func add_pearl(pose: Transform3D, properties := {}):
	return add_body(&"WhaliumPearl", Shapes.sphere(0.04), pose, properties)


func add_suspended_pearl(pose: Transform3D):
	var pearl = add_pearl(pose)
	pearl.suspend()
	return pearl


func test_a_launched_pearl_stops_in_the_air_and_falls_when_resumed():
	var pearl = add_pearl(at(0, 1, 0), {suspend_after = 0.5})
	await ticks(1)
	var before := settings_of(pearl)
	pearl.launch(Vector3(0, 5, -6))
	await seconds(0.6)
	var place: Vector3 = pearl.position
	check_near("distance", place.z, -3.0, 0.2)
	add_body(&"RigidBody3D", Shapes.cube(0.3), at(0, place.y + 0.5, place.z), {mass = 50.0})
	await seconds(2.0)
	check("it hangs", pearl.is_suspended() and pearl.position == place)
	pearl.resume()
	await seconds(0.5)
	check_at_least("fall", place.y - pearl.position.y, 0.5)
	check_equal("settings", settings_of(pearl), before)


func test_a_hand_takes_a_suspended_pearl_and_throws_it():
	var pearl = add_pearl(at(0, 1, 0), {suspend_after = 0.3})
	pearl.suspend()
	right.place(at(0, 1, 0))
	add(&"HeftHand", {}, right.controller)
	await ticks(3)
	right.grip = 1.0
	await seconds(0.5)
	check("held", pearl.is_held() and not pearl.is_suspended())
	var throw := func(time):
		right.position.z = -5.0 * time
		right.grip = float(time < 0.2)
	await animate(0.3, throw)
	await seconds(1.0)
	check("suspended", pearl.is_suspended())
	check_between("z", pearl.position.z, -2.8, -2.0)


func test_two_pearls_work_at_once_within_their_radius():
	add_floor()
	var puller = add_suspended_pearl(at(0, 1, 0))
	var pusher = add_suspended_pearl(at(10, 1, 0))
	var pulled := [add_cube(0.5, 0), add_cube(-1.2, 0)]
	var cornered = add_cube(1.6, 1.6)
	var pushed := [add_cube(9, 0), add_cube(10, 1)]
	await seconds(0.2)
	pusher.start_push()
	await pull_in(puller)
	check_equal("carried", puller.get_carried(), pulled)
	check_near("the first", pulled[0].position, puller.position, 0.003)
	check_near("outside the ball", cornered.position, Vector3(1.6, 0.1, 1.6), 0.02)
	check("pushed outwards", pushed[0].position.x < 8 and pushed[1].position.z > 2)
	puller.stop()
	await seconds(0.1)
	check_at_most("speed on release", pulled[0].linear_velocity.length(), 1.1)
	await seconds(1.5)
	check_equal("exceptions", puller.get_collision_exceptions(), [])


func test_a_recalled_pearl_flies_into_an_empty_hand():
	add_floor()
	var pearl = add_suspended_pearl(at(8, 1, 0))
	var cube = add_cube(8, 0.5)
	right.place(at(0, 1, 0))
	var hand = add(&"HeftHand", {}, right.controller)
	var arrivals := watch(pearl.recalled)
	await pull_in(pearl)
	pearl.recall(hand)
	await seconds(0.3)
	check_between("on its way", pearl.position.x, 2.0, 6.0)
	await seconds(1.0)
	check_equal("held", hand.get_held(), pearl)
	check_equal("arrivals", arrivals.size(), 1)
	check_near("place", pearl.position, right.position, 0.06)
	check_near("its cargo stays behind", cube.position.x, 8.0, 0.3)


func test_a_pearl_comes_back_from_behind_a_wall():
	var pearl = add_suspended_pearl(at(4, 1, 0))
	add_wall(Vector3(0.02, 20, 20), at(2, 0, 0))
	var target = add(&"Marker3D", {position = Vector3(0, 1, 0)})
	var arrivals := watch(pearl.recalled)
	pearl.recall(target)
	await seconds(0.3)
	check_near("stopped by the wall", pearl.position.x, 2.05, 0.01)
	check("it arrives", await until(func(): return arrivals.size() == 1, 2.0))
	await seconds(0.3)
	check_near("and waits there", pearl.position, target.position, 0.06)


func test_a_recall_needs_a_target():
	var pearl = add_suspended_pearl(at(4, 1, 0))
	expect_logged("recall", 1)
	pearl.recall(null)
	check("unchanged", pearl.is_suspended())
	var target = add(&"Marker3D", {position = Vector3(-40, 1, 0)})
	pearl.recall(target)
	await seconds(0.2)
	target.free()
	pearl.recall(target)
	await seconds(1.0)
	check_at_most("it falls once the target is gone", pearl.position.y, 0.0)


func test_a_launch_must_be_finite():
	var pearl = add_suspended_pearl(at(0, 1, 0))
	expect_logged("launch", 1)
	pearl.launch(Vector3(NAN, 0, 0))
	await ticks(3)
	check("unchanged", pearl.is_suspended() and pearl.position == Vector3(0, 1, 0))


func test_a_disabled_pearl_drops_everything_and_falls():
	add_floor()
	var pearl = add_suspended_pearl(at(0, 1, 0))
	var cubes := [add_cube(0.5, 0), add_cube(-1.2, 0)]
	await pull_in(pearl)
	pearl.enabled = false
	await seconds(1.5)
	for body in cubes + [pearl]:
		check_at_most("height", body.position.y, 0.35)


func test_a_pearl_can_be_suspended_before_it_enters_the_tree():
	var pearl = create(&"WhaliumPearl", {position = Vector3(0, 1, 0)})
	add_shape(pearl, Shapes.sphere(0.04))
	pearl.suspend()
	add_child(pearl)
	await seconds(0.5)
	check_equal("place", pearl.position, Vector3(0, 1, 0))


func test_a_pearl_in_the_hand_cannot_lift_the_player():
	add_floor()
	origin.position.y = 0.2
	var raft = add_thing(Shapes.box(Vector3(1, 0.2, 1)), at(0, 0.1, 0))
	var cubes := [add_cube(1, 0), add_cube(-1, 0)]
	var pearl = add_pearl(at(0, 1.2, -0.5))
	right.place(at(0, 1, -0.5))
	var hand = add(&"HeftHand", {}, right.controller)
	await ticks(1)
	hand.grab(pearl)
	await pull_in(pearl)
	await reach(right, at(1, 1.5, -0.5))
	await seconds(0.2)
	check_near("the raft", raft.position, Vector3(0, 0.1, 0), 0.02)
	check_equal("carried", pearl.get_carried().size(), cubes.size())
	check_near("the first", pearl.get_carried()[0].position, pearl.position, 0.01)


func test_a_pearl_recalled_to_a_character_arrives():
	var pearl = add_suspended_pearl(at(4, 1, 0))
	var player = add_body(&"CharacterBody3D", Shapes.capsule(0.3, 1.6), at(0, 1, 0))
	var arrivals := watch(pearl.recalled)
	pearl.recall(player)
	check("it arrives", await until(func(): return arrivals.size() == 1, 0.45))
	pearl.resume()
	await seconds(1.0)
	check_near("it falls out", pearl.position.x, 0.0, 0.06)
	check_equal("exceptions", pearl.get_collision_exceptions(), [])
