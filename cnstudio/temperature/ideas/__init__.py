"""Ideas for the next sentence of a draft."""
