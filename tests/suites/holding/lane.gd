extends "res://suites/holding/suite.gd"
## The base of the sweep's suites. A held body is driven down a lane, from z = 1 along its -Z, at
## an obstacle near its origin. Where it stops is compared with the engine's own shape cast.

const RUN_UP := 1.0
const OVERSHOOT := 0.35
const PANE := Vector3(2, 2, 0.01)
## Millimetres past the engine's answer, and short of it.
const MOST_DEPTH := 5.0
const MOST_GAP := 5.0

var lane := Transform3D(Basis(), Vector3(0, 1, 0))
var held: RigidBody3D
var hand


## Turns the lane any way, so that no test passes by lying along an axis.
func turn_lane() -> void:
	lane.basis = random_orientation()


func in_lane(z: float, orientation := Basis()) -> Transform3D:
	return lane * at(0, 0, z, orientation)


func add_obstacle(shape: Shape3D, pose := lane, properties := {}) -> StaticBody3D:
	return add_body(&"StaticBody3D", shape, pose, properties)


## Two triangles that face +Z.
func quad(z := 0.0) -> PackedVector3Array:
	var corners := [Vector3(-1, -1, z), Vector3(-1, 1.3, z), Vector3(1, 1.3, z), Vector3(1, -1, z)]
	return PackedVector3Array([0, 1, 2, 0, 2, 3].map(func(index): return corners[index]))


func take_up(shape: Shape3D = Shapes.cube(0.1), properties := {}) -> void:
	var settings := properties.merged({mass = 0.3, break_distance = 5.0})
	held = add_body(&"VelocityGrabbable", shape, in_lane(RUN_UP), settings)
	hand = await hold(right, held, in_lane(RUN_UP))


## The lane's z at which the engine says that the held shape first touches something.
func engine_stop() -> float:
	# Godot Physics takes in a changed shape at its next step.
	await ticks(1)
	await ticked
	var collider: CollisionShape3D = held.get_node("Shape")
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = collider.shape
	query.exclude = [held.get_rid()]
	query.collision_mask = held.collision_mask
	var z := RUN_UP
	var length := 2.0 * RUN_UP
	# A cast only bisects a few times, so a second one narrows its answer.
	for _pass in 2:
		query.transform = in_lane(z) * collider.transform
		query.motion = -lane.basis.z * length
		var shares := get_world_3d().direct_space_state.cast_motion(query)
		z -= shares[0] * length
		length *= shares[1] - shares[0]
		if length == 0.0:
			break
	await frames()
	return z


func lane_z(pose: Transform3D) -> float:
	return (lane.affine_inverse() * pose.origin).z


## Drives at the obstacle slowly and fast, and backs off again.
func check_stopped(label := "", speeds := [2.0, 15.0]) -> void:
	var stop_z := await engine_stop()
	if stop_z > -RUN_UP + 0.01:
		await check_stopped_at(stop_z, label, speeds)
	else:
		check(label + " the engine finds it", false)


func check_stopped_at(stop_z: float, label: String, speeds: Array) -> void:
	var depth := peak(
		func(): return stop_z - minf(lane_z(simulated(held)), lane_z(drawn_pose(held)))
	)
	var gap := -INF
	for speed in speeds:
		await slide(right, in_lane(stop_z - OVERSHOOT).origin, speed)
		await seconds(0.15)
		gap = maxf(gap, lane_z(simulated(held)) - stop_z)
		await reach(right, in_lane(RUN_UP), 0.3)
	stop_peaks()
	check_at_most((label + " mm in").strip_edges(), 1000 * depth.value, MOST_DEPTH)
	check_at_most((label + " mm short").strip_edges(), 1000 * gap, MOST_GAP)


func check_passes(label: String) -> void:
	await slide(right, in_lane(-0.6).origin, 6.0)
	await seconds(0.2)
	check_near(label + ": z", lane_z(simulated(held)), -0.6, 0.005)
	# Back by a teleport, since a one-sided face would stop the way back.
	right.place(in_lane(RUN_UP))
	hand.notify_teleport()
	await seconds(0.1)
