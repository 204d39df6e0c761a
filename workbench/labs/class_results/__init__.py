"""`ClassResults`."""
