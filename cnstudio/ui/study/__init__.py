"""The Study screen, for the lab."""
