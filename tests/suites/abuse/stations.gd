extends RefCounted
## A station for each family. Together they hold every class.

const Station := preload("res://suites/abuse/station.gd")


class Buttons:
	extends Station

	var _presses := []

	func restart() -> void:
		super()
		_presses.clear()

	func find_fault() -> String:
		return _fault_unless_near("the count of presses", _presses.size(), 2, 0)

	func _build() -> void:
		var button = _add("button", &"TraceButton", {position = Vector3(0, 1, 0)})
		button.cap = _add("cap", &"Node3D", {}, button)
		_presses = _test.watch(button.pressed)
		_add_body("finger", &"Area3D", Shapes.sphere(0.01), _at(0, 1.04, 0))

	func _stir() -> void:
		put("finger", _at(0, 1.04 - 0.06 * _swell(), 0))


class Grabbing:
	extends Station

	func find_fault() -> String:
		var gap: float = parts.cube.global_position.distance_to(parts.hand.global_position)
		return _fault_unless_near("the cube's distance from the hand", gap, 0.0, 0.02)

	func _build() -> void:
		_add_floor()
		_add("hand", &"HeftHand", {position = Vector3(0, 1, 0)})
		var cube = _add_body("cube", &"VelocityGrabbable", Shapes.cube(0.1), _at(0, 1, 0))
		_add("point", &"HeftGrabPoint", {}, cube)
		_add_body("post", &"StaticBody3D", Shapes.trimesh_box(Vector3(0.1, 2, 1)), _at(0.5, 1, 0))

	func _stir() -> void:
		put("hand", _at(0.35 * _swell(), 1, 0, Basis(Vector3.UP, _swell())))
		_keep_holding("hand", "cube")


class Assemblies:
	extends Station

	func find_fault() -> String:
		var gap: float = parts.handle.global_position.distance_to(parts.hand.global_position)
		return _fault_unless_near("the handle's distance from the hand", gap, 0.0, 0.02)

	func restart() -> void:
		super()
		if has("handle") and has("link") and has("joint"):
			parts.joint.node_b = NodePath()
			parts.joint.node_a = parts.handle.get_path()
			parts.joint.node_b = parts.link.get_path()

	func _build() -> void:
		_add_floor()
		_add("hand", &"HeftHand", {position = Vector3(0, 1, 0)})
		var handle = _add_body("handle", &"RigidBody3D", Shapes.cube(0.1), _at(0, 1, 0))
		_add("grabbable", &"HeftGrabbable", {}, handle)
		_add_body("link", &"RigidBody3D", Shapes.cube(0.1), _at(0, 0.8, 0))
		var ends := {position = Vector3(0, 0.9, 0), node_a = ^"../Handle", node_b = ^"../Link"}
		ends.exclude_nodes_from_collision = false
		# Godot Physics would fling a link whose handle the random player has moved away.
		if not _test.is_jolt():
			ends["params/impulse_clamp"] = 0.5
		_add("joint", &"PinJoint3D", ends)
		parts.lid = _test.add_body(&"VelocityHinge", Shapes.cube(0.05), _at(0, 0.1, 0), {}, handle)

	func _stir() -> void:
		put("hand", _at(0.2 * _swell(), 1, 0, Basis(Vector3.UP, _swell())))
		if has("grabbable") and parts.grabbable.get_parent() == parts.handle:
			_keep_holding("hand", "handle")
		_drop_a_loose_joint()

	## The engine flings jointed bodies together once they have been moved apart, and pins a lone one
	## to the world. A game would undo such a joint.
	func _drop_a_loose_joint() -> void:
		if has("joint"):
			var joint: Joint3D = parts.joint
			var ends := [joint.node_a, joint.node_b].map(joint.get_node_or_null)
			if (
				not ends.all(is_instance_valid)
				or ends[0].global_position.distance_to(ends[1].global_position) > 0.5
			):
				joint.node_a = NodePath()
				joint.node_b = NodePath()


class Hinges:
	extends Station

	func find_fault() -> String:
		return _fault_unless_near("the door's angle", parts.door.value, _swell(), 0.1)

	func _build() -> void:
		_add("hand", &"HeftHand", {position = Vector3(0.5, 1, 0)})
		var door = _add_body(
			"door", &"VelocityHinge", Shapes.box(Vector3(0.6, 1, 0.04)), _at(0, 1, 0)
		)
		door.get_node("Shape").position.x = 0.3

	func _stir() -> void:
		put("hand", _at(0, 1, 0, Basis(Vector3.UP, _swell())) * _at(0.5, 0, 0))
		_keep_holding("hand", "door")


