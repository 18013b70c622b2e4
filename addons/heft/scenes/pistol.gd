extends VelocityGrabbable
## A pistol. Racking its slide loads a round from the magazine, and each shot racks it again.

signal fired  ## Emitted for each shot.
## Emitted when a shot meets a body, or an area in the group "hurtboxes".
signal hit(target: Node3D, point: Vector3)

@export var is_loaded := true  ## Whether a round is in the chamber.
@export_range(0.0, 20.0, 0.1, "suffix:N·s") var recoil := 3.0  ## The impulse of each shot.

@onready var _muzzle: RayCast3D = $Muzzle
@onready var _slide: VelocitySlider = $Slide
@onready var _well: HeftSocket = $Well


func fire() -> void:  ## Does nothing unless a round is loaded.
	if not is_loaded:
		return
	is_loaded = false
	var back := _muzzle.global_basis.z
	_muzzle.force_raycast_update()
	var target := _muzzle.get_collider() as Node3D
	while target == _slide or (target is Area3D and not target.is_in_group(&"hurtboxes")):
		_muzzle.add_exception(target as CollisionObject3D)
		_muzzle.force_raycast_update()
		target = _muzzle.get_collider() as Node3D
	($Trigger as HeftUsable).apply_recoil(back * recoil, _muzzle.global_position)
	_slide.value = _slide.upper_limit
	fired.emit()
	if is_instance_valid(target):
		if target is RigidBody3D:
			(target as RigidBody3D).apply_central_impulse(-back * recoil)
		hit.emit(target, _muzzle.get_collision_point())


func _on_slide_limit_reached(is_back: bool) -> void:
	var rounds: int = 0 if _well.item == null else _well.item.get_meta(&"rounds", 0)
	if is_back and not is_loaded and rounds > 0:
		_well.item.set_meta(&"rounds", rounds - 1)
		is_loaded = true
