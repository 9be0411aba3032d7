"""The same jobs as the app, without a window."""
