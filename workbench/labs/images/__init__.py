"""The lab for naming any images in noise."""
