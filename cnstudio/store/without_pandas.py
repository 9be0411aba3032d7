"""sqlite-utils imports pandas if it can, only to know its type for dates, which we never store."""

import importlib
import sys


def import_sqlite_utils() -> None:
    """For the start of our own processes, which pandas would delay by a third."""
    if "pandas" not in sys.modules:
        sys.modules["pandas"] = None  # type: ignore[assignment]  # Python's way to refuse an import
        importlib.import_module("sqlite_utils")
        del sys.modules["pandas"]
