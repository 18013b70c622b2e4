extends SceneTree
## Makes the ready hands: a skin around tapered bones, meshed by surface nets.
## Run it with `--headless --path tests --script ../art/make_hands.gd`.
##
## All is for the right hand in the grip's space: fingers along -Y, thumb to -Z, palm facing -X.

const FOLDER := "res://addons/heft/rig/"
const CELL := 0.0034
const BOUNDS := AABB(Vector3(0.005, -0.145, -0.13), Vector3(0.055, 0.255, 0.2))
const WRIST := Vector3(0.035, 0.065, 0.002)
const PALM := Vector3(0.033, 0.018, 0.0)
const SKIN := Color(0.86, 0.66, 0.53)
const CUFF := Color(0.17, 0.2, 0.27)
const NAIL := Color(0.95, 0.8, 0.74)
## Each finger's root in the palm, its knuckle, its fan in degrees, bone lengths and radius.
const FINGERS := {
	Index = [Vector3(0.034, 0.048, -0.012), Vector3(0.033, -0.027, -0.029), -7, [42, 25, 19], 9.3],
	Middle = [Vector3(0.034, 0.047, -0.002), Vector3(0.033, -0.031, -0.008), 0, [46, 29, 20], 9.3],
	Ring = [Vector3(0.034, 0.048, 0.008), Vector3(0.033, -0.027, 0.012), 7, [43, 27, 19], 8.9],
	Little = [Vector3(0.033, 0.05, 0.016), Vector3(0.032, -0.019, 0.03), 15, [34, 20, 17], 8.2],
}
const THUMB: Array[Vector3] = [
	Vector3(0.032, 0.047, -0.016),
	Vector3(0.031, 0.033, -0.049),
	Vector3(0.031, 0.018, -0.073),
	Vector3(0.031, 0.006, -0.089)
]


class Bone:
	var name: String
	var parent: int
	var head: Vector3
	var tail: Vector3
	## At the head and at the tail. A bone with none has no flesh.
	var radii := Vector2.ZERO
	## The finger that it is in, or -1 for the palm.
	var finger := -1

	func distance_to(point: Vector3) -> float:
		var share := clampf(
			(point - head).dot(tail - head) / head.distance_squared_to(tail), 0.0, 1.0
		)
		return point.distance_to(head.lerp(tail, share)) - lerpf(radii.x, radii.y, share)


var _bones: Array[Bone] = []
## Flesh that has no bone of its own: the wrist, and the pads of the palm.
var _pads: Array[Bone] = []


func _initialize() -> void:
	_build_bones()
	var arrays := _mesh_skin()
	_save("Right", arrays, Vector3.ONE)
	_save("Left", arrays, Vector3(-1.0, 1.0, 1.0))
	quit()


func _add(
	title: String, parent: int, ends: Array[Vector3], radii := Vector2.ZERO, finger := -1
) -> int:
	var bone := Bone.new()
	bone.name = title
	bone.parent = parent
	bone.head = ends[0]
	bone.tail = ends[1]
	bone.radii = radii / 1000.0
	bone.finger = finger
	(_bones if title else _pads).append(bone)
	return _bones.size() - 1


