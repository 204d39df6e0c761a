"""`ShadowLab`."""
