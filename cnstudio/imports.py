"""Importing a library without the large ones that it would use if it found them."""

import importlib
import sys

# None of what we call uses these. With them, each of our processes takes a second longer to start.
_UNWANTED = {"sqlite_utils": ("pandas",), "nltk": ("scipy", "sklearn")}


def import_lightly(library: str) -> None:
    """For our own processes only, as the library goes on believing that they are absent."""
    hidden = [name for name in _UNWANTED[library] if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        importlib.import_module(library)
    finally:
        for name in hidden:
            del sys.modules[name]
