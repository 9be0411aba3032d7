"""The Analysis screen: options on the left, and their report on the right."""
