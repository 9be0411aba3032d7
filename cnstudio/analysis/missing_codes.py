"""Numbers such as -99, which labs type for a missing value and which would pass for data."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from cnstudio.errors import UserError

_USUAL_CODE = re.compile(r"-?(?:9+[789]|([678])\1+)|-[1789]")
_FEWEST_OTHERS = 3
_RANGES_AWAY = 2


@dataclass(frozen=True)
class Codes:
    """What the user has said of them. Each is a number, or COLUMN=NUMBER."""

    missing: tuple[str, ...] = ()
    real: tuple[str, ...] = ()


def parse_code(said: str) -> tuple[str, float]:
    """Its column, which is empty if it names none, and its number."""
    column, _, number = said.rpartition("=")
    try:
        return column, float(number.replace("−", "-"))
    except ValueError:
        raise UserError(f"'{said}' is no code. Write a number, or one such as age=-99.") from None


def likely_codes(values: Sequence[float]) -> list[float]:
    """The usual codes that lie far outside the other values, or are their only negatives."""
    codes = {each for each in set(values) if _USUAL_CODE.fullmatch(f"{each:.12g}")}
    others = [each for each in values if each not in codes and not math.isnan(each)]
    if not codes or len(others) < _FEWEST_OTHERS:
        return []
    low, high = min(others), max(others)

    def is_outside(code: float) -> bool:
        is_far = max(low - code, code - high) > max(_RANGES_AWAY * (high - low), abs(code) / 4)
        return (is_far and code != -1) or (code < 0 <= low and (code < -1 or low > 0))

    return sorted(filter(is_outside, codes))
