"""Notes and explanations drawn in the text, for the part that is in view."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QObject, QPoint, Signal
from PySide6.QtGui import QAction, QColor, QHelpEvent, QKeySequence, QTextCharFormat
from PySide6.QtWidgets import QToolTip

from cnstudio.ui.widgets.controls import one_shot, tooltip
from cnstudio.ui.widgets.theme import current_theme, translucent
from cnstudio.ui.write.notes.live_notes import LiveNotes
from cnstudio.ui.write.notes.styles import note_style
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.ui.write.text.editor import Editor, Highlight
from cnstudio.worker.messages import Priority
from cnstudio.write import explanations
from cnstudio.write.jobs import MarkDraft
from cnstudio.write.notes.results import EditedSentence, Kind, Marks

_PAUSE_MS = 80
_DEEPEST_SHADE = 0.3  # of a sentence
_UNEARNED = (Kind.STOCK_PHRASE, Kind.OVERWRITTEN)  # however surprising their words


class Layers(QObject):
    drawn = Signal()

    def __init__(self, editor: Editor, live: LiveScores, notes: LiveNotes) -> None:
        super().__init__(editor)
        self.marks: Marks | None = None  # of the text as it is now
        self._earlier: tuple[Marks, str] | None = None  # the last, and the text that they fit
        self.switches: dict[str, QAction] = {}
        self._editor = editor
        self._live = live
        self._notes = notes
        self._slot = live.slot(Priority.BRIEF)
        self._slot.done.connect(self._receive)
        self._pause = one_shot(self, _PAUSE_MS, self.refresh)
        for number, (name, (title, meaning)) in enumerate(explanations.LAYERS.items(), 1):
            switch = self.switches[name] = QAction(title, self, checkable=True)
            if name == "notes":  # the menu also has the tab of that name
                switch.setText("Notes in the text")
                switch.setIconText(title)
            switch.setShortcut(QKeySequence(f"Alt+{number}"))
            switch.setToolTip(tooltip(meaning))
            switch.toggled.connect(self.refresh)
        live.edited.connect(self._forget)
        live.sentence_read.connect(self._receive_sentence)
        live.measured.connect(self._request)
        notes.changed.connect(self._draw)
        editor.view_changed.connect(self._pause.start)
        editor.viewport().installEventFilter(self)

    def refresh(self) -> None:
        self._draw()
        self._request()

    def explain(self, index: int) -> list[str]:
        """What the layers that are on say of one character."""
        marks, shown = self.marks, self._shown()
        noted = self._notes.between(index, index + 1) if "notes" in shown else []
        lines = [f"{explanations.KINDS[note.kind]}: {note.message}" for note in noted]
        if marks is None:
            return lines
        for word in marks.words if "surprise" in shown else ():
            if word.start <= index < word.end:
                lines += explanations.of_word(self._editor.text()[word.start : word.end], word)
        for sentence in marks.sentences if "dsi" in shown else ():
            if sentence.start <= index < sentence.end:
                lines.append(explanations.of_widening(marks.by_passage))
        if "sense" in shown and any(start <= index < end for start, end in marks.senseless):
            lines.append(explanations.SENSELESS_SENTENCE)
        return lines

    def explain_at_cursor(self) -> None:
        """What hovering shows, for those who use the keyboard."""
        index = self._editor.selection()[0]
        lines = self.explain(index) or self.explain(index - 1)
        place = self._editor.viewport().mapToGlobal(self._editor.cursorRect().bottomLeft())
        self._show_tip(place, lines or [explanations.NOTHING_MARKED])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.PaletteChange:
            self._draw()
        if not isinstance(event, QHelpEvent):
            return False
        cursor = self._editor.cursorForPosition(event.pos())
        edge = self._editor.cursorRect(cursor)
        # The nearest gap between characters may be on either side, or far off at a line's end.
        index = self._editor.typed.index(cursor.position()) - (event.pos().x() < edge.x())
        is_on_text = edge.adjusted(-edge.height(), 0, edge.height(), 0).contains(event.pos())
        self._show_tip(event.globalPos(), self.explain(index) if is_on_text else [])
        return True

    def _show_tip(self, place: QPoint, lines: list[str]) -> None:
        QToolTip.showText(place, tooltip(*lines) if lines else "", self._editor.viewport())

    def _shown(self) -> set[str]:
        on = {name for name, switch in self.switches.items() if switch.isChecked()}
        return on if self._live.is_on else set()

    def _forget(self) -> None:
        self.marks = None
        self._slot.disregard()

    def _request(self) -> None:
        if self._shown() - {"notes"} and self._live.draft:
            self._slot.submit(MarkDraft(self._live.request(), *self._editor.visible_span()))

    def _receive_sentence(self, edited: EditedSentence) -> None:
        if self._earlier and self._shown() - {"notes"}:
            (marks, was), now = self._earlier, self._editor.text()
            if was.startswith(now[: edited.start]) and was.endswith(now[edited.end :]):
                self._receive(marks.after(edited, len(now) - len(was)))

    def _receive(self, marks: Marks) -> None:
        self.marks, self._earlier = marks, (marks, self._editor.text())
        self._draw_marks()
        self.drawn.emit()

    def _draw(self) -> None:
        """What is out of date stays where it is, moving with its words, until the new comes."""
        self._draw_marks()
        shown = self._shown()
        if self._notes.is_current or "notes" not in shown:
            notes = self._notes.between(*self._editor.visible_span()) if "notes" in shown else []
            self._editor.highlight("notes", ((n.start, n.end, note_style(n.kind)) for n in notes))

    def _draw_marks(self) -> None:
        if self.marks or not self._shown() - {"notes"}:
            self._editor.highlight("layers", self._highlights(self.marks) if self.marks else [])

    def _highlights(self, marks: Marks) -> Iterator[Highlight]:
        theme, shown = current_theme(), self._shown()
        for start, end, strength in marks.sentences if "dsi" in shown else ():
            style = QTextCharFormat()
            style.setBackground(translucent(theme.accent, _DEEPEST_SHADE * max(strength, 0.1)))
            yield start, end, style
        shades = list(marks.shades()) if "surprise" in shown else []
        reach = (shades[0][0], shades[-1][1]) if shades else (0, 0)
        faults = [n for n in self._notes.all if n.kind in _UNEARNED and n.overlaps(*reach)]
        for start, end, opacity in shades:
            if not any(note.overlaps(start, end) for note in faults):
                style = QTextCharFormat()
                style.setBackground(translucent(theme.marker, opacity))
                yield start, end, style
        for start, end in marks.senseless if "sense" in shown else ():
            style = QTextCharFormat()
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setUnderlineColor(QColor(theme.warm))
            yield start, end, style
