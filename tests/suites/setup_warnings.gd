extends "res://support/suite.gd"
## Each mistake gives its one warning, and the cure that the warning names clears it.

const Api := preload("res://fixtures/api.gd")

const GRABBABLES := [
	&"VelocityGrabbable", &"VelocityHinge", &"VelocitySlider", &"SpringSword", &"WhaliumPearl"
]
const MAP_SETTING := "xr/openxr/default_action_map"


func test_every_class_answers_outside_the_tree():
	var warned := []
	for type in Api.classes():
		var node = create(type)
		if not node.get_setup_warnings().is_empty():
			warned.append(type)
		node.free()
	var unfinished := (
		GRABBABLES
		+ [
			&"PaddleBoard",
			&"HeftGrabPoint",
			&"HeftGrabLine",
			&"HeftUsable",
			&"HeftHandBody",
			&"SwordBot",
			&"WhaliumComponent"
		]
	)
	check_equal("warned", warned.size(), unfinished.size())
	check(
		"only those that need another node",
		warned.all(func(type): return StringName(type) in unfinished)
	)


func test_a_body_with_no_usable_shape():
	add(&"HeftWater")
	for type in GRABBABLES + [&"PaddleBoard"]:
		var body = solid(type)
		check_mistake(body, "no shape", {disabled = true}, body.get_node("Shape"))
		check_mistake(body, "no shape", {shape = null}, body.get_node("Shape"))


func test_a_scaled_or_frozen_body():
	add(&"HeftWater")
	var shelf = add(&"Node3D")
	for type in GRABBABLES + [&"PaddleBoard"]:
		var body = solid(type, shelf)
		check_mistake(body, "scaled", {scale = Vector3.ONE * 2})
		check_mistake(body, "scaled", {scale = Vector3.ONE * 2}, shelf)
		check_mistake(body, "Freeze is on", {freeze = true})


func test_a_grabbable_that_no_hand_can_take():
	for type in GRABBABLES:
		var body = solid(type)
		check_mistake(body, "Collision Layer is empty", {collision_layer = 0})
		body.grab_points_only = true
		check_cure(body, "no grab point", func(): add(&"HeftGrabPoint", {}, body))


func test_a_node_under_the_wrong_parent():
	var point = add(&"HeftGrabPoint", {}, solid(&"RigidBody3D"))
	check_cure(point, "cannot be grabbed", point.reparent.bind(solid(&"SpringSword")))
	var component = add(&"WhaliumComponent", {}, solid(&"StaticBody3D"))
	check_cure(component, "not a RigidBody3D", component.reparent.bind(solid(&"RigidBody3D")))


func test_a_component_that_no_field_finds():
	var body = solid(&"RigidBody3D")
	var component = add(&"WhaliumComponent", {pick_up_socket = add(&"Marker3D", {}, body)}, body)
	check_mistake(component, "no shape", {disabled = true}, body.get_node("Shape"))
	check_mistake(component, "Collision Layer is empty", {collision_layer = 0}, body)
	check_mistake(component, "is frozen", {freeze = true}, body)
	check_mistake(component, "not part of the body", {pick_up_socket = add(&"Marker3D")})


func test_a_mask_that_meets_nothing():
	var finders := [add(&"TraceButton"), add(&"HeftHand"), add(&"WhaliumGlove")]
	for finder in finders:
		finder.collision_mask = 4
		check_equal("with nothing to meet yet", finder.get_setup_warnings().size(), 0)
	var cube = solid(&"VelocityGrabbable")
	add(&"WhaliumComponent", {}, cube)
	add_floor().collision_layer = 4
	finders.append(solid(&"WhaliumPearl"))
	for finder in finders:
		finder.collision_mask = 1
		check_mistake(finder, "Collision Mask meets no", {collision_mask = 4})
		check_mistake(finder, "Collision Mask is empty", {collision_mask = 0})
	check_mistake(solid(&"SpringSword"), "hits nothing", {collision_mask = 0})


func test_a_panel_saved_without_the_player_keeps_its_own_mask():
	var panel = create(&"Node3D")
	var finger = solid(&"Area3D", panel)
	var button = add(&"TraceButton", {collision_mask = 4}, panel)
	check_equal("warnings", button.get_setup_warnings().size(), 0)
	add(&"Camera3D", {}, panel)
	check_cure(button, "meets no", finger.set_collision_layer.bind(4))
	panel.free()


func test_an_action_missing_from_the_default_map():
	var hand = add(&"HeftHand", {}, right.controller)
	var glove = add(&"WhaliumGlove", {}, right.controller)
	check_mistake(hand, 'Grab Action "squeeze" is not in', {grab_action = &"squeeze"})
	check_mistake(glove, 'Push Action "shove" is not in', {push_action = &"shove"})
	check_mistake(glove, 'Pull Action "tug" is not in', {pull_action = &"tug"})
	check_mistake(glove, "are the same", {pull_action = glove.push_action})
	hand.grab_action = &""
	check_equal("with no action", hand.get_setup_warnings().size(), 0)
	var loose = add(&"HeftHand", {grab_action = &"squeeze"})
	check_equal("with no controller", loose.get_setup_warnings().size(), 0)


