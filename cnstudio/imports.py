"""Importing a library without the large ones that it would use if it found them."""

import importlib
import sys
from types import ModuleType

# onnx cannot do without ml_dtypes, but only lists its types.
_NO_TYPES = ModuleType("ml_dtypes")
vars(_NO_TYPES).update(__getattr__=lambda name: "V1")
# None of what we call uses these. With them, each of our processes takes a second longer to start.
_UNWANTED: dict[str, dict[str, ModuleType | None]] = {
    "sqlite_utils": {"pandas": None},
    "nltk": {"scipy": None, "sklearn": None},
    "onnx": {"ml_dtypes": _NO_TYPES},
}


def import_lightly(library: str) -> None:
    """For our own processes only, as the library goes on believing that they are absent."""
    hidden = {name: value for name, value in _UNWANTED[library].items() if name not in sys.modules}
    sys.modules.update(hidden)  # type: ignore[arg-type]
    try:
        importlib.import_module(library)
    finally:
        for name in hidden:
            del sys.modules[name]
