"""`Experiment`."""