class Sliders:
	extends Station

	func find_fault() -> String:
		return _fault_unless_near("the drawer's travel", parts.drawer.value, 0.25 * _swell(), 0.03)

	func _build() -> void:
		_add("hand", &"HeftHand", {position = Vector3(0, 1, 0)})
		_add_body("drawer", &"VelocitySlider", Shapes.cube(0.3), _at(0, 1, 0))

	func _stir() -> void:
		put("hand", _at(0, 1, 0.25 * _swell()))
		_keep_holding("hand", "drawer")


class Swords:
	extends Station

	func restart() -> void:
		super()
		if has("endurance"):
			parts.endurance.energy = 1.0

	func find_fault() -> String:
		if not parts.bot_sword.is_held():
			return "the bot has no sword"
		var gap: float = parts.sword.global_position.distance_to(parts.hand.global_position)
		return _fault_unless_near("the hilt's distance from the hand", gap, 0.0, 0.15)

	func _build() -> void:
		_add_floor()
		var endurance = _add("endurance", &"HeftEndurance")
		_add("hand", &"HeftHand", {position = Vector3(0, 1.2, 1), endurance = endurance})
		_add_sword("sword", _at(0, 1.2, 1))
		var facing := Basis(Vector3.UP, PI)
		var sword = _add_sword("bot_sword", _at(-0.3, 1.2, -0.8, facing))
		_add("bot", &"SwordBot", {transform = _at(0, 0, -1.1, facing), style = 2, sword = sword})

	func _stir() -> void:
		put("hand", _at(0, 1.2, 1, Basis(Vector3(1, 1, 0).normalized(), 0.7 * _swell())))
		_keep_holding("hand", "sword")

	func _add_sword(role: String, pose: Transform3D):
		var blade := Shapes.box(Vector3(0.04, 0.01, 1))
		var sword = _add_body(role, &"SpringSword", blade, pose, {mass = 1.5})
		sword.get_node("Shape").position.z = -0.5
		return sword


class Paddling:
	extends Station

	func find_fault() -> String:
		var place: Vector3 = root.to_local(parts.board.global_position)
		if absf(place.y) > 0.15 or place.z > -0.05:
			return "the board is at %s" % place
		var gap: float = parts.rider.global_position.distance_to(parts.board.global_position)
		return _fault_unless_near("the rider's distance from the board", gap, 0.0, 0.3)

	func restart() -> void:
		if has("board"):
			parts.board.rider = null
		super()
		if has("board") and has("rider"):
			parts.board.rider = parts.rider

	func _build() -> void:
		_add("water", &"HeftWater", {size = Vector2(5, 12)})
		var rider = _add("rider", &"Node3D")
		var hull := Shapes.box(Vector3(0.8, 0.15, 3))
		var board = _add_body(
			"board", &"PaddleBoard", hull, _at(0, 0, 0), {mass = 90.0, rider = rider}
		)
		_add("blade", &"PaddleBlade", {board = board, position = Vector3(0.55, 0.4, -0.6)}, rider)

	func _stir() -> void:
		if has("blade"):
			var phase := TAU * time
			parts.blade.position = Vector3(0.55, 0.1 - 0.5 * sin(phase), -0.6 * cos(phase))


class Gloves:
	extends Station

	func find_fault() -> String:
		return _fault_unless_near("the count of cargo", parts.field.get_carried().size(), 3, 0)

	func _build() -> void:
		_add_floor()
		_add("field", &"WhaliumGlove", {position = Vector3(0, 0.8, 1.5)})
		_add_cargo()

	func _stir() -> void:
		put("field", _at(0.2 * _swell(), 0.8, 1.5))
		_keep_pulling()

	func _add_cargo() -> void:
		for index in 3:
			var place := _at(0.4 * index - 0.4, 0.1, 0)
			var box = _add_body("box_%d" % index, &"RigidBody3D", Shapes.cube(0.2), place)
			_add("component_%d" % index, &"WhaliumComponent", {}, box)
		parts.component_0.pick_up_socket = _add("socket", &"Marker3D", {}, parts.box_0)

	func _keep_pulling() -> void:
		if time > 0.05 and has("field") and not parts.field.is_pulling():
			_test.perform(parts.field.start_pull)


class Pearls:
	extends Gloves

	func _build() -> void:
		_add_floor()
		_add_body("field", &"WhaliumPearl", Shapes.sphere(0.05), _at(0, 1.2, 0.3))
		_add_cargo()

	func _stir() -> void:
		if has("field") and not parts.field.is_suspended():
			_test.perform(parts.field.suspend)
		_keep_pulling()


