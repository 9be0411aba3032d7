"""Group by condition: Experiment 3 of the CN paper, and any design like it."""
