"""One document model, drawn as HTML and Word. The window prints the HTML as PDF."""
