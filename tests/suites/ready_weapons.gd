extends "res://suites/player/suite.gd"
## Each ready tool and weapon, played through the ready player.

const Controller := preload("res://addons/heft/rig/simulated_controller.gd")


func add_player() -> void:
	add_floor()
	await add_rig(Transform3D(), "player")


## Takes a floating thing by one of its nodes.
func pick_up(player_hand: Hand, body: RigidBody3D, grip := ^"Grip") -> void:
	var pose: Transform3D = body.get_node(grip).global_transform
	await grip_at(player_hand, rig.transform.affine_inverse() * pose)
	check("%s is taken" % body.name, body.is_held())


## Closes a hand among floating things. It is not solid on the way, which would be a punch.
func grip_at(player_hand: Hand, pose: Transform3D) -> void:
	var fist = rig.get_node("Left/Hand/Body" if player_hand == left else "Right/Hand/Body")
	fist.enabled = false
	player_hand.grip = 0.0
	player_hand.place(pose)
	await seconds(0.1)
	player_hand.grip = 1.0
	await seconds(0.3)
	fist.enabled = true


func float_scene(title: String, pose: Transform3D):
	var scene = place(title, pose)
	for body in [scene] + scene.get_children():
		if body is VelocityGrabbable:
			body.gravity_scale = 0.0
			body.grabbed.connect(func(_hand): body.gravity_scale = 1.0)
	return scene


## Moves a hand so that a node on what it holds comes to a global pose.
func bring(player_hand: Hand, node: Node3D, pose: Transform3D, duration := 0.5) -> void:
	await reach(
		player_hand, pose * node.global_transform.affine_inverse() * player_hand.pose, duration
	)
	await seconds(0.2)


func press(action: StringName) -> void:
	for level in [1.0, 0.0]:
		right.set(action, level)
		await seconds(0.2)


func test_the_scripts_are_short():
	for title in ["pistol", "bow", "arrow", "lock"]:
		check_at_most(title, FileAccess.get_file_as_string(SCENES + title + ".gd").count("\n"), 40)


func test_the_pistol_fires_runs_dry_and_is_reloaded_and_racked():
	await add_player()
	var wall = add_wall(-5.0)
	var scene = float_scene("pistol", at(0.2, 1.3, -0.6))
	var pistol = scene.get_node("Pistol")
	var well = pistol.get_node("Well")
	scene.get_node("Magazine").set_meta(&"rounds", 1)
	var hits := watch(pistol.hit)
	await pick_up(right, pistol)
	var climb := peak(func(): return rad_to_deg(asin(-pistol.basis.z.y)))
	for _shot in 3:
		await press(&"trigger")
	check_equal("hits with two rounds", hits.map(func(hit): return hit[0]), [wall, wall])
	check_between("degrees of climb", climb.value, 5.0, 30.0)
	scene.get_node("Magazine").gravity_scale = 1.0
	right.inputs.ax_button = true
	await seconds(0.8)
	check_at_most("height of the empty magazine", scene.get_node("Magazine").position.y + 1.3, 0.1)
	var magazine = float_scene("magazine", at(-0.2, 1.1, -0.6))
	await pick_up(left, magazine)
	var plug: Node3D = magazine.get_node("Plug")
	await bring(left, plug, well.global_transform * at(0, 0, 0.2))
	await bring(left, plug, well.global_transform)
	check_equal("in the well", well.item, magazine)
	left.grip = 0.0
	await seconds(0.2)
	await pick_up(left, pistol.get_node("Slide"), ^"Rear")
	await reach(left, left.pose.translated(Vector3.BACK * 0.06), 0.3)
	left.grip = 0.0
	await seconds(0.3)
	await press(&"trigger")
	check_equal("hits after reloading", hits.size(), 3)


