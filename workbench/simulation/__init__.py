"""What a task and an observer are, and the thresholds, curves, staircases and sweeps of any of them."""
