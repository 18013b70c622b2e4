extends "res://support/suite.gd"
## Every test here must fail. `cargo xtask test harness` checks that each does, and why.

signal never


func test_breaks_an_assertion():
	check_at_most("metres", 2.0, 1.0)


func test_measures_nan():
	check_near("metres", NAN, 0.0, INF)


func test_asserts_nothing():
	note("metres", 1.0)


func test_logs_an_error():
	check("all is well", true)
	push_error("an error")


func test_logs_a_warning():
	check("all is well", true)
	push_warning("a warning")


func test_logs_too_often():
	expect_logged("a warning", 1)
	push_warning("a warning")
	push_warning("a warning")


func test_has_a_script_error():
	check("all is well", true)
	await frames()
	add(&"Node").no_such_method()


func test_waits_for_ever():
	time_limit = 1.0
	check("all is well", true)
	await never


func test_leaks_a_node():
	check("all is well", create(&"Node") != null)
