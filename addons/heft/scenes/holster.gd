extends Marker3D
## Brings a grabbable back to this pose whenever no hand holds it, so that it cannot be lost.
##
## It is a HeftSocket that takes only this item. A new game can use that node itself.

## These three have no effect. They are kept for scripts that read them.
const RETURN_TIME := 0.15
const MAX_SPEED := 4.0
const MAX_DISTANCE := 4.0

## The grabbable that comes back.
@export var item: RigidBody3D
## The moving body that the holster is on, if any. The item does not collide with it, since
## pressing a held thing against one's own vehicle would drive it.
@export var carrier: RigidBody3D

var _heft_socket: HeftSocket
var _heft_homed: RigidBody3D


func _ready() -> void:
	if item == null or not item.has_method(&"is_held"):
		push_warning("%s: set `item` to a grabbable." % get_path())
		set_physics_process(false)
		return
	if carrier != null:
		item.add_collision_exception_with(carrier)
	_heft_socket = HeftSocket.new()
	_heft_socket.max_mass = 0.0
	_heft_socket.return_item = true
	_heft_socket.return_delay = 0.0
	add_child(_heft_socket, false, INTERNAL_MODE_BACK)


## A game may change the item at any time.
func _physics_process(_delta: float) -> void:
	var wanted := item if is_instance_valid(item) else null
	if wanted != _heft_homed and (wanted == null or not wanted.call(&"is_held")):
		_heft_homed = wanted
		_heft_socket.eject()
		_heft_socket.item = wanted
