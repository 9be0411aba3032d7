"""The Study screen: locked, or with one study open."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QDialog, QFrame, QStackedLayout

from cnstudio.study.open_runs import studies_with_open_runs
from cnstudio.study.storage.opening import close_study, delete_study
from cnstudio.study.storage.study import SUFFIX, Study
from cnstudio.ui.study.idle import IdleWatch, idle_minutes
from cnstudio.ui.study.open_study import OpenStudy
from cnstudio.ui.study.unlock_page import UnlockPage
from cnstudio.ui.widgets.controls import message_box, telling_failure
from cnstudio.ui.widgets.dialogs import confirm
from cnstudio.ui.widgets.jobs import Jobs
from cnstudio.ui.widgets.waiting import is_waiting, waited_for

_AFTER_A_RUN = "The study locked itself when the run ended. Unlock it to use the app again."
_AFTER_A_WHILE = "The study locked itself, because nobody had used the app for a while."


class StudyScreen(QFrame):
    study_changed = Signal(object)  # see `readable_study`
    confined = Signal(bool)  # whether the rest of the app is to be kept from a participant
    run_began = Signal()  # a real one

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.setObjectName("page")
        self.unlock_page = UnlockPage()
        self.opened: OpenStudy | None = None
        self.idle_watch = IdleWatch(self)
        self._jobs = jobs
        self._is_after_a_run = False
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.unlock_page)
        self.setFocusProxy(self.unlock_page)
        self.unlock_page.unlocked.connect(self._open)
        self.idle_watch.idle.connect(self._lock_unattended)

    @property
    def readable_study(self) -> Study | None:
        """The one that other screens may show: none for an assistant, and none around a run."""
        opened = self.opened
        return opened.study if opened and opened.tabs and not opened.study.is_blind else None

    def open_files(self, paths: Sequence[Path]) -> None:
        if self.opened and paths[0].suffix.lower() != SUFFIX:
            self.opened.open_files(paths)
        elif self.lock():
            self.unlock_page.open_file(paths[0])

    def lock(self) -> bool:
        """False if the study stays open."""
        if is_waiting():  # a thread may be using it
            return False
        if not (opened := self.opened):
            return True
        if opened.launcher.controller:
            return False
        if opened.has_unsaved_protocol and not confirm(
            self, "The protocol has changes that are not saved.", "Discard them"
        ):
            return False
        if problems := self._close():
            message_box(self, "\n".join(problems)).exec()
        return True

    def _lock_unattended(self) -> None:
        """A dialog is closed first, and what was waiting for it has until the next look to end."""
        assert self.opened
        if is_waiting():
            return
        if isinstance(dialog := QApplication.activeModalWidget(), QDialog):
            dialog.reject()
        elif controller := self.opened.launcher.controller:  # a preview
            controller.leave()
        else:
            self.opened.keep_unsaved_protocol()
            self.unlock_page.explain(_AFTER_A_WHILE, self._close())

    def _end_run(self, was_real: bool) -> None:
        if was_real:
            self._confine(True)
            self.unlock_page.explain(_AFTER_A_RUN, self._close())

    def _confine(self, is_confined: bool) -> None:
        self._is_after_a_run = is_confined
        self.unlock_page.sidebar.setDisabled(is_confined)
        self.confined.emit(is_confined)

    def _begin_run(self) -> None:
        if self.opened and not self.opened.tabs:  # a real one, in which sitting still is no fault
            self.idle_watch.stop()
            self.run_began.emit()

    def _delete(self) -> None:
        with telling_failure(self):
            waited_for(self, "Deleting", partial(delete_study, self._let_go()))
        self.unlock_page.refresh()

    def _close(self) -> list[str]:
        return waited_for(self, "Backing up", partial(close_study, self._let_go()))

    def _let_go(self) -> Study:
        opened, self.opened = self.opened, None
        assert opened
        self.idle_watch.stop()
        opened.stop_scoring()
        self.study_changed.emit(None)
        self._jobs.worker.purge()
        self._stack.removeWidget(opened)
        opened.hide()
        opened.deleteLater()
        self.setFocusProxy(self.unlock_page)
        self.unlock_page.refresh(opened.study.path)
        self.unlock_page.setFocus()
        return opened.study

    def _open(self, study: Study) -> None:
        # After a crash, too, a participant is probably still in the room.
        is_discreet = self._is_after_a_run or study.path in studies_with_open_runs()
        self.opened = OpenStudy(study, self._jobs, self.lock, is_discreet=is_discreet)
        self._confine(False)
        self.opened.changed.connect(self._take_change)
        self.opened.deletion_wanted.connect(self._delete)
        self.opened.launcher.began.connect(self._begin_run)
        self.opened.launcher.ended.connect(self._end_run)
        self._stack.setCurrentIndex(self._stack.addWidget(self.opened))
        self.setFocusProxy(self.opened)
        self.opened.setFocus()
        self.idle_watch.start(idle_minutes(study))
        self.study_changed.emit(self.readable_study)

    def _take_change(self) -> None:
        if self.opened:
            self.idle_watch.set_minutes(idle_minutes(self.opened.study))
            self.study_changed.emit(self.readable_study)
