"""Normalising text and cutting it into words, sentences and passages."""
