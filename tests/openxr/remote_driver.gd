extends RefCounted
## Sends the head and two controllers to Monado's remote driver, which shows them to Godot as a
## headset with Index controllers.

const PORT := 4242

var head := Transform3D(Basis(), Vector3(0, 1.7, 0))

var _stream := StreamPeerTCP.new()


## Call until it returns true.
func try_to_connect() -> bool:
	_stream.poll()
	if _stream.get_status() == StreamPeerTCP.STATUS_NONE:
		_stream.connect_to_host("127.0.0.1", PORT)
	if _stream.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		return false
	_stream.set_no_delay(true)
	return true


func send(left, right) -> void:
	var packet := "mndrmt3".to_ascii_buffer() + _zeros(1)
	packet += _zeros(96)  # The eyes' own poses, which are optional.
	packet += _pose(head) + _zeros(4)
	_stream.put_data(packet + _controller(left) + _controller(right))


func _controller(hand) -> PackedByteArray:
	var bytes := _pose(hand.pose)
	bytes += PackedVector3Array([hand.velocity, hand.spin]).to_byte_array()
	var curls: PackedFloat32Array = hand.inputs.get(&"curls", PackedFloat32Array())
	bytes += curls.to_byte_array() if curls else _zeros(5 * 4)
	bytes += PackedFloat32Array([hand.trigger, hand.grip, hand.grip]).to_byte_array()
	bytes += _zeros(5 * 4)  # Stick and pad.
	var flags := _zeros(16)
	flags[0] = int(not curls.is_empty())
	flags[1] = int(hand.is_tracked)
	flags[4] = int(hand.inputs.get(&"ax_button", false))
	flags[8] = int(hand.trigger > 0.5)
	return bytes + flags


func _pose(pose: Transform3D) -> PackedByteArray:
	var turn := pose.basis.get_rotation_quaternion()
	var orientation := PackedFloat32Array([turn.x, turn.y, turn.z, turn.w])
	return orientation.to_byte_array() + PackedVector3Array([pose.origin]).to_byte_array()


func _zeros(count: int) -> PackedByteArray:
	var bytes := PackedByteArray()
	bytes.resize(count)
	return bytes
