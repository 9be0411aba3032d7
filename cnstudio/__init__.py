"""CN Studio: Coherent Novelty and Divergent Semantic Integration, offline."""

__version__ = "0.1.0"
