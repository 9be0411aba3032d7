"""Fitting `predicted_rating` to a lab's own raters."""
