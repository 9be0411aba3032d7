"""The editor, and what is drawn or offered in its text."""
