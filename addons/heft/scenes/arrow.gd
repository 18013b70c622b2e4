extends VelocityGrabbable
## An arrow. Its feathers turn it into the wind, so that it lands point first.

## In m/s. A slower arrow tumbles as any stick does.
const FLYING_SPEED := 4.0
## The share of its angle to the wind that it turns through in a second.
const TURN_RATE := 15.0

@onready var _tip: HeftTip = $Tip


func _physics_process(_delta: float) -> void:
	var is_flying := not is_held() and _tip.get_stabbed() == null
	if is_flying and linear_velocity.length() > FLYING_SPEED:
		angular_velocity = linear_velocity.normalized().cross(global_basis.z) * TURN_RATE
