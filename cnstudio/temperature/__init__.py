"""Temperature experiments: sampling texts, keeping them, and finding the peak."""
