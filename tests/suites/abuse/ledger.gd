extends RefCounted
## Remembers the settings that bodies began with, to find any that were borrowed and not returned.

const PROPERTIES := [
	"mass",
	"inertia",
	"center_of_mass_mode",
	"gravity_scale",
	"linear_damp",
	"linear_damp_mode",
	"angular_damp",
	"angular_damp_mode",
	"collision_layer",
	"collision_mask",
	"freeze",
	"freeze_mode",
	"can_sleep",
	"continuous_cd",
	"custom_integrator",
	"contact_monitor",
	"max_contacts_reported",
	"constant_force",
	"top_level",
	"physics_interpolation_mode",
]
const SERVER_PARAMETERS := {
	mass = PhysicsServer3D.BODY_PARAM_MASS,
	friction = PhysicsServer3D.BODY_PARAM_FRICTION,
	bounce = PhysicsServer3D.BODY_PARAM_BOUNCE,
	gravity_scale = PhysicsServer3D.BODY_PARAM_GRAVITY_SCALE,
	linear_damp = PhysicsServer3D.BODY_PARAM_LINEAR_DAMP,
	angular_damp = PhysicsServer3D.BODY_PARAM_ANGULAR_DAMP,
}

var _entries := {}


func enter(body: RigidBody3D) -> void:
	_entries[body.get_instance_id()] = _read(body)


## Describes each setting that differs now, and forgets freed bodies.
func find_changes() -> Array[String]:
	var changes: Array[String] = []
	for id in _entries.keys():
		if not is_instance_id_valid(id):
			_entries.erase(id)
			continue
		var body: RigidBody3D = instance_from_id(id)
		var now := _read(body)
		for setting in now:
			if now[setting] != _entries[id][setting]:
				var values := [body.name, setting, now[setting], _entries[id][setting]]
				changes.append("%s has %s %s, not %s" % values)
	return changes


func _read(body: RigidBody3D) -> Dictionary:
	var rid := body.get_rid()
	var settings := {
		exceptions = body.get_collision_exceptions(),
		visual = body.get_node("Visual").transform,
		overlay = body.get_node("Visual").material_overlay,
		server_mode = PhysicsServer3D.body_get_mode(rid),
		server_layer = PhysicsServer3D.body_get_collision_layer(rid),
		server_mask = PhysicsServer3D.body_get_collision_mask(rid),
		server_shapes = PhysicsServer3D.body_get_shape_count(rid),
		server_contacts = PhysicsServer3D.body_get_max_contacts_reported(rid),
		server_ccd = PhysicsServer3D.body_is_continuous_collision_detection_enabled(rid),
		server_integrator = PhysicsServer3D.body_is_omitting_force_integration(rid),
		server_can_sleep =
		PhysicsServer3D.body_get_state(rid, PhysicsServer3D.BODY_STATE_CAN_SLEEP),
	}
	for property in PROPERTIES:
		settings[property] = body.get(property)
	for parameter in SERVER_PARAMETERS:
		var value = PhysicsServer3D.body_get_param(rid, SERVER_PARAMETERS[parameter])
		settings["server_" + parameter] = value
	return settings
