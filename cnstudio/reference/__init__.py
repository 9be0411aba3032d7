"""Reference corpora: their file, index, anchors and norms."""