func test_the_pistol_points_along_the_aim_and_leaves_the_hand_free_in_a_pause():
	await add_player()
	var pistol = float_scene("pistol", at(0.2, 1.3, -0.6)).get_node("Pistol")
	await pick_up(right, pistol)
	await reach(right, Controller.grip_for(at(0.2, 1.3, -0.5)))
	await seconds(0.1)
	check_near("barrel", pistol.basis.z, Vector3.BACK, 0.01)
	var shown := func(): return rig.right_hand.get_node("Body").global_position
	get_tree().paused = true
	await reach(right, right.pose.translated(Vector3.LEFT * 0.3))
	check_near("the hand in a pause", shown.call(), right.position, 0.005)
	get_tree().paused = false
	await seconds(0.4)
	check("it is still held", pistol.is_held())
	check_near("its grip", pistol.get_node("Grip").global_position, shown.call(), 0.005)


func test_the_bow_takes_an_arrow_from_the_hand_and_shoots_it_into_a_target():
	await add_player()
	var target = add_block(Vector3(2, 3, 0.3), at(0, 1.5, -10))
	add(&"HeftStabbable", {}, target)
	var bow = float_scene("bow", at(-0.1, 1.4, -0.8))
	var arrow = float_scene("arrow", at(0.4, 1.4, -0.5))
	await pick_up(left, bow)
	await pick_up(right, arrow)
	await bring(right, arrow.get_node("Plug"), bow.get_node("String/Nock").global_transform)
	check_equal("the hand has", rig.right_hand.get_held(), bow.get_node("String"))
	await reach(right, right.pose.translated(Vector3.BACK * 0.5))
	check_at_least("m drawn", bow.get_node("String").value, 0.4)
	right.grip = 0.0
	await frames(3)
	await seconds(1.0)
	check_equal("it is stuck in", arrow.get_node("Tip").get_stabbed(), target)
	check_near("x", arrow.position.x, -0.1, 0.5)


func test_the_spear_is_thrust_through_the_front_hand_and_thrown():
	await add_player()
	var target = add_block(Vector3(2, 3, 0.5), at(0, 1.5, -2.25))
	add(&"HeftStabbable", {}, target)
	var spear = float_scene("spear", at(0.3, 1.3, -0.6))
	var tip = spear.get_node("Tip")
	await grip_at(right, at(0.3, 1.3, 0.1))
	await grip_at(left, at(0.3, 1.3, -0.6))
	await slide(right, Vector3(0.3, 1.3, -0.4), 3.0)
	await seconds(0.2)
	check_between("m deep", tip.get_depth(), 0.15, 0.21)
	left.grip = 0.0
	await reach(right, at(0.3, 1.3, 0.9))
	check_equal("drawn out of", tip.get_stabbed(), null)
	await swing(right, Vector3(0, 0, -6), 0.22)
	right.grip = 0.0
	await seconds(1.0)
	check_equal("thrown into", tip.get_stabbed(), target)


func test_the_knife_slides_into_a_worn_sheath_and_out_along_it():
	await add_player()
	var sheath = place("sheath")
	rig.get_node("Belt/LeftHip").insert(sheath)
	var mouth = sheath.get_node("Mouth")
	var knife = float_scene("knife", at(0.2, 1.2, -0.5))
	await pick_up(right, knife)
	var plug: Node3D = knife.get_node("Plug")
	await bring(right, plug, mouth.global_transform * at(0.02, 0, 0.25, turned(Vector3.UP, 10)))
	await bring(right, plug, mouth.global_transform * at(0.02, 0, 0.08, turned(Vector3.UP, 10)))
	check_near(
		"on the line", mouth.to_local(plug.global_position) * Vector3(1, 1, 0), Vector3.ZERO, 0.002
	)
	await walk(0.5)
	await flick(Vector2(1, 0))
	check("it is still held", knife.is_held())
	right.grip = 0.0
	await seconds(0.4)
	check_near("seated", plug.global_position, mouth.global_position, 0.001)
	await pick_up(right, knife)
	await reach(right, right.pose.translated_local(Vector3(0.05, 0, 0)))
	check_equal("after a pull to the side", mouth.item, knife)
	await reach(right, right.pose.translated_local(Vector3(0, 0, 0.3)))
	check("it is drawn", mouth.item == null and knife.is_held())


