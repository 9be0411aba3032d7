"""A study as tables and files."""
