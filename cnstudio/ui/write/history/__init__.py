"""Earlier versions of a draft, and their comparison."""
