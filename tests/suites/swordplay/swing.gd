extends Node3D
## One random swing at one target, in a frame of its own that is turned at random.

const Crossing := preload("crossing.gd")
const Shapes := preload("res://support/shapes.gd")

const POLES := ["box", "capsule", "cylinder", "convex", "trimesh", "csg", "grid_map", "server_body"]
const SHEETS := ["trimesh_wall", "height_map", "boundary"]
const MOVERS := ["moving_platform", "light_prop", "heavy_prop", "guard", "parry", "fast_parry"]
const KINDS := POLES + SHEETS + MOVERS
const SECONDS := 0.4
## A tip this far behind a sheet has gone into it. Jolt itself allows 2 cm.
const SUNK := 0.025
const POLE := Vector3(0.02, 3, 0.02)
const TO_ROD := Transform3D(Basis(Vector3.RIGHT, PI / 2))
const TO_MIDDLE := Transform3D(Basis(), Vector3(0, 0, -0.5))

var kind: String
var went_through := false
var was_signalled := false
var top_spin := 0.0

var _suite: Node
var _rng: RandomNumberGenerator
var _sweeps: bool
var _hands := []
var _swords := []
var _start: float
var _speed: float
var _roll: Basis
var _target_speed: float
## Where the target stands, along its Y. A sheet faces its Y.
var _place: Transform3D
var _mover: PhysicsBody3D
var _server_body: RID
var _crossing: Crossing


func prepare(suite: Node, rng: RandomNumberGenerator, target_kind: String, sweeps: bool) -> void:
	_suite = suite
	_rng = rng
	_sweeps = sweeps
	kind = target_kind
	basis = Basis(Quaternion(rng.randfn(), rng.randfn(), rng.randfn(), rng.randfn()).normalized())
	_start = deg_to_rad(rng.randf_range(-115, -90))
	_speed = rng.randf_range(10, 47)
	_roll = Basis(Vector3.BACK, rng.randf() * TAU)
	_target_speed = rng.randf_range(
		0, {parry = 15, fast_parry = 40, moving_platform = 3}.get(kind, 0)
	)
	if kind in SHEETS:
		_place = TO_ROD.translated(Vector3.FORWARD * rng.randf_range(0.15, 0.9))
	else:
		var lean := Basis.from_euler(Vector3(rng.randf_range(-0.3, 0.3), rng.randf() * TAU, 0))
		_place = Transform3D(lean, Vector3.FORWARD * rng.randf_range(0.12, 0.96))
	_add_sword(_swing_at(0.0))
	_crossing = Crossing.new(1.0, POLE.y if kind in POLES else 1.0)
	if kind in MOVERS:
		_add_mover()
	else:
		_add_level_geometry()
	_swords[0].struck.connect(_on_contact)
	_swords[0].clashed.connect(_on_contact)


func take_up() -> void:
	for index in _hands.size():
		_hands[index].grab(_swords[index])


func advance(time: float) -> void:
	_hands[0].transform = _swing_at(time)
	if _hands.size() > 1:
		_hands[1].transform = _parry_at(time)
	elif kind == "moving_platform":
		_mover.transform = _platform_at(time)

	var blade := _pose_of(_swords[0])
	top_spin = maxf(top_spin, _swords[0].angular_velocity.length())
	if kind in SHEETS:
		var tip := _place.affine_inverse() * (blade * Vector3.FORWARD)
		went_through = went_through or tip.y < -SUNK
		return
	var target := _pose_of(_mover) if _mover else _place
	_crossing.observe(blade * TO_MIDDLE, target * (TO_MIDDLE if _swords.size() > 1 else TO_ROD))
	went_through = _crossing.has_crossed


func clear_away() -> void:
	if _server_body:
		_suite.free_server_body(_server_body)
	queue_free()


func _swing_at(time: float) -> Transform3D:
	var end := 0.0 if kind in SHEETS else 0.5
	return Transform3D(Basis(Vector3.UP, minf(_start + _speed * time, end)) * _roll)


## The target's own travel, which is zero when the hand's swing reaches it.
func _target_travel(time: float) -> float:
	return clampf(_target_speed * (time + _start / _speed), -0.9, 0.3)


func _parry_at(time: float) -> Transform3D:
	var grip := _place.origin + Vector3.DOWN * (0.15 + 0.7 * _roll.x.x ** 2)
	var swung := Basis(Vector3.BACK, -_target_travel(time))
	return Transform3D(swung * _place.basis * TO_ROD.basis, grip)


func _platform_at(time: float) -> Transform3D:
	return _place.translated(Vector3.RIGHT * minf(_target_travel(time), 0.05))


func _pose_of(body: PhysicsBody3D) -> Transform3D:
	var pose = PhysicsServer3D.body_get_state(body.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM)
	return global_transform.affine_inverse() * pose


func _add_sword(pose: Transform3D) -> void:
	var strength := 30.0 ** _rng.randf()
	var properties := {
		linear_stiffness = 8000 * strength,
		angular_stiffness = 200 * strength,
		gravity_scale = 0.0,
		sweep_enabled = _sweeps,
		break_distance = 2.0,
		# An endless plane would cut through the other swings.
		collision_mask = 2 if kind == "boundary" else 1,
	}
	properties.merge(_suite.surface([0.0, 0.3, 1.0][_rng.randi() % 3]))
	_swords.append(_suite.add_sword(pose, properties, self))
	_hands.append(_suite.add(&"HeftHand", {transform = pose}, self))


func _add_mover() -> void:
	var rod := Shapes.box(Vector3(0.03, 1, 0.03))
	if kind == "moving_platform":
		var properties := {sync_to_physics = false}
		_mover = _suite.add_body(&"AnimatableBody3D", rod, _platform_at(0.0), properties, self)
	elif kind.ends_with("prop"):
		var mass := _rng.randf_range(0.05, 0.5) * (60 if kind == "heavy_prop" else 1)
		_mover = _suite.add_body(
			&"RigidBody3D", rod, _place, {mass = mass, gravity_scale = 0.0}, self
		)
	else:
		_add_sword(_parry_at(0.0))
		_mover = _swords[1]


func _add_level_geometry() -> void:
	var pose := global_transform * _place
	match kind:
		"csg":
			_suite.add(&"CSGBox3D", {size = POLE, transform = _place, use_collision = true}, self)
		"grid_map":
			tree_exiting.connect(_suite.add_grid_map(Shapes.box(POLE), pose).queue_free)
		"server_body":
			_server_body = _suite.add_server_body(Shapes.box(POLE), pose)
		_:
			var layers := {collision_layer = 2 if kind == "boundary" else 1, collision_mask = 0}
			_suite.add_body(&"StaticBody3D", _level_shape(), _place, layers, self)


func _level_shape() -> Shape3D:
	var corners := [Vector3(-3, 0, -2), Vector3(3, 0, -2), Vector3(0, 0, 3)]
	var makers := {
		box = Shapes.box.bind(POLE),
		capsule = Shapes.capsule.bind(POLE.x / 2, POLE.y),
		cylinder = Shapes.cylinder.bind(POLE.x / 2, POLE.y),
		convex = Shapes.convex_box.bind(POLE),
		trimesh = Shapes.trimesh_box.bind(POLE),
		trimesh_wall = Shapes.trimesh.bind(PackedVector3Array(corners)),
		height_map = Shapes.height_map.bind(5, func(_x, _z): return 0.0),
		boundary = Shapes.boundary,
	}
	return makers[kind].call()


func _on_contact(_body, _point, _speed_of_hit) -> void:
	was_signalled = true
