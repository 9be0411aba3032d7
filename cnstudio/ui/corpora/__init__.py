"""The Corpora screen."""
