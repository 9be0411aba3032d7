"""The full screen that a participant sees."""
