extends "res://suites/player/suite.gd"
## The comfort options of the ready rig.


func comfort():
	return rig.get_node("Comfort")


func test_all_are_off_at_first():
	add_floor()
	await add_rig()
	await flick(Vector2(0, 1))
	await flick(Vector2(0, -1))
	check_near("rig", rig.position, Vector3.ZERO, 0.002)
	await walk(0.3)
	check_equal("vignette", rig.get_node("Camera/ViewFade").vignette, 0.0)


func test_the_arc_lands_only_where_the_player_can_stand():
	add_floor()
	await add_rig()
	var aim = rig.get_node("TeleportAim")
	aim.enabled = true
	var wall = add_wall(-1.5)
	add_floating_cube(at(0.3, 1.2, -0.8))
	await flick(Vector2(0, 1))
	check_near("rig, aimed at a wall", rig.position, Vector3.ZERO, 0.002)
	wall.position.z = -0.25
	await flick(Vector2(0, 1))
	check_near("rig, with the hand through a wall", rig.position, Vector3.ZERO, 0.002)
	wall.free()
	right.inputs.primary = Vector2(0, 1)
	await seconds(0.1)
	var target: Vector3 = aim.target
	check("the arc shows", aim.visible)
	check_near("target", target, Vector3(0.3, 0, -4.2), 0.25)
	await flick(Vector2.ZERO)
	check_near("feet", rig.locomotion.get_feet(), target, 0.002)


func test_a_smooth_turn_goes_about_the_head_behind_a_vignette():
	add_floor()
	await add_rig()
	await move_head(Vector3(1, 1.65, 0))
	comfort().smooth_turn_speed = PI / 2
	comfort().vignette = 0.8
	var view = rig.get_node("Camera/ViewFade")
	var narrowest := peak(func(): return view.vignette)
	await flick(Vector2(1, 0), 1.0)
	await seconds(0.2)
	check_near("degrees", rig.rotation_degrees.y, -90.0, 2.0)
	check_near("head", rig.camera.global_position, Vector3(1, 1.65, 0), 0.003)
	check_near("vignette in the turn", narrowest.value, 0.8, 0.001)
	check_equal("vignette at rest", view.vignette, 0.0)


func test_walking_by_the_hand():
	add_floor()
	await add_rig()
	comfort().walk_by_hand = true
	await reach(left, at(-0.3, 1.2, -0.3, turned(Vector3.UP, 90)))
	await walk(1.0)
	check_near("rig", rig.position, Vector3(-2.5, 0, 0), 0.06)


func test_a_seated_player_sees_from_a_standing_height():
	add_floor()
	await add_rig()
	await move_head(Vector3(0, 1.1, 0))
	comfort().seated_eye_height = 1.7
	await seconds(0.2)
	rig.teleport(at(3, 0, 0))
	await seconds(0.5)
	check_near("head", rig.camera.global_position, Vector3(3, 1.7, 0), 0.003)
	comfort().seated_eye_height = 0.0
	await seconds(0.2)
	check_near("head, with it off", rig.camera.global_position.y, 1.1, 0.003)


func test_a_jump_is_as_high_as_asked_and_only_from_the_ground():
	add_floor()
	await add_rig()
	comfort().jump_height = 0.6
	var top := peak(func(): return rig.position.y)
	await flick(Vector2(0, -1))
	await flick(Vector2(0, -1))
	await seconds(0.8)
	check_near("m", top.value, 0.6, 0.04)
	check_near("y afterwards", rig.position.y, 0.0, 0.003)


func test_falling_with_no_ground_below():
	await add_rig()
	player_body().falls_without_ground = true
	await seconds(1.0)
	check_near("y", rig.position.y, -4.9, 0.2)
