"""Keeping a spreadsheet from running a CSV cell as a formula."""

import re

_FORMULA_START = re.compile(r"\s*[=+\-@]")
_HARMLESS = re.compile(r"\s*[+-]?[\d.,]*(?:[eE][+-]?\d+)?%?\s*")  # a number, or a lone sign


def _is_formula(cell: str) -> bool:
    return bool(_FORMULA_START.match(cell)) and not _HARMLESS.fullmatch(cell)


def escape_formula(cell: str) -> str:
    return f"'{cell}" if _is_formula(cell) else cell


def unescape_formula(cell: str) -> str:
    """So that scoring an exported table again gives the same scores."""
    return cell[1:] if cell.startswith("'") and _is_formula(cell[1:]) else cell
