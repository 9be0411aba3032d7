"""An unlocked study, in tabs."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QTabWidget

from cnstudio.errors import UserError
from cnstudio.study.running.run import Run, start_pilot
from cnstudio.study.storage import bundle_file
from cnstudio.study.storage.merging import withdrawn
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import standing
from cnstudio.ui.study.balance import BalanceTab
from cnstudio.ui.study.data_tab import DataTab, LogTab
from cnstudio.ui.study.laptops_tab import LaptopsTab
from cnstudio.ui.study.launcher import Launcher
from cnstudio.ui.study.participants import ParticipantsTab
from cnstudio.ui.study.protocol_tab import ProtocolTab
from cnstudio.ui.widgets.controls import button, column, label, row, telling_failure
from cnstudio.ui.widgets.jobs import Jobs

_Tab = ParticipantsTab | BalanceTab | ProtocolTab | LaptopsTab | DataTab | LogTab


class OpenStudy(QFrame):
    changed = Signal()

    def __init__(self, study: Study, jobs: Jobs, lock: Callable[[], object]) -> None:
        super().__init__()
        self.study = study
        self._jobs = jobs
        self._withdrawals = len(withdrawn(study))
        self.launcher = Launcher(self)
        self.participants = ParticipantsTab(study)
        self.protocol = ProtocolTab(study)
        self.laptops = LaptopsTab(study)
        self.data = DataTab(study, jobs)
        self._tabs: dict[str, _Tab] = {
            "Participants": self.participants,
            "Balance": BalanceTab(study),
            "Protocol": self.protocol,
            "Laptops and backups": self.laptops,
            "Data": self.data,
            "Log": LogTab(study),
        }
        self.tabs = QTabWidget()
        for name, tab in self._tabs.items():
            self.tabs.addTab(tab, name)
        self.standing = label(kind="muted")
        top = row(
            label(study.name, "heading"), self.standing, None, button("Lock", lock), spacing=14
        )
        column(self, (20, 14, 20, 14), spacing=4).add(top, (self.tabs, 1))
        self.setFocusProxy(self.tabs)
        for source in (self.participants, self.protocol, self.laptops):
            source.changed.connect(self._take_change)
        self.launcher.ended.connect(self._take_change)
        self.launcher.began.connect(self.data.stop)  # a run has the study and the cores to itself
        self.data.scored.connect(self._take_change)  # scoring again makes a version
        self.participants.person.run_wanted.connect(
            lambda who: self._launch(lambda: Run(study, who))
        )
        self.participants.pilot_wanted.connect(lambda: self._launch(lambda: start_pilot(study)))
        self.protocol.preview_wanted.connect(self._preview)
        self.tabs.currentChanged.connect(self._refresh)
        self._refresh()

    def open_files(self, paths: Sequence[Path]) -> None:
        if paths[0].suffix.lower() == bundle_file.SUFFIX:
            self.tabs.setCurrentWidget(self.laptops)
            self.laptops.merge(paths)
        else:
            self.tabs.setCurrentWidget(self.participants)
            self.participants.import_table(paths[0])

    def _launch(self, make: Callable[[], Run]) -> None:
        with telling_failure(self):
            if self.protocol.is_unsaved:
                raise UserError("The protocol has changes that are not saved. Save or undo them.")
            self.launcher.launch(make())

    def _preview(self, run: Run) -> None:
        with telling_failure(self):
            self.launcher.launch(run)

    def _take_change(self) -> None:
        self.data.stop()  # it holds texts that may just have been erased
        if (withdrawals := len(withdrawn(self.study))) > self._withdrawals:
            self._withdrawals = withdrawals
            self._jobs.worker.purge()
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        with telling_failure(self):
            self.standing.setText(
                f"{self.study.laptop_name} · the protocol is {standing(self.study)}"
            )
            list(self._tabs.values())[self.tabs.currentIndex()].refresh()
