"""The parts of the speed benchmark. Each is a function that takes a `Bench`."""
