"""The open draft, the library and the versions of a draft."""
