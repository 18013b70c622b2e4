extends "res://support/builders.gd"
## The base of every suite: a world with an XR rig, and ways to pass time in it.
## docs/writing-tests.md describes it.

## Once a physics tick, where a game would move its player.
signal ticked(delta: float)
## After each drawn frame, before the test goes on.
signal frame_drawn
## What the verbs below wait for. It falls silent when a test is stopped.
signal may_resume

const Hand := preload("res://support/hand.gd")
const Headset := preload("res://support/headset.gd")
const Peak := preload("res://support/peak.gd")

var origin: XROrigin3D
var camera: XRCamera3D
var left: Hand
var right: Hand
var rng := RandomNumberGenerator.new()
## Seconds from one drawn frame to the next.
var frame_time: float
## Seconds of drawn frames since the test began.
var elapsed := 0.0
## The simulated seconds after which the test counts as hung. A long test raises it.
var time_limit := 600.0
var is_finished := false

var _headset: Headset
var _peaks: Array[Peak] = []


func _notification(what: int) -> void:
	# A notification, so that a suite may have a _physics_process of its own.
	if what == NOTIFICATION_PHYSICS_PROCESS:
		ticked.emit(get_physics_process_delta_time())


func start(method: StringName, headset: Headset, random_seed: int) -> void:
	_headset = headset
	_headset.frame_began.connect(_on_frame_began)
	frame_time = 1.0 / headset.frame_rate
	rng.seed = random_seed
	seed(random_seed)
	set_irregular(not OS.get_environment("HEFT_TEST_IRREGULAR").is_empty())
	set_physics_process(true)
	origin = add(&"XROrigin3D", {name = "Origin"})
	camera = add(&"XRCamera3D", {name = "Camera", position = Vector3(0, 1.7, 0)}, origin)
	left = _add_hand(&"left_hand")
	right = _add_hand(&"right_hand")
	# Well away from the origin, where most tests build.
	left.place(at(-4, 4, 4))
	right.place(at(4, 4, 4))
	await call(method)
	is_finished = true


func stop() -> void:
	_headset.frame_began.disconnect(_on_frame_began)
	queue_free()


## A test that needs each pose in its own frame turns this off.
func set_irregular(is_on: bool) -> void:
	_headset.timing = Headset.IrregularTiming.new() if is_on else null
	if is_on:
		_headset.timing.rng.seed = rng.seed


func is_jolt() -> bool:
	return ProjectSettings.get_setting("physics/3d/physics_engine") == "Jolt Physics"


func is_threaded() -> bool:
	return ProjectSettings.get_setting("physics/3d/run_on_separate_thread")


func has_equal_rates() -> bool:
	return Engine.physics_ticks_per_second == _headset.frame_rate


func frames(count := 1) -> void:
	for _frame in count:
		await may_resume


## Waits for whole frames until at least this many physics ticks have passed.
func ticks(count := 1) -> void:
	var last := Engine.get_physics_frames() + count
	while Engine.get_physics_frames() < last:
		await frames()


func seconds(duration: float) -> void:
	await frames(_frames_in(duration))


## Waits until the condition holds, or the time is up. Returns whether it held.
func until(condition: Callable, limit := 5.0) -> bool:
	var deadline := elapsed + limit
	while not condition.call():
		if elapsed >= deadline:
			return false
		await frames()
	return true


## Before each frame, calls `pose_at` with that frame's time, which ends at `duration`.
func animate(duration: float, pose_at: Callable) -> void:
	var count := _frames_in(duration)
	var missed := 0
	for frame in range(1, count + 1):
		pose_at.call(minf(frame * frame_time, duration))
		if missed > 0 and frame < count:
			missed -= 1
			_headset.miss_frame()
		else:
			missed = 0 if _headset.timing == null else _headset.timing.next_hitch()
			await frames()


## Takes a hand to a pose, starting and ending at rest.
func reach(hand: Hand, target: Transform3D, duration := 0.5) -> void:
	var start_pose := hand.pose
	var follow := func(time):
		hand.pose = start_pose.interpolate_with(target, 0.5 - 0.5 * cos(PI * time / duration))
	await animate(duration, follow)


## Takes a hand along a straight line at a constant speed.
func slide(hand: Hand, target: Vector3, speed: float) -> void:
	var from := hand.position
	var follow := func(time): hand.position = from.move_toward(target, speed * time)
	await animate(from.distance_to(target) / speed, follow)


## Watches a measure from now until `stop_peaks`.
func peak(measure: Callable) -> Peak:
	var watched := Peak.new(measure)
	_peaks.append(watched)
	frame_drawn.connect(watched.sample)
	return watched


func stop_peaks() -> void:
	for watched in _peaks:
		frame_drawn.disconnect(watched.sample)
	_peaks.clear()


func random_direction() -> Vector3:
	return Vector3(rng.randfn(), rng.randfn(), rng.randfn()).normalized()


func random_orientation() -> Basis:
	return Basis(Quaternion(rng.randfn(), rng.randfn(), rng.randfn(), rng.randfn()).normalized())


func _add_hand(tracker_name: StringName) -> Hand:
	return _headset.add_hand(tracker_name, origin)


func _frames_in(duration: float) -> int:
	return ceili(duration / frame_time - 1e-6)


func _on_frame_began() -> void:
	elapsed += frame_time
	frame_drawn.emit()
	may_resume.emit()
