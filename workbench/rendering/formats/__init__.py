"""The shape in a mesh file, a module to each format.

Each ``read`` gives points (n, 3) and triangles (k, 3), or raises a ValueError whose message follows the file's name.
Lines, loose points, normals and materials make no surface, and are passed over.
"""
