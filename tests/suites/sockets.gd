extends "res://suites/player/suite.gd"
## Sockets, on the level, on the player and on held things.

const ALSO_THREADED := true


func add_socket(pose: Transform3D, properties := {}, parent: Node = self):
	return add(&"HeftSocket", properties.merged({transform = pose}), parent)


func mm_from_seat(body: Node, socket: Node3D) -> float:
	return 1000 * drawn_pose(body).origin.distance_to(socket.global_position)


func test_the_nearer_of_two_previews_takes_and_gives_up_an_item():
	var sockets := [0.0, 0.1].map(func(x): return add_socket(at(x, 1, -0.5)))
	var signals := ["hover_changed", "inserted", "removed"].map(
		func(title): return watch(Signal(sockets[1], title))
	)
	var cube = add_cube(at(0.5, 1, 0))
	var hand = await hold(right, cube, cube.transform)
	await reach(right, at(0.08, 1.04, -0.5))
	check_near(
		"preview", visible_bounds(sockets[1], "Preview").get_center(), sockets[1].position, 0.001
	)
	check_equal("the other's preview", visible_bounds(sockets[0], "Preview"), null)
	hand.release()
	await seconds(0.5)
	check_at_most("mm from its seat", mm_from_seat(cube, sockets[1]), 0.01)
	check("it keeps its parent and its settings", cube.get_parent() == self and not cube.freeze)
	sockets[1].locked = true
	await ticks(2)
	check(
		"locked, it is neither hovered nor taken",
		hand.get_hovered() == null and not hand.grab(cube)
	)
	sockets[1].locked = false
	await ticks(2)
	check("unlocked, it is", hand.grab_nearest() and sockets[1].item == null)
	check_equal(
		"hovers, insertions and removals", signals.map(func(seen): return seen.size()), [2, 1, 1]
	)


func test_an_item_that_leaves_the_tree_comes_back_with_no_exception():
	var gun = add_cube(at(0, 1, 0))
	var item = add_body(&"RigidBody3D", Shapes.cube(0.05), at(1, 1, 0))
	var socket = add_socket(at(0, 0.05, 0), {}, gun)
	await hold(right, gun, gun.transform)
	socket.insert(item)
	await seconds(0.1)
	remove_child(item)
	await ticks(2)
	item.position = Vector3(3, 1, 0)
	add_child(item)
	await ticks(3)
	check_equal("exceptions", item.get_collision_exceptions() + gun.get_collision_exceptions(), [])


func test_it_takes_on_arrival_but_not_what_was_just_drawn():
	var socket = add_socket(at(0, 1, 0), {take_on_arrival = true})
	var cube = add_cube(at(0, 2, 0))
	await seconds(1.0)
	check_equal("a falling cube", socket.item, cube)
	var hand = await hold(right, cube, at(0, 1, 0))
	check("it is drawn", cube.is_held())
	await reach(right, at(0.4, 1, 0))
	await reach(right, at(0, 1, 0))
	check("it is taken from the hand", hand.get_held() == null and socket.item == cube)


func test_a_dropped_item_comes_home_through_anything_and_an_ejected_one_does_not():
	add_floor()
	var cube = add_cube(at(3, 1, 0))
	var socket = add_socket(at(0, 1, 0), {item = cube, return_item = true})
	var bystander = add_floating_cube(at(0.5, 0.5, 0))
	var hand = await hold(right, cube, at(0, 1, 0))
	await reach(right, at(1, 1, 0))
	hand.release()
	await seconds(2.0)
	check_at_most("mm from its seat", mm_from_seat(cube, socket), 0.01)
	check_near("bystander", bystander.position, Vector3(0.5, 0.5, 0), 0.001)
	socket.eject()
	await seconds(2.0)
	check_near("height once ejected", cube.position.y, 0.05, 0.02)


func test_a_nested_item_adds_its_weight_and_its_shape():
	add_wall(-0.8)
	var chain := [add_cube(at(0, 1, 0))]
	for index in 2:
		chain.append(add_cube(at(2 + index, 1, 0)))
		add_socket(at(0, 0, -0.12), {item = chain[-1]}, chain[-2])
	var hand = await hold(right, chain[0], at(0, 1, 0))
	await reach(right, at(0, 1, -0.6))
	check_near("z of the last", drawn_pose(chain[2]).origin.z, -0.748, 0.01)
	check("no ring is made", not add_socket(at(0, 0, 0), {}, chain[2]).insert(chain[0]))
	await reach(right, at(0, 1, 0))
	chain[2].mass = 60.0
	await seconds(1.5)
	check("it is too heavy to hold", hand.get_held() == null)


