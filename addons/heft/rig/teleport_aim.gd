extends Node3D
## Teleporting by an arc. Pushing the right stick forward aims, and letting it go teleports.

const Locomotion := preload("locomotion.gd")

const AIM_THRESHOLD := 0.7
const RELEASE_THRESHOLD := 0.3
const GRAVITY := 9.8
const SEGMENTS := 48
## The arc is followed for this many times as long as a level one at 45 degrees takes.
const FLIGHT_SHARE := 1.5
const ALLOWED := Color(0.3, 0.9, 1.0)
const REFUSED := Color(1.0, 0.3, 0.25)

## While off, the stick does nothing.
@export var enabled := false
## How far the arc goes at most before it is back at the height of the hand.
@export_range(1.0, 30.0, 0.1, "suffix:m") var max_distance := 7.0

## Where the player would land now. It is not finite while there is no such place.
var target := Vector3.INF

var _dots := MultiMesh.new()
var _ring: MeshInstance3D
var _material := StandardMaterial3D.new()

@onready var _camera: XRCamera3D = $"../Camera"
@onready var _aim: XRController3D = $"../RightAim"
@onready var _hand: HeftHand = $"../Right/Hand"
@onready var _locomotion: Locomotion = $"../Locomotion"
@onready var _body: HeftPlayerBody = $"../Locomotion/Body"


func _ready() -> void:
	_material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	var dot := SphereMesh.new()
	dot.radial_segments = 8
	dot.rings = 4
	_dots.mesh = dot
	_dots.transform_format = MultiMesh.TRANSFORM_3D
	_dots.instance_count = SEGMENTS
	var arc := MultiMeshInstance3D.new()
	arc.multimesh = _dots
	var torus := TorusMesh.new()
	torus.inner_radius = 0.22
	torus.outer_radius = 0.26
	_ring = MeshInstance3D.new()
	_ring.mesh = torus
	for part: GeometryInstance3D in [arc, _ring]:
		part.material_override = _material
		part.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		add_child(part, false, INTERNAL_MODE_BACK)
	hide()


func _physics_process(_delta: float) -> void:
	var is_busy := get_tree().paused or _locomotion.is_carried or _body.is_climbing()
	if not enabled or not _hand.is_tracked() or is_busy:
		target = Vector3.INF
		hide()
		return
	var stick := _aim.get_vector2(&"primary")
	if stick.y > AIM_THRESHOLD or (visible and stick.length() > RELEASE_THRESHOLD):
		_trace()
		show()
	elif visible:
		hide()
		if target.is_finite():
			_locomotion.teleport(Transform3D(_locomotion.get_heading(), target))
		target = Vector3.INF


func _trace() -> void:
	var size := XRServer.world_scale
	var speed := sqrt(max_distance * GRAVITY)
	var step := FLIGHT_SHARE * sqrt(2.0) * speed / GRAVITY / SEGMENTS
	var point := _aim.global_position
	# Neither a hand nor a head that is through a wall may aim from there.
	var is_free := (
		_body.get_view_fade() < 1.0 and _body.cast_line(_camera.global_position, point) == point
	)
	var velocity := -_aim.global_basis.z.normalized() * speed
	var count := 0
	target = Vector3.INF
	while is_free and count < SEGMENTS:
		velocity.y -= GRAVITY * step
		var next := point + velocity * step * size
		point = _body.cast_line(point, next)
		is_free = point == next
		if not is_free and _body.can_stand_at(point):
			target = point
		_dots.set_instance_transform(
			count, Transform3D(Basis.from_scale(Vector3.ONE * 0.03 * size), point)
		)
		count += 1
	_dots.visible_instance_count = count
	_material.albedo_color = ALLOWED if target.is_finite() else REFUSED
	_ring.visible = target.is_finite()
	_ring.transform = Transform3D(Basis.from_scale(Vector3.ONE * size), point)
