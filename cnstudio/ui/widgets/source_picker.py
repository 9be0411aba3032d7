"""Choosing the files to read texts from, and the column that holds them."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from cnstudio.batch.jobs import ReadInputs
from cnstudio.errors import UserError
from cnstudio.files.inputs import INPUT_SUFFIXES
from cnstudio.files.tables import Table
from cnstudio.reports.wording import counted
from cnstudio.ui.widgets.controls import Choice, Notice, button, column, label, row
from cnstudio.ui.widgets.dialogs import choose_files, choose_folder
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.worker.messages import Priority


class SourcePicker(QWidget):
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.paths: list[Path] = []
        self.table: Table | None = None
        self.summary = label(kind="muted")
        self.summary.setMinimumWidth(1)
        self.text_column = Choice("Text column")
        self.problem = Notice()
        self._slot = JobSlot(jobs, Priority.BRIEF)
        self._slot.setParent(self)
        self._slot.done.connect(self._show_table)
        self._slot.failed.connect(self._show_failure)
        self.text_column.box.activated.connect(
            lambda: self.load(self.paths, self.text_column.value)
        )
        choosers = (
            button("Choose files…", self._choose_files),
            button("Choose a folder…", self._choose_folder),
        )
        top = row(*choosers, (self.summary, 1), self.text_column)
        column(self, spacing=8).add(top, self.problem)
        self.clear()

    def clear(self) -> None:
        self._slot.disregard()
        self.paths, self.table = [], None
        self.summary.clear()
        self.text_column.hide()
        self.problem.say()
        self.changed.emit()

    def load(self, paths: Sequence[Path], text_column: str | None = None) -> None:
        self.clear()
        self.paths = list(paths)
        self.summary.setText(f"Reading {self.name()}…")
        self._slot.submit(ReadInputs(self.paths, text_column))

    def name(self) -> str:
        return self.paths[0].name if len(self.paths) == 1 else counted(len(self.paths), "file")

    def _choose_files(self) -> None:
        if chosen := choose_files(self, "Choose files", "Texts", INPUT_SUFFIXES):
            self.load(chosen)

    def _choose_folder(self) -> None:
        if chosen := choose_folder(self, "Choose a folder of documents"):
            self.load([chosen])

    def _show_table(self, table: Table) -> None:
        self.table = table
        self.summary.setText(f"{self.name()}: {counted(len(table.texts), 'text')}")
        self.text_column.offer(
            {name: name for name in table.columns if name.strip()}, table.text_column
        )
        self.text_column.setVisible(bool(table.text_column))
        self.problem.say(" ".join(table.notes))
        self.changed.emit()

    def _show_failure(self, error: UserError) -> None:
        self.summary.clear()
        self.problem.say(error)
