"""The observers of images."""
