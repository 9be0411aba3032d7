"""Backups and cached measurements, on a thread that neither typing nor saving waits for."""

from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QObject, Signal

from cnstudio.errors import UserError
from cnstudio.ui.widgets.controls import one_shot
from cnstudio.write.drafts import measurements
from cnstudio.write.drafts.storage import Storage

_CHECK_WITHIN_MS = 10_000


class BackgroundWriter(QObject):
    backup_failed = Signal(str)
    measurements_kept = Signal()

    def __init__(self, parent: QObject, storage: Storage) -> None:
        super().__init__(parent)
        self._storage = storage
        self._has_failed = False
        self._disk = ThreadPoolExecutor(1, "backups")
        self._check = one_shot(self, _CHECK_WITHIN_MS, self._back_up_if_due)

    def note_change(self) -> None:
        self._check.start_if_idle()

    def keep_measurements(self, changes: measurements.Changes) -> None:
        written = self._disk.submit(measurements.apply, changes)
        written.add_done_callback(lambda _: self.measurements_kept.emit())

    def close(self) -> None:
        self._check.stop()
        self._disk.submit(self._back_up)
        self._disk.shutdown()

    def _back_up_if_due(self) -> None:
        self._disk.submit(lambda: self._back_up() if self._storage.backups.is_due() else None)

    def _back_up(self) -> None:
        try:
            self._storage.back_up()
        except UserError as error:
            if not self._has_failed:  # once is enough, until it has worked again
                self.backup_failed.emit(str(error))
            self._has_failed = True
        else:
            self._has_failed = False
