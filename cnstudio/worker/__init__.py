"""The process that runs jobs: its queue and its restart. It knows no feature."""
