"""`ObserverLab`."""
