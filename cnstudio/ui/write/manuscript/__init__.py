"""A whole text: its curve, its chapters and its report."""
