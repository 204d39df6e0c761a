"""`SweepLab`."""