func _build_bones() -> void:
	_add("Hand", -1, [WRIST, PALM])
	_add("Palm", 0, [PALM, PALM + Vector3.DOWN * 0.04])
	var above := _add("ThumbMetacarpal", 0, [THUMB[0], THUMB[1]], Vector2(13.5, 11.2), 0)
	above = _add("ThumbProximal", above, [THUMB[1], THUMB[2]], Vector2(11.0, 10.0), 0)
	above = _add("ThumbDistal", above, [THUMB[2], THUMB[3]], Vector2(10.0, 8.8), 0)
	_add("ThumbTip", above, [THUMB[3], 2.0 * THUMB[3] - THUMB[2]])
	for title: String in FINGERS:
		var row: Array = FINGERS[title]
		var point: Vector3 = row[1]
		var radius: float = row[4]
		var way := Vector3.DOWN.rotated(Vector3.LEFT, deg_to_rad(row[2]))
		above = _add(title + "Metacarpal", 0, [row[0], point], Vector2(12.0, radius + 1.5))
		for joint in 3:
			var next: Vector3 = point + way * row[3][joint] / 1000.0
			var part: String = ["Proximal", "Intermediate", "Distal"][joint]
			var radii := Vector2(1.0 - 0.07 * joint, 0.93 - 0.07 * joint) * radius
			above = _add(title + part, above, [point, next], radii, FINGERS.keys().find(title) + 1)
			point = next
		_add(title + "Tip", above, [point, point + way * 0.01])
	for z: float in [-0.007, -0.001, 0.005, 0.011]:
		_add("", 0, [Vector3(0.036, 0.062, z), Vector3(0.036, 0.084, z)], Vector2(12.5, 13.5))
	_add("", 0, [Vector3(0.033, 0.045, 0.02), Vector3(0.032, 0.0, 0.029)], Vector2(12.0, 10.0))
	_add("", 0, [Vector3(0.033, 0.04, -0.022), Vector3(0.033, 0.005, -0.027)], Vector2(7.0, 7.0))


func _blend(a: float, b: float, width: float) -> float:
	var overlap := maxf(width - absf(a - b), 0.0) / width
	return minf(a, b) - overlap * overlap * width / 4.0


## The signed distance to the skin. Fingers blend into the palm, but not into each other.
func _skin(point: Vector3) -> float:
	var palm := 1.0
	var fingers := 1.0
	for bone in _bones + _pads:
		if bone.finger >= 0:
			fingers = minf(fingers, bone.distance_to(point))
		elif bone.radii != Vector2.ZERO:
			palm = _blend(palm, bone.distance_to(point), 0.007)
	return _blend(palm, fingers, 0.005)


func _normal(point: Vector3) -> Vector3:
	var slope := Vector3.ZERO
	for axis in 3:
		var step := Basis()[axis] * 0.0015
		slope[axis] = _skin(point + step) - _skin(point - step)
	return slope.normalized()


func _mesh_skin() -> Array:
	var size := Vector3i(BOUNDS.size / CELL)
	var inside: Dictionary[Vector3i, bool] = {}
	for index in size.x * size.y * size.z:
		@warning_ignore("integer_division")
		var node := Vector3i(index % size.x, index / size.x % size.y, index / size.x / size.y)
		if _skin(BOUNDS.position + Vector3(node) * CELL) < 0.0:
			inside[node] = true
	# Each edge of the grid that crosses the skin gives a quad, of the four cells around it.
	var cells: Dictionary[Vector3i, int] = {}
	var indices := PackedInt32Array()
	for node in inside:
		for side in 6:
			var axes: Array[Vector3i] = []
			for turn in 3:
				axes.append(Vector3i(Basis()[(side + turn) % 3]))
			if node + axes[0] * (1 if side < 3 else -1) in inside:
				continue
			var low := node if side < 3 else node - axes[0]
			var quad: Array[Vector3i] = [low, low - axes[1], low - axes[1] - axes[2], low - axes[2]]
			for corner: int in [0, 2, 1, 0, 3, 2] if side < 3 else [0, 1, 2, 0, 2, 3]:
				indices.append(cells.get_or_add(quad[corner], cells.size()))
	return _describe(cells.keys(), indices)


func _describe(cells: Array[Vector3i], indices: PackedInt32Array) -> Array:
	var points := PackedVector3Array()
	var normals := PackedVector3Array()
	var colors := PackedColorArray()
	var bones := PackedInt32Array()
	var weights := PackedFloat32Array()
	for cell in cells:
		var point := BOUNDS.position + (Vector3(cell) + Vector3.ONE / 2.0) * CELL
		for _step in 2:
			point -= _normal(point) * _skin(point)
		points.append(point)
		normals.append(_normal(point))
		colors.append(_color(point, normals[-1]))
		var shares := _weigh(point)
		var total: float = shares.reduce(
			func(sum: float, share: Vector2) -> float: return sum + share.x, 0.0
		)
		for share in shares:
			weights.append(share.x / total)
			bones.append(int(share.y))
	return [points, normals, colors, bones, weights, indices]


