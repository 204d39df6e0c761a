"""Plain NumPy versions of each job, as a careful user would write them. Speed is stated as a ratio to these."""
