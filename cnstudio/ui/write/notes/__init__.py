"""What the scores show in the text itself."""
