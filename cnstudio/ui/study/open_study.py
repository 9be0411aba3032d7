"""An unlocked study, in tabs. An assistant has two of them."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QTabWidget, QWidget

from cnstudio.errors import UserError
from cnstudio.study.running.allocation import read_ahead
from cnstudio.study.running.run import Run, start_pilot
from cnstudio.study.storage import bundle_file
from cnstudio.study.storage.merging import withdrawn
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import standing
from cnstudio.ui.study.access_tab import AccessTab
from cnstudio.ui.study.balance import BalanceTab
from cnstudio.ui.study.data_tab import DataTab, LogTab
from cnstudio.ui.study.laptops_tab import LaptopsTab
from cnstudio.ui.study.launcher import Launcher
from cnstudio.ui.study.notices import Notices
from cnstudio.ui.study.participants import ParticipantsTab
from cnstudio.ui.study.protocol_tab import ProtocolTab, has_kept_changes
from cnstudio.ui.widgets.controls import button, column, label, row, telling_failure
from cnstudio.ui.widgets.jobs import Jobs
from cnstudio.ui.widgets.lazy_page import LazyPage
from cnstudio.ui.widgets.waiting import waited_for

_ChangingTab = ParticipantsTab | ProtocolTab | LaptopsTab | AccessTab | DataTab
_Tab = _ChangingTab | BalanceTab | LogTab


class StudyTabs(QTabWidget):
    """All that shows a participant's data, so that it can be taken away in one piece."""

    changed = Signal()
    preview_wanted = Signal(object)
    deletion_wanted = Signal()

    def __init__(self, study: Study, jobs: Jobs, is_discreet: bool) -> None:
        super().__init__()
        self.participants = ParticipantsTab(study, is_discreet)
        self._connect(self.participants)
        reveal = self.participants.reveal
        self.protocol = LazyPage(partial(ProtocolTab, study), self._connect)
        self.laptops = LazyPage(partial(LaptopsTab, study, self.check_saved), self._connect)
        self.data = LazyPage(partial(DataTab, study, jobs, reveal), self._connect)
        pages: dict[str, QWidget] = {
            "Participants": self.participants,
            "Balance": LazyPage(partial(BalanceTab, study, reveal)),
            "Protocol": self.protocol,
            "Laptops and backups": self.laptops,
            "Access": LazyPage(partial(AccessTab, study), self._connect),
            "Data": self.data,
            "Log": LazyPage(partial(LogTab, study, reveal)),
        }
        for title, page in pages.items():
            if not study.is_blind or page in (self.participants, self.laptops):
                self.addTab(page, title)
        if not study.is_blind and has_kept_changes(study):  # which no run may start beside
            self.protocol.content.refresh()

    @property
    def current(self) -> _Tab:
        page = self.currentWidget()
        return page.content if isinstance(page, LazyPage) else self.participants

    @property
    def has_unsaved_protocol(self) -> bool:
        return bool((editor := self.protocol.built) and editor.is_unsaved)

    def check_saved(self) -> None:
        """Before a run or a bundle, which would go ahead with the protocol as it was."""
        if self.has_unsaved_protocol:
            raise UserError(
                "The protocol has changes that are not saved. On the Protocol tab, save or undo "
                "them first."
            )

    def _connect(self, tab: _ChangingTab) -> None:
        tab.changed.connect(self.changed)
        if isinstance(tab, ProtocolTab):
            tab.preview_wanted.connect(self.preview_wanted)
        if isinstance(tab, AccessTab):
            tab.deletion_wanted.connect(self.deletion_wanted)


