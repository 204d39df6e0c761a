"""Small labs that a student's function drives, for the exercises that no main lab takes."""
