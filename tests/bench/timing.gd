extends RefCounted
## The fastest time seen for each frame of one scene, in microseconds.

var note := ""
var _fastest: Array[int] = []


func record(frame: int, microseconds: int) -> void:
	if frame == _fastest.size():
		_fastest.append(microseconds)
	_fastest[frame] = mini(_fastest[frame], microseconds)


func mean() -> float:
	return _fastest.reduce(func(sum, each): return sum + each, 0.0) / _fastest.size()


func median() -> float:
	var sorted := _fastest.duplicate()
	sorted.sort()
	return sorted[sorted.size() >> 1]


func worst() -> float:
	return _fastest.max()
