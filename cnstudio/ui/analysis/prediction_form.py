"""The options for fitting `predicted_rating` to a researcher's own raters."""

from PySide6.QtWidgets import QCheckBox

from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.jobs import FitRatingModel
from cnstudio.analysis.session import Memory
from cnstudio.ui.analysis.fields import AnalysisForm, One, Several
from cnstudio.ui.widgets.controls import label
from cnstudio.worker.messages import Job


class PredictionForm(AnalysisForm):
    def __init__(self) -> None:
        super().__init__()
        self.criteria, self.participant = Several("Choose…"), One()
        self.uses_answers = QCheckBox()
        self.uses_answers.setChecked(True)
        self._is_a_study = False
        about = "Fits the predicted rating to your own raters, and tests it on texts held out."
        self.rows.addRow(label(about, "muted", wrap=True))
        self.field("Ratings", self.criteria, "Several columns are raters, averaged.")
        self.field("Participant", self.participant, "One person's texts are held out together.")
        self.field(
            "Compare each text with the others",
            self.uses_answers,
            "For answers to a prompt. The saved model then holds a vector for each text.",
        )

    def show_dataset(self, dataset: Dataset) -> None:
        ours = {*dataset.score_columns().values()} if dataset.is_scored else set()
        own = [name for name in dataset.columns if name not in (*ours, dataset.text_column)]
        scales = {f"{scale} (all judges)": scale for scale in dataset.raters}
        self.criteria.offer(scales | {n: n for n in dataset.number_columns() if n in own})
        self.participant.offer_columns(own, "None", ("participant",))
        self.setEnabled(bool(dataset.rows))
        if self._is_a_study != bool(dataset.frozen):
            # A study's vectors leave its encrypted file only if someone asks for that.
            self._is_a_study = bool(dataset.frozen)
            self.uses_answers.setChecked(not self._is_a_study)

    def job(self, dataset: Dataset, memory: Memory) -> Job | str:
        if not self.criteria.value:
            return (
                "Choose the ratings that the model should learn to predict.\n\n"
                "Tick one column for each rater. To collect ratings, go to Blind rating."
            )
        uses_answers = self.uses_answers.isChecked()
        return FitRatingModel(
            dataset, self.criteria.value, self.participant.value, uses_answers, memory
        )
