"""Naming any images in pixel noise."""
