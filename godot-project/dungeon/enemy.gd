extends CharacterBody3D
## A guard who paces, goes for a player who comes near, and falls as a ragdoll.
##
## Its own shape is only a thin leg to walk on. Weapons meet its bones, which follow the skeleton.

signal blocked
signal player_hit

const WALK_SPEED := 0.7
const TURN_SPEED := 3.0
## In metres: how near a player is noticed, and how near it comes to strike.
const SIGHT := 2.6
const STRIKING_DISTANCE := 1.0
## Seconds from one punch to the next, and for which a blow keeps others from counting.
const PUNCH_SECONDS := 2.0
const RECOVERY_SECONDS := 0.4

@export var health := 8
## The two ends of its beat, in its parent's space. It walks to the first.
@export var beat: Array[Vector3] = []
## Godot does not save where a ragdoll's bones lie.
@export_storage var fallen_poses: Dictionary[NodePath, Transform3D] = {}

var player: HeftRig

var _stride := 0.0
var _punch := 0.0
var _recovery := 0.0

@onready var _skeleton: Skeleton3D = $Skeleton
@onready var _ragdoll: PhysicalBoneSimulator3D = $Skeleton/Ragdoll
@onready var _bones := _ragdoll.find_children("*", "PhysicalBone3D")


func _ready() -> void:
	for bone in _bones:
		add_collision_exception_with(bone)
	if health <= 0:
		_fall()
		for path in fallen_poses:
			(_ragdoll.get_node(path) as Node3D).global_transform = fallen_poses[path]


func _physics_process(delta: float) -> void:
	_recovery -= delta
	var to_player := player.locomotion.global_position - global_position
	var is_fighting := to_player.length() < SIGHT
	var way := to_player if is_fighting else get_parent_node_3d().basis * (beat[0] - position)
	way.y = 0.0
	if not is_fighting and way.length() < 0.1:
		beat.reverse()
	var is_striking := is_fighting and way.length() < STRIKING_DISTANCE
	global_rotation.y = rotate_toward(global_rotation.y, atan2(-way.x, -way.z), TURN_SPEED * delta)
	velocity = way.normalized() * (0.0 if is_striking else WALK_SPEED) + get_gravity() * 0.1
	move_and_slide()
	_stride += 7.0 * get_real_velocity().length() * delta
	if is_striking or _punch > 0.0:
		_punch = _punch + delta / PUNCH_SECONDS if _punch < 1.0 else 0.0
	_pose_limbs()


func hurt(damage: int) -> void:
	if health > 0 and _recovery <= 0.0:
		_recovery = RECOVERY_SECONDS
		health -= damage
		($Health as Label3D).text = "•".repeat(maxi(health, 0))
		if health <= 0:
			_fall()


func before_save() -> void:
	for bone: PhysicalBone3D in _bones:
		fallen_poses[_ragdoll.get_path_to(bone)] = bone.global_transform


func _fall() -> void:
	set_physics_process(false)
	($Leg as CollisionShape3D).disabled = true
	_ragdoll.physical_bones_start_simulation()


func _pose_limbs() -> void:
	var swing := 0.4 * sin(_stride)
	var reach := smoothstep(0.5, 0.7, _punch) - smoothstep(0.7, 1.0, _punch)
	_bend("LeftThigh", swing)
	_bend("RightThigh", -swing)
	_bend("LeftShin", -0.2 - 0.2 * cos(_stride))
	_bend("RightShin", -0.2 + 0.2 * cos(_stride))
	_bend("LeftArm", -0.5 * swing)
	_bend("RightArm", lerpf(0.5 * swing, 1.45, reach))
	_bend("RightForearm", lerpf(1.0, 0.1, reach))


func _bend(bone: String, angle: float) -> void:
	_skeleton.set_bone_pose_rotation(_skeleton.find_bone(bone), Quaternion(Vector3.RIGHT, angle))


## A punch that lands, on a shield or on the player, is drawn back from there.
func _on_fist_body_entered(body: Node3D) -> void:
	var is_shield := body.is_in_group(&"shields")
	if _punch > 0.5 and _punch < 0.7 and (is_shield or body == player.locomotion):
		_punch = 1.0 - 1.5 * (_punch - 0.5)
		(blocked if is_shield else player_hit).emit()
