extends VelocityGrabbable
## A bow. Its string is a slider on a spring, with a locked socket that takes an arrow.

## Emitted as an arrow leaves the string.
signal shot(arrow: RigidBody3D)

## A shorter draw lets the string down without shooting.
const LEAST_DRAW := 0.08

## The arrow's speed at full draw.
@export_range(1.0, 100.0, 0.1, "suffix:m/s") var full_speed := 35.0

@onready var _string: VelocitySlider = $String
@onready var _nock: HeftSocket = $String/Nock
@onready var _cords: Array[Node3D] = [$UpperCord, $LowerCord]


func _on_string_released(_hand: HeftHand) -> void:
	var arrow := _nock.item
	if is_inside_tree() and arrow != null and _string.value > LEAST_DRAW:
		var striker: HeftStriker = arrow.get_node(^"Striker")
		striker.launch(-_nock.global_basis.z * full_speed * _string.get_ratio())
		shot.emit(arrow)


## Each cord is a metre long, and points from the end of its limb to the string's middle.
func _on_string_moved(_draw: float) -> void:
	for cord in _cords:
		var way := _string.position - cord.position
		cord.basis = Basis.looking_at(way, Vector3.RIGHT).scaled_local(Vector3(1, 1, way.length()))
