"""One draft's text in Qt, with its emphasis and all that can be undone in it."""

import re

from PySide6.QtGui import (
    QColor,
    QFont,
    QSyntaxHighlighter,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from cnstudio.files.documents.lengths import long_paragraphs
from cnstudio.files.documents.marks import unmarked
from cnstudio.files.documents.styled import BOLD, ITALIC, Styled, emphasis_of
from cnstudio.ui.write.text.typed import Typed

_TAB_PIXELS = 40
_MEDIUM = QFont.Weight.Medium.value
_RUN, _MOST_SPACES = 3000, 10_000
_LONG_RUN = re.compile(rf"(?<![^ \u2028\u2029])[^ \u2028\u2029]{{{_RUN}}}")
_PARAGRAPH_END = re.compile(r"[\n\r\u2029]")
_SPACE = r"[^\S\n\r\u2028\u2029]"
# Qt never finishes a line with over 65,535 spaces in a row. Scoring reads any number as one.
_MANY_SPACES = re.compile(rf"(?<!{_SPACE})({_SPACE}{{{_MOST_SPACES}}}){_SPACE}+")


def has_long_run(text: str) -> bool:
    """Of characters with no space. Qt takes quadratic time to wrap one as if it were a word."""
    return bool(_LONG_RUN.search(long_paragraphs(text, _RUN)))


def style_of(emphasis: int, changed: int = ITALIC | BOLD) -> QTextCharFormat:
    style = QTextCharFormat()
    if changed & ITALIC:
        style.setFontItalic(bool(emphasis & ITALIC))
    if changed & BOLD:
        style.setFontWeight(QFont.Weight.Bold if emphasis & BOLD else QFont.Weight.Normal)
    return style


def emphasis_in(style: QTextCharFormat) -> int:
    return emphasis_of(style.fontItalic(), style.fontWeight() > _MEDIUM)


def emphasis_between(document: QTextDocument, start: int, end: int) -> bytearray:
    """For each of Qt's units. A paragraph's end has none."""
    found = bytearray(end - start)
    block = document.findBlock(start)
    while block.isValid() and (position := block.position()) < end:
        for stretch in block.textFormats():
            if kind := emphasis_in(stretch.format):
                first = position + stretch.start - start
                place = slice(max(first, 0), max(first + stretch.length, 0))
                found[place] = bytes([kind]) * len(found[place])
        block = block.next()
    return found


def insert_styled(cursor: QTextCursor, text: Styled) -> None:
    styles = [style_of(kind) for kind in range((ITALIC | BOLD) + 1)]
    if long_paragraphs(text.text, _MOST_SPACES):
        text = text.sub(_MANY_SPACES, lambda spaces: spaces[1])
    cursor.beginEditBlock()
    cursor.removeSelectedText()
    for piece, kind in text.pieces():
        cursor.insertText(piece, styles[kind])
    cursor.endEditBlock()


class _Headings(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if level := unmarked(text)[0]:
            style = QTextCharFormat()
            style.setFontWeight(QFont.Weight.Bold)
            style.setProperty(QTextFormat.Property.FontSizeAdjustment, 1 if level < 3 else 0)
            self.setFormat(level, self.currentBlock().length(), style)
            self.setFormat(0, level, QColor(128, 128, 128, 140))


class DraftDocument(QTextDocument):
    def __init__(self, text: Styled, paragraph: QTextBlockFormat) -> None:
        super().__init__()
        self.has_long_run = has_long_run(text.text)
        option = self.defaultTextOption()
        option.setTabStopDistance(_TAB_PIXELS)
        self.setDefaultTextOption(option)
        self.setUndoRedoEnabled(False)
        self.setLayoutEnabled(False)
        # Made later, it would leave every heading marked as changed until the first key.
        self.documentLayout()
        cursor = QTextCursor(self)
        cursor.setBlockFormat(paragraph)
        insert_styled(cursor, text)
        _Headings(self).rehighlight()  # now, since later it would count as an edit
        self.setLayoutEnabled(True)
        self.setUndoRedoEnabled(True)
        self._typed: Typed | None = None
        count = self.characterCount()
        # With a unit for each code point, the emphasis is as it was given.
        is_as_given = count == len(text.text) + 1
        self._emphasis = bytearray((text.emphasis if is_as_given else b"").ljust(count, b"\0"))
        if text.emphasis and is_as_given:
            for end in _PARAGRAPH_END.finditer(text.text):
                self._emphasis[end.start()] = 0
        # How many units at each end `_emphasis` is still right about.
        self._kept_start = self._kept_end = count if is_as_given or not text.emphasis else 0
        self.contentsChange.connect(self._note_change)

    @property
    def typed(self) -> Typed:
        if self._typed is None:
            self._typed = Typed(self)
        return self._typed

    def styled(self) -> Styled:
        """Asks Qt only about what has changed, as every save of a long book comes here."""
        count, known = self.characterCount(), self._emphasis
        start = min(self._kept_start, count, len(known))
        end = min(self._kept_end, count - start, len(known) - start)
        known[start : len(known) - end] = emphasis_between(self, start, count - end)
        self._kept_start = self._kept_end = count
        return Styled(self.typed.text, self.typed.by_code_point(known))

    def _note_change(self, position: int, removed: int, added: int) -> None:
        self._typed = None
        self._kept_start = min(self._kept_start, position)
        self._kept_end = min(self._kept_end, max(self.characterCount() - position - added, 0))
