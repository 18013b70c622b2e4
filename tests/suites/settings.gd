extends "res://support/suite.gd"
## What every property of every class does with a bad value.

const Api := preload("res://fixtures/api.gd")

const ONES := {TYPE_FLOAT: 1.0, TYPE_VECTOR2: Vector2.ONE, TYPE_VECTOR3: Vector3.ONE}


func test_nan_and_infinity_are_refused_with_one_warning():
	var taken := []
	var count := 0
	for type in Api.classes():
		var node = create(type)
		for property in Api.properties_of(type).filter(func(p): return p.type in ONES):
			var before = node.get(property.name)
			for bad in [NAN, INF, -INF]:
				node.set(property.name, ONES[property.type] * bad)
			count += 1
			if node.get(property.name) != before:
				taken.append("%s.%s" % [type, property.name])
		node.free()
	check_equal("taken", taken, [])
	expect_logged("is refused", count)


func test_huge_values_are_clamped_with_one_warning():
	var unbounded := []
	var count := 0
	for type in Api.classes():
		var node = create(type)
		for property in Api.properties_of(type):
			if property.type in ONES and property.name != "axis":
				count += 1
				for huge in [1e30, -1e30]:
					node.set(property.name, ONES[property.type] * huge)
					var value = node.get(property.name)
					if (absf(value) if value is float else value.length()) > 1e10:
						unbounded.append("%s.%s" % [type, property.name])
		node.free()
	check_equal("unbounded", unbounded, [])
	expect_logged("is outside", count)


func test_the_inspector_offers_only_values_that_are_accepted():
	var changed := []
	for type in Api.classes():
		var node = create(type)
		for property in Api.properties_of(type):
			if property.hint != PROPERTY_HINT_RANGE:
				continue
			for end in property.hint_string.split(",").slice(0, 2):
				var number := (
					deg_to_rad(float(end)) if "radians" in property.hint_string else float(end)
				)
				var value = (
					int(number) if property.type == TYPE_INT else ONES[property.type] * number
				)
				node.set(property.name, value)
				if node.get(property.name) != value:
					changed.append("%s.%s" % [type, property.name])
		node.free()
	check_equal("changed", changed, [])


func test_a_warning_names_the_node_the_value_and_the_outcome():
	var button = add(&"TraceButton", {name = "Bell"})
	button.travel = -1.0
	check_equal("travel", button.travel, 0.0005)
	expect_logged("TraceButton /root/World/Bell: travel = -1 is outside 0.0005 to 10, so 0.0005 is")


func test_counts_and_choices_are_clamped():
	check_equal("samples", add(&"PaddleBlade", {sample_count = 1 << 40}).sample_count, 256)
	check_equal("style", add(&"SwordBot", {style = -1}).style, 0)
	expect_logged("is outside", 2)


func test_an_axis_must_have_a_direction():
	check_equal("axis", add(&"VelocityHinge", {axis = Vector3.ZERO}).axis, Vector3.UP)
	expect_logged("axis = (0, 0, 0) is refused")


func test_a_mask_of_minus_one_is_every_layer():
	check_equal("mask", add(&"HeftHand", {collision_mask = -1}).collision_mask, 0xFFFFFFFF)


func test_limits_may_be_set_in_any_order():
	var drawer = add(&"VelocitySlider", {lower_limit = 1.0, upper_limit = 2.0})
	check_equal("limits", [drawer.lower_limit, drawer.upper_limit], [1.0, 2.0])


func test_a_link_to_a_freed_node_is_null():
	var dangling := []
	for type in Api.classes():
		var node = create(type)
		for property in Api.properties_of(type).filter(func(p): return p.type == TYPE_OBJECT):
			var target = create(property.class_name)
			node.set(property.name, target)
			var was_set: bool = node.get(property.name) == target
			target.free()
			if not was_set or node.get(property.name) != null:
				dangling.append("%s.%s" % [type, property.name])
		node.free()
	check_equal("dangling", dangling, [])
