extends Node
## Gets the rig on and off a PaddleBoard. Setting a board's `rider` to the rig works as well.

const Locomotion := preload("locomotion.gd")

const SEARCH_DIRECTIONS := 16
const SEARCH_STEP := 0.25
## How far above the deck, and below it, the shore may be, in metres.
const MAX_STEP_UP := 1.2
const MAX_STEP_DOWN := 0.3

## The button, on either controller, that gets on the nearest board or off it. Empty for none.
@export var action := &"by_button"
## The button for a controller that has no binding for `action`, such as a Vive wand.
@export var fallback_action := &"menu_button"
## How far away a board, or the shore, may be.
@export_range(0.5, 10.0, 0.1, "suffix:m") var reach := 3.0

var _boards: Array[PaddleBoard] = []
var _is_requested := false

@onready var _rig: XROrigin3D = get_parent()
@onready var _locomotion: Locomotion = $"../Locomotion"


func _enter_tree() -> void:
	_boards.assign(get_tree().root.find_children("*", "PaddleBoard", true, false))
	get_tree().node_added.connect(_on_node_added)
	get_tree().node_removed.connect(_on_node_removed)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_added)
	get_tree().node_removed.disconnect(_on_node_removed)


func _physics_process(_delta: float) -> void:
	if _is_requested:
		_is_requested = false
		_toggle()
	_locomotion.is_carried = get_board() != null


## The board that carries the rig, or null.
func get_board() -> PaddleBoard:
	for board in _boards:
		if board.enabled and board.rider == _rig:
			return board
	return null


## Stands the player on the board's child named Stand, or else on its origin.
func get_on(board: PaddleBoard) -> void:
	leave()
	var stand := board.get_node_or_null(^"Stand") as Node3D
	_locomotion.teleport((board if stand == null else stand).global_transform)
	_locomotion.is_carried = true
	board.rider = _rig


## Steps onto the nearest shore. With none in reach it stays aboard, and returns false.
func get_off() -> bool:
	if get_board() == null:
		return false
	var feet := _locomotion.get_feet()
	for ring in range(1, floori(reach / SEARCH_STEP) + 1):
		for index in SEARCH_DIRECTIONS:
			var direction := Vector3.RIGHT.rotated(Vector3.UP, TAU * index / SEARCH_DIRECTIONS)
			var spot := feet + direction * ring * SEARCH_STEP
			# One step further than the first ground, so as not to stand on its very edge.
			var inland := _find_ground(spot + direction * SEARCH_STEP)
			if inland.is_finite() and _find_ground(spot).is_finite() and _can_step_to(inland):
				leave()
				_locomotion.teleport(Transform3D(_locomotion.get_heading(), inland))
				return true
	return false


## Stops riding, and stays where it is.
func leave() -> void:
	for board in _boards:
		if board.rider == _rig:
			board.rider = null


func _toggle() -> void:
	if get_board() != null:
		get_off()
		return
	var nearest: PaddleBoard = null
	var shortest := reach
	for board in _boards:
		var distance := board.global_position.distance_to(_locomotion.get_feet())
		if board.enabled and board.rider == null and distance < shortest:
			nearest = board
			shortest = distance
	if nearest != null:
		get_on(nearest)


## Whether there is room at a place, and no wall on the way to it from the player's chest.
func _can_step_to(ground: Vector3) -> bool:
	var body: HeftPlayerBody = _locomotion.get_node(^"Body")
	var chest := _locomotion.global_position + Vector3.UP * MAX_STEP_UP
	var above := Vector3(ground.x, maxf(chest.y, ground.y + MAX_STEP_DOWN), ground.z)
	return body.cast_line(chest, above) == above and body.can_stand_at(ground)


## Returns Vector3.INF where there is nothing firm and level to stand on.
func _find_ground(near: Vector3) -> Vector3:
	var ray := PhysicsRayQueryParameters3D.create(
		near + Vector3.UP * MAX_STEP_UP, near + Vector3.DOWN * MAX_STEP_DOWN
	)
	ray.collision_mask = _locomotion.collision_mask
	ray.hit_from_inside = true
	var hit := _rig.get_world_3d().direct_space_state.intersect_ray(ray)
	if hit.is_empty() or hit.collider is RigidBody3D:
		return Vector3.INF
	var normal: Vector3 = hit.normal
	return hit.position if normal.y >= cos(_locomotion.floor_max_angle) else Vector3.INF


func _on_button_pressed(button: String, hand_path := NodePath()) -> void:
	var hand := get_node_or_null(hand_path) as HeftHand
	var wanted := action if hand == null or hand.has_action_binding(action) else fallback_action
	# Acted on in the next tick, since the physics space can only be queried there.
	if button == wanted and can_process():
		_is_requested = true


func _on_node_added(node: Node) -> void:
	if node is PaddleBoard and node not in _boards:
		_boards.append(node)


func _on_node_removed(node: Node) -> void:
	if node is PaddleBoard:
		_boards.erase(node)
