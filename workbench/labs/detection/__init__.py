"""The lab of one signal in noise."""
