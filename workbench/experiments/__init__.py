"""Experiments on people: what to show next, the record of a run, and what it comes to."""
