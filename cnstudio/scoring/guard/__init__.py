"""How much of a text makes sense, and how much of its surprise it has earned."""
