extends AudioStreamWAV
## A sound made of decaying sine waves and filtered noise. The demo has no recordings.

const RATE := 22050

## In hertz. Each is quieter, and dies sooner, than the one before.
@export var partials := PackedFloat32Array()
@export_range(0.01, 2.0, 0.01, "suffix:s") var duration := 0.3
@export_range(0.0, 0.5, 0.001, "suffix:s") var attack := 0.001
@export_range(0.0, 4.0) var noise := 0.0
## From a rumble near 0 to a hiss at 1.
@export_range(0.0, 1.0) var brightness := 0.5


## Fills in the samples, once for all the players that share this stream.
func render() -> void:
	if not data.is_empty():
		return
	var count := int(duration * RATE)
	var bytes := PackedByteArray()
	bytes.resize(2 * count)
	var hiss := 0.0
	for index in count:
		var time := float(index) / RATE
		var fade := exp(-6.0 * time / duration)
		hiss = lerpf(hiss, randf_range(-1.0, 1.0), brightness)
		var sample := hiss * noise * fade
		for order in partials.size():
			sample += sin(TAU * partials[order] * time) * pow(fade, 1.0 + 0.4 * order) / (order + 2)
		sample *= minf(time / maxf(attack, 1e-4), 1.0)
		bytes.encode_s16(2 * index, int(tanh(sample) * 32767.0))
	format = FORMAT_16_BITS
	mix_rate = RATE
	data = bytes
