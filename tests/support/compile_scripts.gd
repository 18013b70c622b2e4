extends SceneTree
## Loads every script of the project, so that Godot logs what is wrong with each.


func _initialize() -> void:
	print("%d scripts compiled" % _compile_under("res://"))
	quit()


func _compile_under(folder: String) -> int:
	var count := 0
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd" and load(folder.path_join(file)) != null:
			count += 1
	for subfolder: String in DirAccess.get_directories_at(folder):
		count += _compile_under(folder.path_join(subfolder))
	return count
