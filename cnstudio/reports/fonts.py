"""Users' words in a figure's picture. matplotlib's own font has no Chinese and few emoji."""

import unicodedata
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

_USUAL = "DejaVu Sans"
_ONLY_BOXES = "Last Resort"  # which claims to have every character


def make_legible(figure: Figure) -> None:
    """With this computer's other fonts. An emoji that it has only in colour is given by name."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        labels = [label.get_text() for label in axis.get_ticklabels()]
        if (named := [*map(_with_names, labels)]) != labels:  # or drawing would put them back
            axis.set_ticklabels(named)
    for text in figure.findobj(Text):
        text.set_text(_with_names(text.get_text()))
        text.set_fontfamily(
            [*dict.fromkeys([_USUAL, *filter(None, map(_family, text.get_text()))])]
        )


def _with_names(text: str) -> str:
    return "".join(
        f"[{unicodedata.name(each).lower()}]"
        if unicodedata.category(each) in ("So", "Sk") and not _family(each)
        else each
        for each in text
    )


@cache
def _family(character: str) -> str | None:
    """That of a font which has it."""
    if character.isascii():
        return _USUAL
    names = {font.name for font in font_manager.fontManager.ttflist}
    for name in sorted(names, key=lambda name: (name != _USUAL, "Sans" not in name, name)):
        with suppress(OSError, RuntimeError):  # its file cannot be read
            path = font_manager.findfont(font_manager.FontProperties(family=[name]))
            if (
                font_manager.get_font(path).get_char_index(ord(character))
                and _ONLY_BOXES not in name
            ):
                return name
    return None