class Players:
	extends Station

	func find_fault() -> String:
		return _fault_unless_near("the rig's z", parts.rig.position.z, -1.0, 0.05)

	func _build() -> void:
		_add_floor()
		var step = _add_body(
			"step", &"StaticBody3D", Shapes.box(Vector3(2, 0.2, 2)), _at(0, -0.09, -1.3)
		)
		_add("climbable", &"HeftClimbable", {}, step)
		var rig = _add("rig", &"XROrigin3D")
		_test.add(&"XRCamera3D", {position = Vector3(0, 1.6, 0)}, rig)
		_add(
			"body",
			&"HeftPlayerBody",
			{},
			_add("character", &"CharacterBody3D", {top_level = true}, rig)
		)

	func _stir() -> void:
		if has("body"):
			parts.body.move(Vector3.FORWARD * float(time < 1.0), 0.7)


class Hands:
	extends Station

	func find_fault() -> String:
		return _fault_unless_near(
			"the fist's height", root.to_local(parts.fist.global_position).y, 0.05, 0.01
		)

	func _build() -> void:
		_add_floor()
		var hand = _add("hand", &"HeftHand", {position = Vector3(0, 0.3, 0), snap_to_palm = true})
		parts.fist = _test.add_body(&"HeftHandBody", Shapes.cube(0.1), _at(0, 0, 0), {}, hand)
		var skeleton: Node = load("res://addons/heft/rig/hand_right.tscn").instantiate()
		parts.fist.add_child(skeleton)
		parts.poser = skeleton.get_node("Poser")
		_add("pose", &"HeftHandPose")

	func _stir() -> void:
		put("hand", _at(0, 0.3 - 0.4 * _swell(), 0))


class Sockets:
	extends Station

	func restart() -> void:
		super()
		if has("socket") and has("item"):
			parts.socket.item = parts.item

	func find_fault() -> String:
		var gap: float = parts.plug.global_position.distance_to(parts.socket.global_position)
		return _fault_unless_near("the plug's distance from the socket", gap, 0.0, 0.02)

	func _build() -> void:
		_add_floor()
		_add("hand", &"HeftHand", {position = Vector3(0, 1, 0)})
		var gun = _add_body("gun", &"VelocityGrabbable", Shapes.cube(0.1), _at(0, 1, 0))
		var item = _add_body("item", &"VelocityGrabbable", Shapes.cube(0.05), _at(1, 1, 0))
		_add("plug", &"HeftPlug", {position = Vector3(0, 0.02, 0)}, item)
		_add("socket", &"HeftSocket", {position = Vector3(0, -0.05, 0), item = item}, gun)
		_add("usable", &"HeftUsable", {}, gun)
		_add("line", &"HeftGrabLine", {}, gun)

	func _stir() -> void:
		put("hand", _at(0.3 * _swell(), 1, 0, Basis(Vector3.UP, _swell())))
		_keep_holding("hand", "gun")


class Stabs:
	extends Station

	func find_fault() -> String:
		return _fault_unless_near("the point's depth", parts.tip.get_depth(), 0.2, 0.03)

	func _build() -> void:
		_add_floor()
		_add("hand", &"HeftHand", {position = Vector3(0, 1, 0)})
		var blade = _add_body(
			"blade", &"VelocityGrabbable", Shapes.box(Vector3(0.02, 0.02, 0.8)), _at(0, 1, 0)
		)
		_add("tip", &"HeftTip", {position = Vector3(0, 0, -0.4)}, blade)
		_add("striker", &"HeftStriker", {}, blade)
		_add(
			"stabbable",
			&"HeftStabbable",
			{},
			_add_body("post", &"StaticBody3D", Shapes.cube(0.6), _at(0, 1, -1.1))
		)
		_add_body("hurtbox", &"Area3D", Shapes.cube(0.1), _at(0, 1, -0.6))

	func _stir() -> void:
		put("hand", _at(0, 1, -0.6 * _swell()))
		_keep_holding("hand", "blade")


static func kinds() -> Dictionary:
	return {
		buttons = Buttons,
		grabbing = Grabbing,
		hinges = Hinges,
		sliders = Sliders,
		swords = Swords,
		paddling = Paddling,
		gloves = Gloves,
		pearls = Pearls,
		assemblies = Assemblies,
		players = Players,
		hands = Hands,
		sockets = Sockets,
		stabs = Stabs,
	}
