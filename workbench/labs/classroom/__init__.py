"""The lecturer's side of a live class, and the results that it draws for her and her students."""
