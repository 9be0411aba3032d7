"""`predicted_rating`: ridge regressions from our measurements to raters' scores.

There are two kinds. A `LabModel` is what users fit to their own raters. A `StoryModel` has three
terms: the included model is one, and so is any that was saved in format 1.
"""