class OpenStudy(QFrame):
    changed = Signal()
    deletion_wanted = Signal()

    def __init__(
        self, study: Study, jobs: Jobs, lock: Callable[[], object], *, is_discreet: bool
    ) -> None:
        """A discreet one starts with groups, details and texts hidden."""
        super().__init__()
        self.study = study
        self.tabs: StudyTabs | None = None
        self._jobs = jobs
        self._withdrawals = len(withdrawn(study))
        self.launcher = Launcher(self)
        self.notices = Notices(study)
        self.standing = label(kind="muted")
        self.standing.setMinimumWidth(1)
        top = row(
            label(study.name, "heading"), (self.standing, 1), button("Lock", lock), spacing=14
        )
        self._column = column(self, (20, 14, 20, 14), spacing=4)
        self._column.add(top, self.notices, (None, 0))
        self.launcher.preparing.connect(self._take_tabs_away)
        self.launcher.cancelled.connect(lambda: self._show_tabs(is_discreet=True))
        self.launcher.began.connect(self.stop_scoring)  # a run has the cores to itself
        self.notices.changed.connect(self._take_change)
        self.notices.rebuilt.connect(lambda: self._show_tabs(is_discreet=False))
        self.notices.participant_wanted.connect(self._show_participant)
        self._build_tabs(is_discreet)

    @property
    def has_unsaved_protocol(self) -> bool:
        return bool(self.tabs and self.tabs.has_unsaved_protocol)

    def keep_unsaved_protocol(self) -> None:
        if self.tabs and self.tabs.protocol.built:
            self.tabs.protocol.built.keep_unsaved()

    def stop_scoring(self) -> None:
        if self.tabs and self.tabs.data.built:
            self.tabs.data.built.stop()

    def open_files(self, paths: Sequence[Path]) -> None:
        if not (tabs := self.tabs):
            return
        if paths[0].suffix.lower() == bundle_file.SUFFIX:
            tabs.setCurrentWidget(tabs.laptops)
            tabs.laptops.content.merge(paths)
        else:
            tabs.setCurrentWidget(tabs.participants)
            tabs.participants.import_table(paths[0])

    def _show_tabs(self, *, is_discreet: bool) -> None:
        self._take_tabs_away()
        self._build_tabs(is_discreet)
        self.changed.emit()

    def _build_tabs(self, is_discreet: bool) -> None:
        self.tabs = tabs = StudyTabs(self.study, self._jobs, is_discreet)
        self._column.insertWidget(2, tabs, 1)
        self.setFocusProxy(tabs)
        tabs.changed.connect(self._take_change)
        tabs.currentChanged.connect(self.refresh)
        tabs.participants.person.run_wanted.connect(
            lambda who: self._launch(lambda: Run(self.study, who))
        )
        tabs.participants.pilot_wanted.connect(
            lambda: self._launch(lambda: start_pilot(self.study))
        )
        tabs.preview_wanted.connect(self._preview)
        tabs.deletion_wanted.connect(self.deletion_wanted)
        self.refresh()

    def _take_tabs_away(self) -> None:
        """Not just out of sight, since a screen reader can read a window that is hidden."""
        self.stop_scoring()
        if tabs := self.tabs:
            self.tabs = None
            self.notices.hide()
            self._column.removeWidget(tabs)
            tabs.hide()
            tabs.deleteLater()
            self.changed.emit()

    def _launch(self, make: Callable[[], Run]) -> None:
        with telling_failure(self):
            if self.tabs:
                self.tabs.check_saved()
            self.launcher.launch(waited_for(self, "Starting", make))

    def _preview(self, run: Run) -> None:
        with telling_failure(self):
            self.launcher.launch(run)

    def _show_participant(self, identity: str) -> None:
        if self.tabs:
            self.tabs.setCurrentWidget(self.tabs.participants)
            self.tabs.participants.show_participant(identity)

    def _take_change(self) -> None:
        self.stop_scoring()  # it holds texts that may just have been erased
        if (withdrawals := len(withdrawn(self.study))) > self._withdrawals:
            self._withdrawals = withdrawals
            self._jobs.worker.purge()
        with telling_failure(self):
            waited_for(self, "Reading", partial(read_ahead, self.study))
        self.refresh()
        self.changed.emit()

    def refresh(self) -> None:
        study = self.study
        with telling_failure(self):
            self.standing.setText(
                f"{study.laptop_name} · {study.user} · the protocol is {standing(study)}"
            )
            if self.tabs:
                self.notices.refresh()
                self.tabs.current.refresh()