func test_a_worn_flail_neither_snags_nor_stretches():
	add_floor()
	await add_rig(Transform3D(), "player")
	var handle = add_cube(at(2, 1, 0))
	var head = add_body(&"RigidBody3D", Shapes.cube(0.1), at(2, 0.8, 0))
	add(
		&"PinJoint3D",
		{position = Vector3(2, 0.9, 0), node_a = handle.get_path(), node_b = head.get_path()}
	)
	var hip = rig.get_node("Belt/LeftHip")
	var bystander = add_floating_cube(at(-0.28, 1, -1.5))
	left.place(at(-0.1, 1.4, -0.2))
	check("it is worn", hip.insert(handle))
	await frames(2)
	var off := peak(mm_from_seat.bind(handle, hip))
	var stretch := peak(func(): return handle.position.distance_to(head.position))
	await walk(1.0)
	rig.teleport(at(9, 0, 0))
	await seconds(0.2)
	stop_peaks()
	check_at_most("mm off the hip", off.value, 0.1)
	check_near("bystander", bystander.position, Vector3(-0.28, 1, -1.5), 0.001)
	await close_at(left, hip.global_transform)
	await reach(left, at(-0.3, 1.2, -0.5))
	check("it is drawn", handle.is_held())
	check_at_most(
		"m from handle to head",
		maxf(stretch.value, handle.position.distance_to(head.position)),
		0.21
	)


func test_the_belt_stays_through_a_glance_and_follows_a_turn():
	add_floor()
	await add_rig(Transform3D(), "player")
	var belt: Node3D = rig.get_node("Belt")
	var neck := Vector3(0, -0.1, 0.09)
	var look := func(turn: Basis):
		rig.camera.transform = Transform3D(turn, Vector3(0, 1.65, 0) + neck - turn * neck)
	var before := belt.transform
	look.call(turned(Vector3.UP, 70) * turned(Vector3.RIGHT, -60))
	await wave(right, 0.8)
	check("a glance and a wave leave it", belt.transform.is_equal_approx(before))
	await seconds(1.0)
	check_near("degrees after a turn", belt.rotation_degrees.y, 70.0, 2.0)


func test_a_glove_leaves_an_item_and_a_socket_takes_cargo_only_by_insert():
	var cube = add_cube(at(0, 1, -1.5))
	add(&"WhaliumComponent", {}, cube)
	var socket = add_socket(cube.transform, {item = cube})
	var glove = add(&"WhaliumGlove", {position = Vector3(0, 1, 0)})
	glove.start_pull()
	await seconds(0.5)
	check_equal("cargo while seated", glove.get_carried(), [])
	socket.eject()
	glove.stop()
	glove.start_pull()
	await seconds(1.0)
	socket.position = cube.position
	socket.take_on_arrival = true
	await seconds(0.2)
	check_equal("cargo once ejected", glove.get_carried(), [cube])
	check("insert() takes it", socket.insert(cube) and glove.get_carried().is_empty())


func test_an_item_is_saved_reparented_and_freed():
	var level = add(&"Node3D")
	var cube = add_body(&"VelocityGrabbable", Shapes.cube(0.1), at(1, 1, 0), {name = "Cube"}, level)
	var socket = add_socket(at(0, 1, 0), {name = "Socket"}, level)
	var removals := watch(socket.removed)
	socket.insert(cube)
	for node in level.find_children("*", "", true, false):
		node.owner = level
	var packed := PackedScene.new()
	packed.pack(level)
	var copy = packed.instantiate()
	copy.position.x = 5
	add_child(copy)
	cube.reparent(self)
	await seconds(0.5)
	check_at_most(
		"mm of the copy from its seat",
		mm_from_seat(copy.get_node("Cube"), copy.get_node("Socket")),
		0.01
	)
	check_at_most("mm of the reparented", mm_from_seat(cube, socket), 0.01)
	cube.free()
	await ticks(2)
	check_equal("removals", removals, [[null]])


func test_a_holster_on_the_rig_keeps_up_and_pushes_nobody():
	add_floor()
	await add_rig()
	var sword = add_rod(at(1, 1, 0), Vector3(0.04, 0.04, 1))
	var holster := Marker3D.new()
	holster.set_script(load(SCENES + "holster.gd"))
	holster.item = sword
	holster.transform = at(-0.15, 1, 0)
	rig.add_child(holster)
	await seconds(0.2)
	var off := peak(mm_from_seat.bind(sword, holster))
	await walk(1.0, Vector2(-1, 0))
	check_at_most("mm off", off.value, 0.1)
	check_near("rig", rig.position, Vector3(-2.5, 0, 0), 0.05)
