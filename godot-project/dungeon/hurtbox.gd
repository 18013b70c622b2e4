extends Area3D
## A part of an enemy where a blow counts.

@export var damage := 1
