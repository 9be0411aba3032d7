"""The Study screen: locked, or with one study open."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QStackedLayout

from cnstudio.study.storage.opening import close_study, delete_study
from cnstudio.study.storage.study import SUFFIX, Study
from cnstudio.ui.study.open_study import OpenStudy
from cnstudio.ui.study.unlock_page import UnlockPage
from cnstudio.ui.widgets.controls import message_box, telling_failure
from cnstudio.ui.widgets.dialogs import confirm
from cnstudio.ui.widgets.jobs import Jobs


class StudyScreen(QFrame):
    study_changed = Signal(object)  # the study, or None once it is locked

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.setObjectName("page")
        self.unlock_page = UnlockPage()
        self.opened: OpenStudy | None = None
        self._jobs = jobs
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.unlock_page)
        self.setFocusProxy(self.unlock_page)
        self.unlock_page.unlocked.connect(self._open)

    def open_files(self, paths: Sequence[Path]) -> None:
        if self.opened and paths[0].suffix.lower() != SUFFIX:
            self.opened.open_files(paths)
        elif self.lock():
            self.unlock_page.open_file(paths[0])

    def lock(self) -> bool:
        """False if the study stays open."""
        if not (opened := self.opened):
            return True
        if opened.launcher.controller:
            return False
        if opened.protocol.is_unsaved and not confirm(
            self, "The protocol has changes that are not saved.", "Discard them"
        ):
            return False
        if problems := close_study(self._let_go()):
            message_box(self, "\n".join(problems)).exec()
        return True

    def _delete(self) -> None:
        with telling_failure(self):
            delete_study(self._let_go())
        self.unlock_page.refresh()

    def _let_go(self) -> Study:
        opened, self.opened = self.opened, None
        assert opened
        opened.data.stop()
        self.study_changed.emit(None)
        self._jobs.worker.purge()
        self._stack.removeWidget(opened)
        opened.hide()
        opened.deleteLater()
        self.setFocusProxy(self.unlock_page)
        self.unlock_page.setFocus()
        return opened.study

    def _open(self, study: Study) -> None:
        self.opened = OpenStudy(study, self._jobs, self.lock)
        self.opened.changed.connect(lambda: self.study_changed.emit(study))
        self.opened.laptops.deletion_wanted.connect(self._delete)
        self._stack.setCurrentIndex(self._stack.addWidget(self.opened))
        self.setFocusProxy(self.opened)
        self.opened.setFocus()
        self.study_changed.emit(study)
