extends RefCounted
## Watches two rods, each about the Z axis of its pose, for their centre lines to cross. It looks
## inside each tick too, since a fast blade can be clear of a pole at both ends of one.

const STEPS := 8
## Nearer to an end than this is slipping round it.
const END := 0.02

var has_crossed := false

var _half_lengths: Vector2
var _last: Array[Transform3D] = []
var _offset := Vector3.ZERO


func _init(first_length: float, second_length: float) -> void:
	_half_lengths = Vector2(first_length, second_length) / 2


## Call once a tick with the poses of the rods' middles.
func observe(first: Transform3D, second: Transform3D) -> void:
	if _last:
		for step in range(1, STEPS + 1):
			var share := float(step) / STEPS
			_look(_last[0].interpolate_with(first, share), _last[1].interpolate_with(second, share))
	_last = [first, second]


func _look(first: Transform3D, second: Transform3D) -> void:
	var before := _offset
	_offset = Vector3.ZERO
	var start := first.affine_inverse() * second.origin
	var direction := second.basis.z * first.basis
	var slant := Vector2(direction.x, direction.y)
	if slant.length() < 0.2:
		return
	var along_second := -Vector2(start.x, start.y).dot(slant) / slant.length_squared()
	var nearest := start + direction * along_second
	if absf(nearest.z) < _half_lengths.x - END and absf(along_second) < _half_lengths.y - END:
		_offset = first.basis * Vector3(nearest.x, nearest.y, 0)
		has_crossed = has_crossed or _offset.dot(before) < 0.0
