"""Experiments on people: what to show next, the record of a run, and a class's result. It names no task."""
