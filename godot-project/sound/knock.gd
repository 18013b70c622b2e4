extends "res://sound/sound.gd"
## Sounds the impacts of the rigid body that is its parent, held or not.

var _last_velocity := Vector3.ZERO

@onready var _body: RigidBody3D = get_parent()


func _ready() -> void:
	super()
	pitch_scale *= randf_range(0.9, 1.1)
	_body.max_contacts_reported = maxi(_body.max_contacts_reported, 1)
	_body.sleeping_state_changed.connect(func() -> void: set_physics_process(not _body.sleeping))
	if _body.has_signal(&"struck"):
		_body.connect(&"struck", play_impact)


## `struck` covers a hold and the throw after it. Other impacts show as a jump in velocity.
func _physics_process(_delta: float) -> void:
	var is_held: bool = _body.has_method(&"is_held") and _body.call(&"is_held")
	if not is_held and not playing and _body.get_contact_count() > 0:
		play_at_speed(_body.linear_velocity.distance_to(_last_velocity))
	_last_velocity = _body.linear_velocity
