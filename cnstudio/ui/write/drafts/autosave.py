"""Saving as the writer types, without making a key wait for the disk."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, Qt, Signal

from cnstudio.ui.widgets.controls import one_shot
from cnstudio.write.drafts.library import Draft, Library

_SAVE_WITHIN_MS = 300
# A save that is due this soon follows the key at once, as a book's would delay the next key.
_SOON_MS, _AFTER_A_KEY_MS = 200, 15
_RETRY_MS = 3000


class Autosave(QObject):
    changed = Signal()
    _attempted = Signal(int, object)

    def __init__(self, parent: QObject, library: Library, snapshot: Callable[[], Draft]) -> None:
        super().__init__(parent)
        self.problem = ""
        self._library = library
        self._snapshot = snapshot
        self._revision = self._saved_revision = 0
        self._disk = ThreadPoolExecutor(1, "autosave")
        self._timer = one_shot(self, _SAVE_WITHIN_MS, self._save_in_background)
        self._attempted.connect(self._record, Qt.ConnectionType.QueuedConnection)

    @property
    def saved(self) -> bool:
        return self._saved_revision == self._revision

    def start_afresh(self) -> None:
        """Another draft has been opened, and nothing in it is unsaved."""
        self._timer.stop()
        self._record(self._revision, None)

    def note_edit(self) -> None:
        self._revision += 1
        # Not restarted by each key, or steady typing would never be saved.
        if not self._timer.isActive():
            self._timer.start(_SAVE_WITHIN_MS)
        elif _AFTER_A_KEY_MS < self._timer.remainingTime() < _SOON_MS:
            self._timer.start(_AFTER_A_KEY_MS)
        self.changed.emit()

    def flush(self) -> bool:
        """Save now, and say whether all the text is safe."""
        self._record(self._revision, self._start_saving().exception())
        return self.saved

    def close(self) -> None:
        self._timer.stop()
        self._disk.shutdown()

    def _start_saving(self) -> Future[None]:
        self._timer.stop()
        return self._disk.submit(self._library.save, self._snapshot())

    def _save_in_background(self) -> None:
        revision = self._revision
        self._start_saving().add_done_callback(
            lambda attempt: self._attempted.emit(revision, attempt.exception())
        )

    def _record(self, revision: int, error: BaseException | None) -> None:
        if error is None:
            self._saved_revision = max(revision, self._saved_revision)
        failing = error is not None and not self.saved
        self.problem = str(error) if failing else ""
        if failing and not self._timer.isActive():
            self._timer.start(_RETRY_MS)
        self.changed.emit()
