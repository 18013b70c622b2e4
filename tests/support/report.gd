extends RefCounted
## Writes the lines that the judge in gdext-test-utils reads.


static func send(kind: String, text := "") -> void:
	print("@test %s %s" % [kind, text.replace("\n", " ")])
