"""Meshes, and images of them."""
