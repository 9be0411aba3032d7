"""From scored texts to a results section. Only the worker imports the statistics libraries."""
