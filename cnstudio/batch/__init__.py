"""Scoring many texts: for the window, the command line and Python alike."""
