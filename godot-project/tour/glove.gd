extends "res://tour/act.gd"
## Builds a tower, carries the weight over the wall, blasts the heap, and works a pearl.

const TOWER := Vector3(0, 0, 0.6)
const CUBE_SIZE := 0.3

var _glove: WhaliumGlove


func play() -> void:
	_glove = player.get_node(^"RightAim/Glove")
	await _carry_the_weight()
	await _build_a_tower()
	await _use_a_pearl()


func _build_a_tower() -> void:
	var cubes := find(^"Cubes").get_children()
	for level in cubes.size():
		await _stack(cubes[level], level)
	await wait(1.5)
	var standing := 0
	for level in cubes.size():
		standing += int(point_of(cubes[level]).distance_to(_place_at(level)) < 0.1)
	expect("cubes of 4 standing in the tower", standing, 4, 4)


func _stack(cube: RigidBody3D, level: int) -> void:
	var start := point_of(cube)
	await stand(start * Vector3(1, 0, 1) + Vector3(1.6, 0, 0.3), start)
	await _point(start + Vector3(1.5, 1.0, 0), start)
	right.ax_button = true
	await wait(1.0)
	await stand(TOWER + Vector3(-0.2, 0, 1.9), _place_at(level))
	var hand := TOWER + Vector3(0, 1.2, 1.5)
	await _point(hand, _place_at(level) + Vector3.UP * 0.15)
	await _steer(cube, _place_at(level) + Vector3.UP * 0.2, 0.5)
	await _steer(cube, _place_at(level) + Vector3.UP * 0.02, 0.6)
	right.ax_button = false
	await wait(0.5)


func _place_at(level: int) -> Vector3:
	return TOWER + Vector3.UP * CUBE_SIZE * (level + 0.5)


func _carry_the_weight() -> void:
	var weight: RigidBody3D = find(^"Weight")
	await stand(Vector3(2, 0, 1.4), point_of(weight))
	await _point(Vector3(2, 1.3, 0.9), point_of(weight))
	right.ax_button = true
	await wait(2.0)
	var gap := find(^"Weight/Socket").global_position.distance_to(_glove.get_grab_location())
	expect("cm from the weight's ring to the grab location", 100.0 * gap, 0.0, 5.0)
	await _point(Vector3(2, 1.2, 0.5), point_of(weight) * Vector3(1, 0, 1))
	left.stick = Vector2(0, -0.3)
	await wait(1.8)
	left.stick = Vector2.ZERO
	await wait(1.0)
	var past := point_of(weight).z - point_of(find(^"LowWall")).z
	expect("m that it is carried past a wall in its way", past, 0.35)
	right.ax_button = false


func _use_a_pearl() -> void:
	var pearl: WhaliumPearl = find(^"Pearls/Pearl1")
	var heap := find(^"Heap").get_children()
	await stand(Vector3(-0.9, 0, 3.0), point_of(pearl))
	await take(left, point_of(pearl))
	await stand(Vector3(0.9, 0, 0.6), Vector3(0, 1, -2))
	await throw(left, Vector3(0.6, 1.4, 0.0), Vector3(-0.8, 2.4, -4.0))
	await wait(1.0)
	expect("m above the ground that a thrown pearl hangs", point_of(pearl).y, 0.8, 2.0)
	left.ax_button = true
	await wait(2.5)
	expect("blocks of 14 that it gathers", pearl.get_carried().size(), 10, 14)
	left.ax_button = false
	await wait(1.5)
	left.by_button = true
	await wait(3.0)
	left.by_button = false
	expect("pearls back in the hand", int(player.left_hand.get_held() == pearl), 1, 1)

	await _point(Vector3(0.9, 1.1, 0.1), point_of(heap[0]))
	right.trigger = 1.0
	await wait(0.15)
	var is_flying := func(block: RigidBody3D) -> bool: return block.linear_velocity.length() > 2.0
	expect("blocks that the glove's push sends flying", heap.filter(is_flying).size(), 6)
	await wait(1.0)
	right.trigger = 0.0
	left.grip = 1.0
	await wait(0.1)
	await let_go(left)


## Points the glove from one place at another.
func _point(from: Vector3, target: Vector3) -> void:
	await reach(right, Controller.grip_for(Transform3D(Basis(), from).looking_at(target)))


## Moves the hand by as much as a carried body is from where it should be.
func _steer(body: RigidBody3D, goal: Vector3, duration: float) -> void:
	await shift(right, goal - point_of(body), duration)
	await wait(0.4)
