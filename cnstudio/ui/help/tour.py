"""The tour of the Write screen, on the sample story. The app stays usable throughout."""

from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QWidget

from cnstudio.errors import UserError
from cnstudio.inference.prepared import State, model_state
from cnstudio.ui.models.preparation import Preparation
from cnstudio.ui.widgets.controls import Notice, button, column, label, primary_button, row
from cnstudio.ui.write.screen import WriteScreen

_ANSWERED = "tour answered"
_WELCOME = (
    "Welcome to CN Studio",
    "Start typing, or take a minute to see how it reads a sample story. The tour and the manual "
    "are also under Help.",
)
_NO_MODELS = (
    "The scores will appear once you have downloaded the models, in the panel on the right."
)


class _Stop(NamedTuple):
    heading: str
    text: str
    target: QWidget
    tab: QWidget | None = None  # of the score panel; None is its first
    shows_surprise: bool = False


def _stops(write: WriteScreen, rail: QWidget) -> list[_Stop]:
    return [
        _Stop(
            "An editor's notes",
            "As you type, notes point out clichés, tired sentences, showy words and repeats, and "
            "also the fresh phrases that are worth keeping. Each note is a question, not an "
            "order. Click one to go to it, or dismiss it for good.",
            write.sidebar,
        ),
        _Stop(
            "Two scores",
            "Fresh wording is high when plain words are unexpected and still fit. Range of ideas "
            "is high when a text brings distant things together. Each compares your text with "
            "other people's stories: 80th means higher than 80 in 100 of them.",
            write.sidebar,
        ),
        _Stop(
            "See it in the text",
            "The amber words are the ones that were hardest to predict. Hover over one to see "
            "what was expected there. Other words suggests replacements for the word at the "
            "cursor.",
            write.tools,
            shows_surprise=True,
        ),
        _Stop(
            "Ask why",
            "The Why tab shows the sentences that do most and least for the scores. The other tabs "
            "have a manuscript's chapters, earlier versions, and ideas for going on.",
            write.sidebar,
            write.why,
        ),
        _Stop(
            "Nothing to save",
            "Every draft is saved as you type, on this computer only, and is kept under Drafts. "
            "Focus hides the scores. The File menu opens a manuscript, and exports the text or a "
            "report.",
            write.header,
        ),
        _Stop(
            "For labs and researchers",
            "The other screens score whole files, run a writing study and analyse it. Help has a "
            "short guide for each kind of work, and F1 opens the manual for the screen in view.",
            rail,
        ),
    ]


class _Ring(QFrame):
    """Drawn around a widget. As its child, it moves and hides with it."""

    def __init__(self, target: QWidget) -> None:
        super().__init__(target)
        self.setObjectName("ring")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setGeometry(target.rect())
        target.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False


class Tour(QFrame):
    def __init__(self, write: WriteScreen, rail: QWidget, preparation: Preparation) -> None:
        super().__init__()
        self.setObjectName("tour")
        self.ring: _Ring | None = None
        self._write, self._preparation = write, preparation
        self._stops = _stops(write, rail)
        self._place: int | None = None  # None unless it is under way
        self._own_draft = 0
        self._had_surprise = False
        self.heading, self.count = label(kind="heading"), label(kind="muted")
        self.text = label(wrap=True)
        self.no_models = Notice()
        self._leave = button("", self.end)
        self._back = button("&Back", lambda: self._move(-1))
        self._next = primary_button("", lambda: self._move(1))
        layout = column(self, (24, 12, 20, 12), spacing=6)
        layout.addLayout(row(self.heading, None, self.count))
        layout.addWidget(self.text)
        layout.addWidget(self.no_models)
        layout.addLayout(row(self._leave, None, self._back, self._next))
        self.hide()
        self._write.open_draft.column.addWidget(self)
        self._write.focus_mode.toggled.connect(self._give_way)
        preparation.finished.connect(self.no_models.hide)

    def offer(self) -> None:
        """At each start, until it has been taken or declined. The keys stay in the text."""
        if self._write.open_draft.library.setting(_ANSWERED, 0):
            return
        self._say(*_WELCOME, "No tha&nks", "Take the &tour")

    def begin(self) -> None:
        self.end()
        self._own_draft = self._write.open_draft.draft.id
        self._had_surprise = self._write.layers.switches["surprise"].isChecked()
        self._write.focus_mode.setChecked(False)
        self._write.open_draft.open_sample()
        self._place = 0
        self._move(0)

    def end(self) -> None:
        if self._place is not None:
            self._arrange(None)
        self._place = None
        self.hide()
        self._write.editor.setFocus()
        with suppress(UserError):  # it is then offered again
            self._write.open_draft.library.remember(_ANSWERED, 1)

    def _give_way(self, to_focus_mode: bool) -> None:
        if to_focus_mode and not self.isHidden():
            self.end()

    def _move(self, by: int) -> None:
        if self._place is None:
            self.begin()
        elif self._place + by == len(self._stops):
            self.end()
            self._write.open_draft.switch_to(self._own_draft)
        else:
            self._place += by
            stop = self._stops[self._place]
            self._arrange(stop)
            onward = "&Start writing" if stop is self._stops[-1] else "&Next"
            self._say(stop.heading, stop.text, "End the &tour", onward)
            self._next.setFocus()

    def _arrange(self, stop: _Stop | None) -> None:
        """With no stop, the screen goes back to how it was."""
        if self.ring:
            self.ring.hide()
            self.ring.deleteLater()
        self.ring = _Ring(stop.target) if stop else None
        tabs = self._write.sidebar.panel.tabs
        tabs.setCurrentIndex(tabs.indexOf(stop.tab) if stop and stop.tab else 0)
        surprise = self._had_surprise or bool(stop and stop.shows_surprise)
        self._write.layers.switches["surprise"].setChecked(surprise)

    def _say(self, heading: str, text: str, leave: str, onward: str) -> None:
        self.heading.setText(heading)
        self.text.setText(text)
        is_under_way = self._place is not None
        self.count.setText(
            f"{(self._place or 0) + 1} of {len(self._stops)}" if is_under_way else ""
        )
        self.no_models.say(_NO_MODELS if is_under_way and not self._has_models() else "")
        self._leave.setText(leave)
        self._back.setVisible(bool(self._place))
        self._next.setText(onward)
        self._next.setAccessibleDescription(f"{heading}. {text}")
        self.show()

    def _has_models(self) -> bool:
        with suppress(UserError):  # the panel says what is wrong
            return all(model_state(spec) is State.READY for spec in self._preparation.specs)
        return False
