"""Blind rating by judges."""
