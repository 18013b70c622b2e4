extends "res://bench/scene.gd"
## 500 cubes asleep on a floor.

var _uses_heft: bool
var _cubes := []


func _init(uses_heft: bool) -> void:
	_uses_heft = uses_heft


func prepare() -> void:
	add_floor()
	var shape := Shapes.cube(0.1)
	for index in 500:
		var pose := at(index % 25 * 0.5, 0.05, floori(index / 25.0) * 0.5)
		_cubes.append(add_body(&"VelocityGrabbable" if _uses_heft else &"RigidBody3D", shape, pose))
		if _uses_heft:
			add(&"WhaliumComponent", {}, _cubes.back())
	await seconds(1.5)


func fault() -> String:
	return "" if _cubes.all(func(cube): return cube.sleeping) else "a cube is awake"
