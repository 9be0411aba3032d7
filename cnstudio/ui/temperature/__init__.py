"""The Temperature screen."""
