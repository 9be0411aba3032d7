"""Getting texts to judges, and their ratings back."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPushButton

from cnstudio.analysis.cells import tidy
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.jobs import Analyse
from cnstudio.analysis.rating.blinding import judge_named
from cnstudio.analysis.rating.scales import POINTS, USUAL_POINTS, Scale, scales_for
from cnstudio.analysis.rating.sheets import SHEET_KINDS
from cnstudio.analysis.requests import RaterAgreement
from cnstudio.analysis.session import Memory
from cnstudio.analysis.sources import Source
from cnstudio.errors import UserError
from cnstudio.reports.wording import counted
from cnstudio.ui.analysis.exporting import when_allowed
from cnstudio.ui.analysis.fields import AnalysisForm, One
from cnstudio.ui.analysis.rating_dialog import RatingDialog
from cnstudio.ui.widgets.controls import button, label, primary_button, telling_failure
from cnstudio.ui.widgets.dialogs import choose_files, confirm
from cnstudio.ui.widgets.save_dialog import choose_destination
from cnstudio.worker.messages import Job

_NONE_YET = (
    "Nobody has rated these texts yet.\n\n"
    "Name a judge, and then let them rate here or send them a sheet. They see each text alone, "
    "under a code and in an order of their own. With two judges, their agreement appears here."
)


class RatingForm(AnalysisForm):
    rated = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.source: Source | None = None
        self.dialog: RatingDialog | None = None
        self.judge = QLineEdit(placeholderText="A name or initials")
        self.points, self.torrance = One(), QCheckBox()
        self.points.offer({f"1 to {points}": points for points in POINTS}, USUAL_POINTS)
        self.outcome = label(kind="muted", wrap=True)
        self.section("Creativity, novelty and coherence")
        self.field("Scale", self.points, "Ratings on different scales are kept apart.")
        torrance = "Fluency, flexibility, originality and elaboration."
        self.field("And the four Torrance scales", self.torrance, torrance)
        self.section("One judge")
        self.field("Judge", self.judge, "The same name goes on with their earlier ratings.")
        self.rows.addRow(primary_button("Rate here…", self._rate_here))
        self.rows.addRow(self._export_button("Write their sheet", self._write_sheet))
        self.rows.addRow(button("Remove their ratings…", self._remove_judge))
        self.section("All judges")
        self.rows.addRow(button("Read filled-in sheets…", self._choose_sheets))
        self.rows.addRow(self._export_button("Export the table with ratings", self._export))
        self.rows.addRow(self.outcome)

    def show_source(self, source: Source | None) -> None:
        if source is not self.source:
            self.outcome.clear()
            self.judge.clear()
            if self.dialog:
                self.dialog.abandon()
        self.source = source
        self.setEnabled(bool(source and source.codes))

    def job(self, dataset: Dataset, memory: Memory) -> Job | str:
        if not dataset.text_column:
            return "Choose the column that holds the texts, above."
        return Analyse(dataset, RaterAgreement()) if dataset.raters else _NONE_YET

    def read_sheets(self, paths: Sequence[Path]) -> None:
        with telling_failure(self):
            self.outcome.setText(" ".join(self._source().read_sheets(paths)))
            self.rated.emit()

    def _export_button(self, title: str, export: Callable[[], object]) -> QPushButton:
        return button(f"{title}…", lambda: when_allowed(self, self.source, title, export))

    def _source(self) -> Source:
        """Asked for again after each dialog, since a study may have been locked meanwhile."""
        if self.source is None:
            raise UserError("Open a table or a study first.")
        return self.source

    def _assignment(self) -> tuple[str, list[Scale]]:
        judge = judge_named(self.judge.text(), self._source().ratings())
        return judge, scales_for(self.points.value, torrance=self.torrance.isChecked())

    def _rate_here(self) -> None:
        with telling_failure(self):
            self.dialog = RatingDialog(self, self._source(), *self._assignment())
            self.dialog.finished.connect(self._end_rating)
            self.dialog.showMaximized()  # over the window, where the groups and scores are

    def _end_rating(self, is_wanted: int) -> None:
        self.dialog = None
        if is_wanted != RatingDialog.ABANDONED:
            self.rated.emit()

    def _write_sheet(self) -> None:
        with telling_failure(self):
            judge, scales = self._assignment()
            if path := choose_destination(
                self, "Write a sheet", f"Ratings by {judge}", SHEET_KINDS
            ):
                count = self._source().write_sheet(path, judge, scales)
                self.outcome.setText(f"Wrote {counted(count, 'text')} to {path.name}.")

    def _remove_judge(self) -> None:
        with telling_failure(self):
            judge, _ = self._assignment()
            if confirm(self, f"Remove all of {judge}'s ratings of these texts?", "Remove them"):
                count = self._source().remove_judge(judge)
                self.outcome.setText(f"Removed {counted(count, 'rating')} by {judge}.")
                self.rated.emit()

    def _choose_sheets(self) -> None:
        if chosen := choose_files(self, "Read sheets", "Sheets", [".xlsx", ".csv"]):
            self.read_sheets(chosen)

    def _export(self) -> None:
        with telling_failure(self):
            name = f"{tidy(self._source().path.stem)} with ratings"
            if path := choose_destination(self, "Export the table", name, SHEET_KINDS):
                self._source().export(path)
                self.outcome.setText(f"Wrote {path.name}.")
