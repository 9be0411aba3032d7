"""Figures and symbols in APA style.

Italics and subscripts are marked with control characters, which `cells.tidy` takes out of every
name and label, and so a user's text can never be read as a mark.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cnstudio.reports.document import Interval
from cnstudio.reports.wording import counted as counted

NONE = "—"
_ITALIC, _SUBSCRIPT, _END = "\x01", "\x02", "\x03"
_MARKED = re.compile(f"([{_ITALIC}{_SUBSCRIPT}]?)([^{_ITALIC}{_SUBSCRIPT}{_END}]+)")

SCORE_TITLES = {
    "guarded_cn": "Guarded CN",
    "cn": "Published CN",
    "dsi": "DSI",
    "predicted_rating": "Predicted rating",
    "surprise": "Surprise S",
    "surprise_rank": "Surprise rank",
    "sense": "Sense",
    "coherence": "Coherence Δ",
    "retention": "Retention P",
    "alignment": "Alignment A",
    "generativity": "Generativity R",
    "perplexity": "Perplexity",
    "words": "Word count",
}


class Run(NamedTuple):
    text: str
    is_italic: bool
    is_subscript: bool


def italic(text: str) -> str:
    return f"{_ITALIC}{text}{_END}"


def runs(text: str) -> Iterator[Run]:
    for mark, part in _MARKED.findall(text):
        yield Run(part, mark == _ITALIC, mark == _SUBSCRIPT)


def plain(text: str) -> str:
    return "".join(run.text for run in runs(text))


B, D, DF, F, M, N, P, R, SD, T, Z = map(
    italic, ["b", "d", "df", "F", "M", "n", "p", "r", "SD", "t", "z"]
)
R2 = f"{italic('R')}²"
ETA = f"η{_SUBSCRIPT}p{_END}²"
CI = "95% CI"


def subscripted(symbol: str, subscript: str) -> str:
    return f"{symbol}{_SUBSCRIPT}{subscript}{_END}"


def number(value: float, decimals: int = 2) -> str:
    return NONE if math.isnan(value) else f"{value:z,.{decimals}f}".replace("-", "−")


def bounded(value: float, decimals: int = 2) -> str:
    """Without the leading zero, for what cannot exceed 1."""
    return re.sub(r"^(−?)0\.", r"\1.", number(value, decimals))


def p_value(p: float) -> str:
    if p < 0.001 or p > 0.999:
        return "< .001" if p < 0.001 else "> .999"
    # A significant one never reads .050.
    return bounded(p, next((n for n in range(3, 9) if (round(p, n) < 0.05) == (p < 0.05)), 9))


def p_is(p: float) -> str:
    shown = p_value(p)
    return f"{P} {shown}" if shown[0] in "<>" else f"{P} = {shown}"


def estimate(
    interval: Interval, decimals: int = 2, written: Callable[[float, int], str] = number
) -> list[str]:
    """Two cells: the value, and its interval."""
    value, low, high = (written(each, decimals) for each in interval)
    return [value, NONE if NONE in (low, high) else f"[{low},\u00a0{high}]"]


def share(interval: Interval, decimals: int = 2) -> list[str]:
    return estimate(interval, decimals, bounded)


def percent(part: float, whole: float = 1, *, decimals: int = 0) -> str:
    return f"{part / whole:.{decimals}%}" if whole and not math.isnan(part) else NONE


def decimals_for(spread: float) -> int:
    """Enough to show the spread to two figures: CN's is often 0.003."""
    return max(2, min(1 - math.floor(math.log10(spread)), 10)) if spread > 0 else 2


def listed(items: Sequence[object], most: int = 1000) -> str:
    more = [f"{len(items) - most:,} more"] if len(items) > most else []
    words = [*map(str, items[:most]), *more]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def data_rows(numbers: Sequence[int]) -> str:
    return f"data row{'' if len(numbers) == 1 else 's'} {listed(numbers, 20)}"
