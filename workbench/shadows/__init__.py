"""Vision as inference (Kersten 1999, sections 1 and 2): cast shadows and ambiguous edges."""
