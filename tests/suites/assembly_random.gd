extends "res://suites/assemblies/workshop.gd"
## Seeded random assemblies, held and swung between thin walls.

const COUNT := 30
const WALL_X := 0.6
const JOINT_TYPES := [
	&"PinJoint3D", &"HingeJoint3D", &"ConeTwistJoint3D", &"SliderJoint3D", &"Generic6DOFJoint3D"
]


func test_no_part_passes_no_joint_opens_and_rest_gains_no_energy():
	time_limit = INF
	for x in [-WALL_X, WALL_X]:
		add_box(&"StaticBody3D", Vector3(0.01, 9, 9), at(x, 0, 0))
	var rounds := []
	for _trial in COUNT:
		var parts := _build()
		var hand = await hold(right, parts[0], GRIP)
		var furthest := peak(
			func(): return parts.map(func(part): return absf(drawn_pose(part).origin.x)).max()
		)
		var gap := peak(func(): return widest_gap() if joints else 0.0)
		for _swing in 5:
			var place := GRIP.origin + random_direction() * Vector3(0.55, 0.3, 0.4)
			await reach(
				right, Transform3D(turned(random_direction(), 60), place), rng.randf_range(0.2, 0.5)
			)
		await reach(right, GRIP)
		await seconds(0.5)
		var energy := _energy(parts)
		await seconds(2.0)
		stop_peaks()
		rounds.append(Vector3(furthest.value, gap.value, _energy(parts) - energy))
		joints.clear()
		await clear(find_children("*", "Joint3D", false, false) + parts + [hand])
	check("every figure is finite", rounds.all(func(each): return each.is_finite()))
	var worst: Vector3 = rounds.reduce(func(most, each): return most.max(each))
	check_at_most("m of any part's centre from the middle", worst.x, WALL_X - 0.015)
	check_at_most("mm of gap", worst.y, 20.0)
	check_at_most("J gained at rest", worst.z, 0.02)


## A tree of boxes that hangs from a handle, by joints and mounted mechanisms.
func _build() -> Array:
	var parts := [add_box(&"VelocityGrabbable", Vector3.ONE * 0.06, GRIP)]
	var size := Vector3(0.04, 0.08, 0.04)
	for index in rng.randi_range(1, 6):
		var above: Node3D = parts.filter(func(part): return not "value" in part)[-1]
		var settings := {mass = rng.randf_range(0.1, 2.0)}
		var top := above.global_position + Vector3.DOWN * 0.06
		var place := Transform3D(Basis(), top + Vector3.DOWN * 0.06)
		var type: StringName = JOINT_TYPES[rng.randi() % JOINT_TYPES.size()]
		if rng.randf() < 0.25:
			var side := at(0, 0, 0, turned(Vector3.UP, 60 * index)) * at(0.08, 0, 0)
			settings.merge({axis = random_direction(), upper_limit = 0.1})
			parts.append(
				add_box(
					[&"VelocityHinge", &"VelocitySlider"][index % 2],
					Vector3.ONE * 0.03,
					side,
					settings,
					above
				)
			)
			continue
		parts.append(add_box(&"RigidBody3D", size, place, settings))
		var frame := turned(Vector3.UP, rng.randf() * 360) * turned(Vector3.BACK, 90)
		var limits := {"linear_limit/lower_distance": 0.0, "linear_limit/upper_distance": 0.0}
		join(
			type,
			above,
			parts[-1],
			Transform3D(frame, top),
			limits if type == &"SliderJoint3D" else {}
		)
	return parts


func _energy(parts: Array) -> float:
	var total := 0.0
	for part in parts:
		var state := PhysicsServer3D.body_get_direct_state(part.get_rid())
		var spin := state.angular_velocity
		total += (
			part.mass
			* (state.linear_velocity.length_squared() / 2 + 9.8 * state.transform.origin.y)
		)
		total += spin.dot(state.inverse_inertia_tensor.inverse() * spin) / 2
	return total