func test_an_action_missing_from_the_projects_own_map():
	var action := OpenXRAction.new()
	action.resource_name = "squeeze"
	var actions := OpenXRActionSet.new()
	actions.add_action(action)
	var map := OpenXRActionMap.new()
	map.add_action_set(actions)
	ResourceSaver.save(map, "user://actions.tres")
	var usual = ProjectSettings.get_setting(MAP_SETTING)
	ProjectSettings.set_setting(MAP_SETTING, "user://actions.tres")
	var hand = add(&"HeftHand", {grab_action = &"squeeze", haptic_strength = 0}, right.controller)
	check_mistake(hand, '"grip" is not in', {grab_action = &"grip"})
	check_mistake(hand, 'no "haptic" output', {haptic_strength = 1.0})
	ProjectSettings.set_setting(MAP_SETTING, usual)


func test_a_controller_with_no_tracker():
	var controller = add(&"XRController3D", {tracker = &"left_hand"}, origin)
	for type in [&"HeftHand", &"WhaliumGlove"]:
		check_mistake(add(type, {}, controller), "follows no tracker", {tracker = &""}, controller)


func test_no_water():
	for type in [&"PaddleBlade", &"PaddleBoard"]:
		var water = create(&"HeftWater")
		var node = add(type) if type == &"PaddleBlade" else solid(type)
		check_cure(node, "no water", add_child.bind(water))
		check_mistake(water, "Only one side", {size = Vector2(3, 0)})
		water.free()


func test_a_prop_saved_on_its_own_needs_no_water():
	var paddle = create(&"VelocityGrabbable")
	check_equal("warnings", add(&"PaddleBlade", {}, paddle).get_setup_warnings().size(), 0)
	paddle.free()


func test_paddling_that_moves_nothing():
	add(&"HeftWater")
	var board = solid(&"PaddleBoard")
	var blade = add(&"PaddleBlade", {board = board})
	check_mistake(blade, "Board is not set", {board = null})
	check_mistake(blade, "Max Force is 0", {max_force = 0.0})
	check_mistake(blade, "never acts", {block_on_contact = true, collision_mask = 0})
	check_mistake(board, "carry itself", {rider = self})


func test_a_button_that_cannot_work():
	var button = add(&"TraceButton")
	check_mistake(button, "not below Press", {release_threshold = button.press_threshold})
	check_mistake(button, "Cap is this button", {cap = button})


func test_limits_that_leave_no_room():
	for type in [&"VelocityHinge", &"VelocitySlider"]:
		var body = solid(type)
		body.lower_limit = body.upper_limit
		check_cure(body, "not below Upper Limit", body.set.bind("use_limits", false))


func test_a_fighter_that_cannot_fight():
	var sword = solid(&"SpringSword")
	check_mistake(sword, "Linear Stiffness is 0", {linear_stiffness = 0.0})
	check_mistake(sword, "Angular Stiffness is 0", {angular_stiffness = 0.0})
	var endurance = add(&"HeftEndurance")
	var hand = add(&"HeftHand", {endurance = endurance})
	check_mistake(hand, "Max Force is 0", {max_force = 0.0})
	check_mistake(hand, "Max Torque is 0", {max_torque = 0.0})
	check_mistake(endurance, "No hand uses it", {endurance = null}, hand)
	check_mistake(endurance, "Strength Multiplier is 0", {strength_multiplier = 0.0})
	check_mistake(add(&"SwordBot", {sword = sword}), "nothing to fight with", {sword = null})


func test_a_grab_location_outside_the_field():
	check_mistake(add(&"WhaliumGlove"), "outside the field", {grab_offset = Vector3(0, 0, 0.5)})


func solid(type: StringName, parent: Node = self):
	return add_body(type, Shapes.cube(0.1), at(0, 1, 0), {}, parent)


## Sets the properties on `culprit`, then puts them back.
func check_mistake(node: Node, text: String, properties: Dictionary, culprit := node) -> void:
	var before := {}
	for property in properties:
		before[property] = culprit.get(property)
		culprit.set(property, properties[property])
	var restore := func():
		for property in before:
			culprit.set(property, before[property])
	check_cure(node, text, restore)


func check_cure(node: Node, text: String, cure: Callable) -> void:
	var warned: PackedStringArray = node.get_setup_warnings()
	cure.call()
	var remaining: PackedStringArray = node.get_setup_warnings()
	var holds := warned.size() == 1 and text in warned[0] and remaining.is_empty()
	var detail := "" if holds else " (%s, then %s)" % [warned, remaining]
	check("%s: %s%s" % [node.get_class(), text, detail], holds)
