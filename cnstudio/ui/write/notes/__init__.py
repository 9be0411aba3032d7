"""The notes, and what the scores show in the text itself."""
