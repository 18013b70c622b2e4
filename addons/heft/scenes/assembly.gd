@tool
extends Node3D
## The root of a ready scene with Heft's nodes inside. It shows their warnings, which the Scene dock
## would hide along with the children of an instance.


## The mistakes in the set-up of this scene's own nodes, each after the path of its node.
func get_setup_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	for part: Node in find_children("*"):
		if part.owner == self and part.has_method(&"get_setup_warnings"):
			for warning: String in part.call(&"get_setup_warnings"):
				warnings.append("%s: %s" % [get_path_to(part), warning])
	return warnings


func _get_configuration_warnings() -> PackedStringArray:
	var are_parts_hidden := owner != null and not owner.is_editable_instance(self)
	return get_setup_warnings() if are_parts_hidden else PackedStringArray()
