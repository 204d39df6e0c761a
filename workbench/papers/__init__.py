"""The published claims, computed again: a module for each paper."""
