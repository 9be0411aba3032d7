"""The page that a participant writes on."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QCoreApplication, QEvent, Qt, Signal
from PySide6.QtWidgets import QWidget

from cnstudio.study.keystrokes import Kind
from cnstudio.study.protocol.wording import filled
from cnstudio.study.running.run import Run
from cnstudio.study.running.tasks import Task
from cnstudio.study.running.writing import MAX_CHARACTERS, Writing
from cnstudio.ui.study.participant_window.keys import KeyWatch
from cnstudio.ui.study.participant_window.pages import button_text, clock_text
from cnstudio.ui.study.participant_window.text_box import TextBox
from cnstudio.ui.widgets.controls import column, label, one_shot, primary_button, row

_TICK_MILLISECONDS = 250


class Recorder:
    """Saves on a thread, so that a slow disk shifts neither key timings nor the deadline."""

    def __init__(self, run: Run, task: Task, writing: Writing) -> None:
        self._run, self._task, self._writing = run, task, writing
        self._saved = len(writing.events)
        self._thread = ThreadPoolExecutor(1, "autosave")
        self._saving: Future[None] | None = None
        self.is_failing = False

    def save_soon(self) -> None:
        if self._saving is None or self._saving.done():
            self.is_failing = bool(self._saving and self._saving.exception())
            now = self._writing.milliseconds()
            self._saving = self._thread.submit(self._save, len(self._writing.events), now)

    def stop(self) -> None:
        self._thread.shutdown()

    def save_now(self) -> None:
        self.stop()
        self._save(len(self._writing.events), self._writing.milliseconds())

    def _save(self, end: int, milliseconds: int) -> None:
        self._run.save_typing(self._task, self._writing.events[self._saved : end], milliseconds)
        self._saved = end


class TrialPage(QWidget):
    time_ran_out = Signal()

    def __init__(self, run: Run, task: Task, on_done: Callable[[], object]) -> None:
        super().__init__()
        self.task = task
        self.writing = writing = run.open_trial(task)
        self.recorder = Recorder(run, task, writing)
        self._words = words = run.protocol.wording
        self._keys = KeyWatch(self.note)
        self.box = TextBox(f"{words.text_box_name} {task.prompt}", scale=1.7 * run.type_size / 100)
        self.box.show_text(writing.text, writing.cursor)
        self.clock = label()
        self.notice = label(kind="muted", wrap=True)
        self._ticks = one_shot(self, 0, self._tick)
        self._ticks.setTimerType(Qt.TimerType.PreciseTimer)
        layout = column(self, spacing=16)
        layout.add(label(task.prompt, wrap=True), (self.box, 1))
        done = primary_button(button_text(words.done), on_done)
        done.setShortcut("Ctrl+Return")
        self.box.setAccessibleDescription(words.text_box_help)
        layout.addLayout(row(self.clock, (self.notice, 1), done, spacing=24))
        self.setFocusProxy(self.box)
        self.box.textChanged.connect(self._take_edit)
        self.box.key_went_down.connect(self._keys.went_down)
        self.box.key_came_up.connect(self._keys.came_up)
        self.box.composed.connect(self._keys.composed)
        self.box.paste_refused.connect(lambda: self.note(Kind.PASTE_REFUSED))
        self._show_clock()

    def start(self) -> None:
        """Call it as soon as the prompt has been drawn."""
        self.writing.start()
        _app().installNativeEventFilter(self._keys)
        if not self.isActiveWindow():
            self.note(Kind.LOST_FOCUS)
        self._tick()

    def stop(self) -> None:
        self.writing.stop()
        _app().removeNativeEventFilter(self._keys)
        self.box.setReadOnly(True)
        self._ticks.stop()

    def note(self, kind: Kind, text: str = "", seconds_ago: float = 0) -> None:
        if self.writing.is_running:
            self.writing.note(kind, text, seconds_ago)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowDeactivate:
            self.note(Kind.LOST_FOCUS)
        return super().event(event)

    def _take_edit(self) -> None:
        text = self.box.toPlainText().encode(errors="replace").decode()
        if not self.writing.edit(text, self.box.cursor_place):
            self.box.show_text(self.writing.text, self.writing.cursor)

    def _tick(self) -> None:
        left = self.writing.milliseconds_left()
        if left == 0:
            self.time_ran_out.emit()
            return
        self._ticks.start(min(left or _TICK_MILLISECONDS, _TICK_MILLISECONDS))
        self.recorder.save_soon()
        full = self._words.page_is_full if len(self.writing.text) >= MAX_CHARACTERS else ""
        self.notice.setText(self._words.saving_failed if self.recorder.is_failing else full)
        self._show_clock()

    def _show_clock(self) -> None:
        left = self.writing.milliseconds_left()
        if left is not None and self.task.shows_clock:
            self.clock.setText(filled(self._words.time_left, time=clock_text(left)))


def _app() -> QCoreApplication:
    app = QCoreApplication.instance()
    assert app
    return app
