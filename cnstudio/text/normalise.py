"""The one normalisation that comes before every model and every calibration."""

import unicodedata
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate

import numpy as np
import regex
from numpy.typing import NDArray

from cnstudio.text.memo import Memo

# Scores depend on these rules and on those that cut passages and sentences: raise the version
# with any change to them, and measure the starter corpora again.
TEXT_VERSION = 1

PARAGRAPH_BREAK = "\n\n"
SCENE_BREAK = "* * *"

_INVISIBLE = regex.compile(
    r"(?V1)[[\p{Cc}\p{Cf}\p{Cs}\p{Default_Ignorable_Code_Point}\ufffc]--\p{White_Space}]+"
)
_NON_ASCII_CLUSTER = regex.compile(r"(?=[\x21-\x7f]?[^\x00-\x7f])\X")
# What a word processor substitutes as one types, or a PDF on copying, maps to one spelling.
_SPELLINGS = {
    **dict.fromkeys("‘’‚‛′ʼ´‹›", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑", "-"),
    "…": "...",
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
_RESPELT = regex.compile(f"[{''.join(_SPELLINGS)}]")
_LONG_DASH = regex.compile(r"-{2,}|[―⸺⸻]")
_IRREGULAR_SPACE = regex.compile(r"\s{2,}|[^\S ]|\A | \Z")
# Editors wrap "well-known" and "so—then" at the dash, where there was no space.
_WRAP_AT_DASH = regex.compile(r"(?<=\w-|\S—)\s+(?=\S)|(?<=\S)\s+(?=—\S)")
_LINE_END = regex.compile(r"\r\n|[\n\r\v\f\x85\u2028]")
_SCENE_MARKS = regex.compile(r"(?m)^[-–—*#~_=+•·⁂ ]+$")
_HEADING_MARKS = regex.compile(r"(?m)^(?:#{1,6} )+")


class Normalised:
    def __init__(self, text: str, origins: Callable[[], NDArray[np.int32]]) -> None:
        self.text = text
        self._origins = origins

    @cached_property
    def origins(self) -> NDArray[np.int32]:
        """For each character of `text`, the start and end of the typed code points behind it."""
        return self._origins()

    def typed_span(self, start: int, end: int) -> tuple[int, int]:
        """Where the non-empty `text[start:end]` stands in the typed text."""
        return int(self.origins[start, 0]), int(self.origins[end - 1, 1])


def normalise(typed: str) -> Normalised:
    """NFC, straight quotes, nothing invisible, single spaces, and wrapped lines joined.

    A blank line or U+2029, which is how the editor ends a paragraph, becomes `PARAGRAPH_BREAK`.
    However a format marks a scene break or a heading, they come out the same.
    """
    paragraphs = typed.split("\u2029")
    kept, shifts, start = [], [], 0
    for paragraph, result in zip(paragraphs, _normalised.each(paragraphs), strict=True):
        if result.text:
            kept += [result, _BREAK]
            shifts += [start, start + len(paragraph)]
        start += len(paragraph) + 1
    if not kept:
        return _normalise("")
    del kept[-1], shifts[-1]

    def origins() -> NDArray[np.int32]:  # scores need not wait for these
        joined = np.concatenate([each.origins for each in kept])
        joined += np.repeat(shifts, [each.origins.size for each in kept]).reshape(-1, 2)
        return joined

    return Normalised("".join([each.text for each in kept]), origins)


def paragraphs_of(text: str) -> tuple[list[int], list[str]]:
    """Where each paragraph of a normalised text starts, and what it says."""
    paragraphs = text.split(PARAGRAPH_BREAK)
    steps = [len(paragraph) + len(PARAGRAPH_BREAK) for paragraph in paragraphs[:-1]]
    return [0, *accumulate(steps)], paragraphs


def _normalise(typed: str) -> Normalised:
    starts = np.arange(len(typed), dtype=np.int32)
    result = Normalised(typed, lambda: np.column_stack([starts, starts + 1]))
    result = _rewrite(result, _INVISIBLE, lambda _: "")
    if not unicodedata.is_normalized("NFC", result.text):
        result = _rewrite(
            result, _NON_ASCII_CLUSTER, lambda match: unicodedata.normalize("NFC", match[0])
        )
    result = _rewrite(result, _RESPELT, lambda match: _SPELLINGS[match[0]])
    result = _rewrite(result, _LONG_DASH, lambda _: "—")
    result = _rewrite(result, _IRREGULAR_SPACE, _regular_space)
    result = _rewrite(result, _SCENE_MARKS, lambda _: SCENE_BREAK)
    return _rewrite(result, _HEADING_MARKS, lambda _: "")


_normalised = Memo(_normalise)
_BREAK = Normalised(PARAGRAPH_BREAK, lambda: np.array([(0, 1)] * len(PARAGRAPH_BREAK), np.int32))


def _regular_space(match: regex.Match[str]) -> str:
    if match.start() == 0 or match.end() == len(match.string):
        return ""
    line_ends = len(_LINE_END.findall(match[0]))
    if "\u2029" in match[0] or line_ends > 1:
        return PARAGRAPH_BREAK
    return "" if line_ends and _WRAP_AT_DASH.match(match.string, match.start()) else " "


def _rewrite(
    source: Normalised,
    pattern: regex.Pattern[str],
    replace: Callable[[regex.Match[str]], str],
) -> Normalised:
    pieces: list[str] = []
    origins: list[NDArray[np.int32]] = []
    copied = 0
    for match in pattern.finditer(source.text):
        replacement = replace(match)
        if replacement == match[0]:
            continue
        pieces += [source.text[copied : match.start()], replacement]
        origins += [
            source.origins[copied : match.start()],
            np.full((len(replacement), 2), source.typed_span(*match.span()), np.int32),
        ]
        copied = match.end()
    if not pieces:
        return source
    joined = np.concatenate([*origins, source.origins[copied:]])
    return Normalised("".join([*pieces, source.text[copied:]]), lambda: joined)
