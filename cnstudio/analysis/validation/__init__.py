"""Scores against ratings or citations: the DSI paper, and CN's Experiments 1 and 2."""