func test_the_key_turns_the_lock_and_comes_out_only_when_turned_back():
	await add_player()
	add_wall(-0.8)
	var lock = place("lock", at(0.2, 1.2, -0.78))
	var turns := watch(lock.turned)
	var key = float_scene("key", at(0.2, 1.2, -0.4))
	await pick_up(right, key)
	var hole = lock.get_node("Keyhole")
	await bring(right, key.get_node("Plug"), hole.global_transform)
	var home := right.pose
	var about_hole := func(degrees):
		return at(0.2, 1.2, 0, turned(Vector3.BACK, degrees)) * at(-0.2, -1.2, 0) * home
	await reach(right, about_hole.call(-95))
	await reach(right, right.pose.translated(Vector3.BACK * 0.1))
	check("it is open, and keeps the key", turns == [[true]] and hole.item == key)
	await reach(right, about_hole.call(5))
	await reach(right, home.translated(Vector3.BACK * 0.1))
	check("it is shut, and has let the key go", turns == [[true], [false]] and hole.item == null)


func test_the_pistol_hits_what_it_touches_and_passes_areas_that_are_not_hurtboxes():
	await add_player()
	var wall = add_wall(-1.0)
	add_block(Vector3(1, 1, 0.02), at(0.2, 1.3, -0.9), &"Area3D")
	var pistol = float_scene("pistol", at(0.2, 1.3, -0.6)).get_node("Pistol")
	var hits := watch(pistol.hit)
	await pick_up(right, pistol)
	await press(&"trigger")
	var hurtbox = add_block(Vector3(1, 1, 0.02), at(0.2, 1.3, -0.95), &"Area3D")
	hurtbox.add_to_group(&"hurtboxes")
	await press(&"trigger")
	hurtbox.free()
	await reach(right, right.pose.translated(Vector3.FORWARD * 0.26))
	await press(&"trigger")
	check_equal("hits", hits.size(), 3)
	check_equal("first and last", [hits[0][0], hits[-1][0]], [wall, wall])
	check_near("z of the second", hits[1][1].z, -0.94, 0.005)


func test_a_holstered_pistol_is_not_racked_by_walking_and_is_drawn_by_its_slide():
	await add_player()
	var pistol = place("pistol", at(0, 1, -1)).get_node("Pistol")
	var slide_body = pistol.get_node("Slide")
	rig.get_node("Belt/RightHip").insert(pistol)
	await seconds(0.3)
	var travel := peak(func(): return slide_body.value)
	await walk(0.5)
	await seconds(0.3)
	check_at_most("m that the slide moves", travel.value, 0.001)
	await close_at(right, slide_body.get_node("Rear").global_transform)
	check_equal("the hand has", rig.right_hand.get_held(), pistol)


func test_the_bow_aims_along_the_hands_from_whichever_side_it_is_nocked():
	await add_player()
	var bow = float_scene("bow", at(-0.1, 1.4, -0.8))
	await pick_up(left, bow)
	var string: Transform3D = bow.get_node("String/Grip").global_transform
	for side in [Vector3.RIGHT, Vector3.UP, Vector3.BACK]:
		await reach(right, at(0.4, 1.4, 0.1))
		var arrow = float_scene("arrow", at(0.4, 1.4, -0.5))
		await close_at(
			right, arrow.get_node("Grip").global_transform.translated(Vector3.BACK * 0.05)
		)
		await reach(right, string.translated(side * 0.3))
		await reach(right, string)
		await reach(right, string.translated(Vector3.BACK * 0.45))
		await seconds(0.3)
		check_at_most("degrees off", rad_to_deg(bow.basis.z.angle_to(Vector3.BACK)), 1.0)
		check_near("m drawn", bow.get_node("String").value, 0.45, 0.02)
		right.grip = 0.0
		await seconds(0.4)
		arrow.free()
