"""Having judges rate all the texts."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.jobs import Analyse
from cnstudio.analysis.rating.scales import Assignment, scales_for
from cnstudio.analysis.requests import RaterAgreement
from cnstudio.analysis.session import Memory
from cnstudio.reports.wording import counted
from cnstudio.ui.analysis.judging_form import NO_TEXTS, JudgingForm
from cnstudio.ui.widgets.controls import button, telling_failure
from cnstudio.ui.widgets.dialogs import confirm
from cnstudio.ui.widgets.waiting import waited_for
from cnstudio.worker.messages import Job

_NONE_YET = (
    "Nobody has rated these texts yet.\n\n"
    "Name a judge, and then let them rate here or send them a sheet. They see each text alone, "
    "under a code and in an order of their own. With two judges, their agreement appears here."
)


class RatingForm(JudgingForm):
    def __init__(self) -> None:
        super().__init__()
        self.torrance = QCheckBox()
        self.section("Creativity, novelty and coherence")
        self.add_points_field()
        torrance = "Fluency, flexibility, originality and elaboration."
        self.field("Also rate the four Torrance scales", self.torrance, torrance)
        self.section("One judge")
        self.add_judge_field()
        self.rows.addRow(self.rate_button)
        self.rows.addRow(self.sheet_button)
        self.rows.addRow(button("Remove their ratings…", self._remove_judge))
        self.section("All judges")
        self.rows.addRow(self.read_button)
        self.rows.addRow(self.export_button("Export the table with ratings", self._export))
        self.rows.addRow(self.outcome)

    def assignment(self, judge: str) -> Assignment:
        return Assignment(judge, scales_for(self.points.value, torrance=self.torrance.isChecked()))

    def job(self, dataset: Dataset, memory: Memory) -> Job | str:
        if not dataset.text_column:
            return NO_TEXTS
        return Analyse(dataset, RaterAgreement()) if dataset.raters else _NONE_YET

    def _remove_judge(self) -> None:
        with telling_failure(self):
            judge = self.named_judge()
            if confirm(self, f"Remove all of {judge}'s ratings of these texts?", "Remove them"):
                count = waited_for(self, "Saving", partial(self.open_source().remove_judge, judge))
                self.outcome.setText(f"Removed {counted(count, 'rating')} by {judge}.")
                self.rated.emit()

    def _export(self) -> None:
        with telling_failure(self):
            if path := self.choose_table_file("ratings"):
                self.export_table(path, self.open_source().dataset)
