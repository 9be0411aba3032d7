"""Enrolling participants, and taking each through a run."""
