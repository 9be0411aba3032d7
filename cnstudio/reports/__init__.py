"""One document model, drawn as HTML, Word and PDF."""
