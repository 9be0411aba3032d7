"""The model catalogue, fetching and preparing models, and running them."""
