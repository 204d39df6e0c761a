"""Model observers for the wire task, a family to a file."""
