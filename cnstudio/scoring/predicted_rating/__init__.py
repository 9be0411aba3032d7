"""`predicted_rating`: a small ridge regression from our measurements to raters' scores."""
