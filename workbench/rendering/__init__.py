"""Meshes for the stage."""
