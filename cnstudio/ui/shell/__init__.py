"""The main window, and how the app starts."""
