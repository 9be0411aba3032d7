"""The Score files screen."""
