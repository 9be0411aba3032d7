"""Rating some of the texts, and having a model predict the rest."""

from functools import partial
from pathlib import Path

from cnstudio.analysis.cells import tidy
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.jobs import FitRatingModel
from cnstudio.analysis.prediction.outcome import FitReport
from cnstudio.analysis.rating.scales import POINTS, QUESTIONS, Assignment, Scale
from cnstudio.analysis.requests import ALL_JUDGES, FEWEST_RATED, RatingFit
from cnstudio.analysis.session import Memory
from cnstudio.files.export import check_exportable
from cnstudio.reports.document import Report
from cnstudio.scoring.predicted_rating.file import SUFFIX
from cnstudio.ui.analysis.fields import One, Several, number_box
from cnstudio.ui.analysis.forms import own_columns
from cnstudio.ui.analysis.judging_form import NO_TEXTS, JudgingForm
from cnstudio.ui.widgets.controls import telling_failure
from cnstudio.ui.widgets.save_dialog import choose_destination
from cnstudio.worker.messages import Job

_NONE_YET = (
    "Rate some of the texts, and a model learns to rate the rest.\n\n"
    f"Name a judge, and let them rate the first {FEWEST_RATED}. After each round you see here how "
    "well the model agrees with them, and whether more rating would help.\n\n"
    "If the table has ratings already, choose their columns under Ratings."
)


class PredictionForm(JudgingForm):
    def __init__(self) -> None:
        super().__init__()
        self.scale, self.count = One(), number_box(1, 1000, FEWEST_RATED, 10, 0)
        self.scale.offer({name.capitalize(): name for name in QUESTIONS})
        self.criteria = Several("Choose…")
        self.participant, self.prompt, self.group = One(), One(), One()
        self.predict_button = self.export_button("Export the table with predictions", self._predict)
        self.model_button = self.export_button("Save the model", self._save_model)
        self._dataset = Dataset.of("", [], [])
        self._fitted: FitReport | None = None
        self._destination: Path | None = None  # for the predictions that are on their way
        self.section("1. Rate some")
        self.add_judge_field()
        self.field("Rate for", self.scale, "What the judge is asked about each text.")
        self.add_points_field()
        about = "They are drawn at random, and every judge gets the same ones."
        self.field("Texts this round", self.count, about)
        for each in (self.rate_button, self.sheet_button, self.read_button):
            self.rows.addRow(each)
        self.section("2. See how well the model agrees")
        self.field("Ratings", self.criteria, "What to learn. Several columns are raters, averaged.")
        self.field("Participant", self.participant, "One person's texts are held out together.")
        self.field("Prompt", self.prompt, "To test the model on a prompt that it has not seen.")
        self.field("Compare groups", self.group, "Whether the model is as valid in each.")
        self.section("3. Predict the rest")
        for widget in (self.predict_button, self.model_button, self.outcome):
            self.rows.addRow(widget)
        self.take_report(None)

    def assignment(self, judge: str) -> Assignment:
        return Assignment(judge, [self._scale()], int(self.count.value()))

    def show_dataset(self, dataset: Dataset) -> None:
        self._dataset, own = dataset, [*own_columns(dataset, dataset.columns)]
        self._go_on_with_rated_scale()
        scales = {scale + ALL_JUDGES: scale + ALL_JUDGES for scale in dataset.raters}
        offered = scales | own_columns(dataset, dataset.number_columns())
        kept = [each for each in self.criteria.value if each in offered]
        self.criteria.offer(offered, kept or [self._scale().key + ALL_JUDGES])
        self.participant.offer_columns(own, "None", ("participant",))
        self.prompt.offer_columns(own, "None", ("prompt",))
        self.group.offer_columns(own, "None", ("group",) if dataset.frozen else ())

    def job(self, dataset: Dataset, memory: Memory) -> Job | str:
        self._hold(None)
        if not dataset.text_column:
            return NO_TEXTS
        if not self.criteria.value:
            return _NONE_YET
        columns = (self.participant.value, self.prompt.value, self.group.value)
        request = RatingFit(self.criteria.value, *columns, predicts=bool(self._destination))
        return FitRatingModel(dataset, request, memory)

    def take_report(self, report: Report | None) -> None:
        """The one that the screen now shows, whichever tab it is for."""
        self._hold(report if isinstance(report, FitReport) else None)
        if not (path := self._destination) or (self._fitted and not self._fitted.predictions):
            return
        self._destination = None
        self.outcome.setText(f"{path.name} was not written.")
        if self._fitted:
            with telling_failure(self):
                self.export_table(path, partial(self._fitted.with_predictions, self._dataset))

    def _hold(self, fitted: FitReport | None) -> None:
        self._fitted = fitted
        for each in (self.predict_button, self.model_button):
            each.setEnabled(fitted is not None)

    def _go_on_with_rated_scale(self) -> None:
        """Or a judge who comes back another day would begin again on the usual one."""
        every = (Scale(name, points) for name in QUESTIONS for points in POINTS)
        rated = [each for each in every if each.key in self._dataset.raters]
        if rated and self._scale() not in rated and not self.judge.text():
            self.scale.setCurrentIndex(self.scale.findData(rated[0].name))
            self.points.setCurrentIndex(self.points.findData(rated[0].points))

    def _scale(self) -> Scale:
        return Scale(self.scale.value, self.points.value)

    def _predict(self) -> None:
        with telling_failure(self):
            if path := self.choose_table_file("predictions"):
                check_exportable(path, self._dataset.rows, [self.open_source().path])
                self._destination = path
                self.outcome.setText(f"{path.name} will be written once all the texts are read.")
                self.changed.emit()

    def _save_model(self) -> None:
        with telling_failure(self):
            fitted, name = self._fitted, tidy(self.open_source().path.stem)
            path = choose_destination(self, "Save the model", name, {SUFFIX: "Rating model"})
            if path and fitted:
                self.open_source().save_model(path, fitted.model)
                self.outcome.setText(f"Wrote {path.name}. Use it on Score files.")
