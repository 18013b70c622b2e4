extends "res://bench/scene.gd"
## The base of a scene of ordinary game content, at any size, with Heft or with its baseline.

const VelocityDrive := preload("res://bench/velocity_drive.gd")

var uses_heft: bool
var size: int
var held: RigidBody3D


func _init(with_heft: bool, count: int) -> void:
	uses_heft = with_heft
	size = count
	timed_frames = 2 * FRAME_RATE


## The body for the right hand, with no shape yet.
func create_held(pose: Transform3D, properties := {}) -> RigidBody3D:
	var type := &"VelocityGrabbable" if uses_heft else &"RigidBody3D"
	held = create(type, properties.merged({transform = pose}))
	return held


func hold(shape: Shape3D, pose: Transform3D, properties := {}) -> void:
	add_shape(create_held(pose, properties), shape)
	await take_held()


func take_held() -> void:
	add_child(held)
	if uses_heft:
		await take(right, held)
	else:
		right.place(held.transform)
		add_drive()
	await seconds(0.3)


## As strong as a default hand, but never so sudden that it tunnels.
func add_drive() -> void:
	var drive := VelocityDrive.new()
	drive.body = held
	drive.max_change = minf(400.0 / held.mass / FRAME_RATE, 2.0)
	drive.max_spin = 20.0
	right.controller.add_child(drive)


func add_cubes(count: int, side: float, place: Callable) -> Array:
	var shape := Shapes.cube(side)
	var add_cube := func(index):
		return add_body(&"RigidBody3D", shape, place.call(index), {mass = 0.1})
	return range(count).map(add_cube)


## The cell that an index has in a square grid that is centred on zero.
func grid_cell(index: int, side: int) -> Vector2:
	return Vector2(index % side, floori(float(index) / side)) - Vector2.ONE * (side - 1) / 2.0


## A flat square of triangles at height zero.
func add_sheet(side: float, cell: float) -> void:
	var mesh := PlaneMesh.new()
	mesh.size = Vector2.ONE * side
	mesh.subdivide_width = int(side / cell) - 1
	mesh.subdivide_depth = mesh.subdivide_width
	add_body(&"StaticBody3D", mesh.create_trimesh_shape())


func fault() -> String:
	var is_near := held.position.distance_to(right.position) < 0.45
	return "" if is_near and (not uses_heft or held.is_held()) else "the body has left the hand"