func _color(point: Vector3, normal: Vector3) -> Color:
	var color := SKIN.lerp(CUFF, smoothstep(0.068, 0.072, point.y))
	for bone in _bones:
		if bone.name.ends_with("Tip"):
			var share := (
				1.0 - smoothstep(0.005, 0.008, (point - bone.head).slide(Vector3.RIGHT).length())
			)
			color = color.lerp(NAIL, share * smoothstep(0.5, 0.75, normal.x))
	return color


## The four strongest bones, each as a weight and an index. Only the nearest finger counts.
func _weigh(point: Vector3) -> Array[Vector2]:
	var nearest := _bones[2]
	var palm := 1.0
	for bone in _bones + _pads:
		if bone.finger >= 0 and bone.distance_to(point) < nearest.distance_to(point):
			nearest = bone
		elif bone.finger < 0 and bone.radii != Vector2.ZERO:
			palm = minf(palm, bone.distance_to(point))
	var shares: Array[Vector2] = [Vector2(exp(-palm / 0.002), 0.0)]
	for index in _bones.size():
		if _bones[index].finger == nearest.finger:
			shares.append(Vector2(exp(-_bones[index].distance_to(point) / 0.002), index))
	return shares


func _save(side: String, parts: Array, mirror: Vector3) -> void:
	var flip := Transform3D(Basis.from_scale(mirror))
	var indices: PackedInt32Array = parts[5].duplicate()
	if mirror.x < 0.0:
		indices.reverse()
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = flip * parts[0]
	arrays[Mesh.ARRAY_NORMAL] = flip * parts[1]
	arrays[Mesh.ARRAY_COLOR] = parts[2]
	arrays[Mesh.ARRAY_BONES] = parts[3]
	arrays[Mesh.ARRAY_WEIGHTS] = parts[4]
	arrays[Mesh.ARRAY_INDEX] = indices
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	var material := StandardMaterial3D.new()
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.roughness = 0.7
	mesh.surface_set_material(0, material)
	var path := FOLDER + "hand_" + side.to_lower()
	ResourceSaver.save(mesh, path + ".res", ResourceSaver.FLAG_COMPRESS)
	var skeleton := _build_skeleton(side, mirror)
	var skin := MeshInstance3D.new()
	skin.name = "Mesh"
	skin.mesh = load(path + ".res")
	skin.skeleton = ^".."
	var poser := HeftHandPoser.new()
	poser.name = "Poser"
	for child: Node in [skin, poser]:
		skeleton.add_child(child)
		child.owner = skeleton
	var scene := PackedScene.new()
	scene.pack(skeleton)
	ResourceSaver.save(scene, path + ".tscn")
	skeleton.free()


## With Godot's humanoid axes: +Y along each bone, and +Z out of the palm.
func _build_skeleton(side: String, mirror: Vector3) -> Skeleton3D:
	var skeleton := Skeleton3D.new()
	skeleton.name = side + "Hand"
	var rests: Array[Transform3D] = []
	for bone in _bones:
		var along := ((bone.tail - bone.head) * mirror).normalized()
		var out := (Vector3.LEFT * mirror).slide(along).normalized()
		rests.append(Transform3D(Basis(along.cross(out), along, out), bone.head * mirror))
		var index := skeleton.add_bone(side + bone.name)
		skeleton.set_bone_parent(index, bone.parent)
		skeleton.set_bone_rest(
			index, rests[index] if bone.parent < 0 else rests[bone.parent].inverse() * rests[index]
		)
	skeleton.reset_bone_poses()
	return skeleton
