"""`ComplexityLab`."""
