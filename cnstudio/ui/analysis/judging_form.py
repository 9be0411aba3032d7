"""What two forms share: getting texts to a judge, and their ratings back."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPushButton

from cnstudio.analysis.cells import tidy
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.rating.blinding import judge_named
from cnstudio.analysis.rating.scales import POINTS, USUAL_POINTS, Assignment
from cnstudio.analysis.rating.sheets import SHEET_KINDS
from cnstudio.analysis.sources import Source
from cnstudio.errors import UserError
from cnstudio.reports.wording import counted
from cnstudio.ui.analysis.exporting import when_allowed
from cnstudio.ui.analysis.fields import AnalysisForm, One
from cnstudio.ui.analysis.rating_dialog import RatingDialog
from cnstudio.ui.widgets.controls import button, label, primary_button, telling_failure
from cnstudio.ui.widgets.dialogs import choose_files
from cnstudio.ui.widgets.save_dialog import choose_destination
from cnstudio.ui.widgets.waiting import waited_for

NO_TEXTS = "Choose the column that holds the texts, above."


class JudgingForm(AnalysisForm):
    rated = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.dialog: RatingDialog | None = None
        self.judge, self.points = QLineEdit(placeholderText="A name or initials"), One()
        self.points.offer({f"1 to {points}": points for points in POINTS}, USUAL_POINTS)
        self.outcome = label(kind="muted", wrap=True)
        self.rate_button = primary_button("Rate here…", self._rate_here)
        self.sheet_button = self.export_button("Save a rating sheet", self._write_sheet)
        self.read_button = button("Read filled-in sheets…", self._choose_sheets)

    def assignment(self, judge: str) -> Assignment:
        raise NotImplementedError

    def show_source(self, source: Source | None) -> None:
        super().show_source(source)
        self.setEnabled(bool(source and source.codes))

    def forget_source(self) -> None:
        self.outcome.clear()
        self.judge.clear()
        if self.dialog:
            self.dialog.abandon()

    def read_sheets(self, paths: Sequence[Path]) -> None:
        with telling_failure(self):
            notes = waited_for(self, "Reading", partial(self.open_source().read_sheets, paths))
            self.outcome.setText(" ".join(notes))
            self.rated.emit()

    def add_judge_field(self) -> None:
        self.field("Judge", self.judge, "The same name goes on with their earlier ratings.")

    def add_points_field(self) -> None:
        self.field("Scale", self.points, "Ratings on different scales are kept apart.")

    def export_button(self, title: str, export: Callable[[], object]) -> QPushButton:
        return button(f"{title}…", lambda: when_allowed(self, self.source, title, export))

    def open_source(self) -> Source:
        """Asked for again after each dialog, since a study may have been locked meanwhile."""
        if self.source is None:
            raise UserError("Open a table or a study first.")
        return self.source

    def named_judge(self) -> str:
        ratings = waited_for(self, "Reading", self.open_source().ratings)
        return judge_named(self.judge.text(), ratings)

    def choose_table_file(self, addition: str) -> Path | None:
        source = self.open_source()
        name = f"{tidy(source.path.stem)} with {addition}"
        return choose_destination(self, "Export the table", name, SHEET_KINDS)

    def export_table(self, path: Path, table: Callable[[], Dataset]) -> None:
        source = self.open_source()
        waited_for(self, "Saving", lambda: source.export(path, table()))
        self.outcome.setText(f"Wrote {path.name}.")

    def _rate_here(self) -> None:
        with telling_failure(self):
            task = self.assignment(self.named_judge())
            self.dialog = RatingDialog(self, self.open_source(), task)
            self.dialog.finished.connect(self._end_rating)
            self.dialog.showMaximized()  # over the window, where the groups and scores are

    def _end_rating(self, is_wanted: int) -> None:
        self.dialog = None
        if is_wanted != RatingDialog.ABANDONED:
            self.rated.emit()

    def _write_sheet(self) -> None:
        with telling_failure(self):
            task = self.assignment(self.named_judge())
            name = f"Ratings by {task.judge}"
            if path := choose_destination(self, "Save a rating sheet", name, SHEET_KINDS):
                count = waited_for(
                    self, "Saving", partial(self.open_source().write_sheet, path, task)
                )
                self.outcome.setText(f"Wrote {counted(count, 'text')} to {path.name}.")

    def _choose_sheets(self) -> None:
        if chosen := choose_files(self, "Read sheets", "Sheets", [*SHEET_KINDS]):
            self.read_sheets(chosen)
