"""Libraries without the large ones that they import if they can, for features that we never use.

For the start of our own processes. A program that uses `api` keeps its libraries whole.
"""

import importlib
import sys


def import_sqlite_utils() -> None:
    _import_without("sqlite_utils", "pandas")


def import_nltk() -> None:
    """With these it takes two seconds, and without them a tenth of that."""
    _import_without("nltk", "scipy", "sklearn")


def _import_without(name: str, *unwanted: str) -> None:
    refused = [each for each in unwanted if each not in sys.modules]
    sys.modules.update(dict.fromkeys(refused))  # type: ignore[arg-type]  # None refuses an import
    importlib.import_module(name)
    for each in refused:
        del sys.modules[each]
