"""How each kind of note is drawn. They differ in line or shade as well as in colour."""

from PySide6.QtGui import QColor, QTextCharFormat

from cnstudio.ui.widgets.theme import current_theme, translucent
from cnstudio.write.notes.results import Kind

_Line = QTextCharFormat.UnderlineStyle
# The theme's colour, the line, and the opacity of the shade.
_STYLES = {
    Kind.STOCK_PHRASE: ("warm", _Line.SingleUnderline, 0.12),
    Kind.WORN_SENTENCE: ("warm", _Line.DotLine, 0),
    Kind.OVERWRITTEN: ("warm", _Line.DashUnderline, 0.12),
    Kind.ECHO: ("muted", _Line.DashUnderline, 0.1),
    Kind.FRESH: ("accent", _Line.NoUnderline, 0.16),
}


def note_colour(kind: Kind) -> str:
    return str(getattr(current_theme(), _STYLES[kind][0]))


def note_style(kind: Kind) -> QTextCharFormat:
    (_, line, opacity), colour = _STYLES[kind], note_colour(kind)
    style = QTextCharFormat()
    if line is not _Line.NoUnderline:
        style.setUnderlineStyle(line)
        style.setUnderlineColor(QColor(colour))
    if opacity:
        style.setBackground(translucent(colour, opacity))
    return style
