"""A sweep's settings on the left, and its curves and texts on the right."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from cnstudio.errors import UserError
from cnstudio.files.atomic import write_for_user
from cnstudio.progress import Progress
from cnstudio.temperature import store, summary
from cnstudio.temperature.chart import sweep_chart
from cnstudio.temperature.curve import Curve, Shape
from cnstudio.temperature.export import export_samples, is_figure
from cnstudio.temperature.jobs import DrawFigure
from cnstudio.temperature.store import Experiment
from cnstudio.ui.models.setup import GeneratorSetup
from cnstudio.ui.temperature.controller import SweepController
from cnstudio.ui.temperature.form import SweepForm
from cnstudio.ui.temperature.texts import TextsView
from cnstudio.ui.widgets.chart_view import ChartView
from cnstudio.ui.widgets.controls import (
    Choice,
    Notice,
    action_button,
    button,
    column,
    frame,
    label,
    primary_button,
    row,
    scrolling,
    tell,
    telling_failure,
)
from cnstudio.ui.widgets.dialogs import confirm
from cnstudio.ui.widgets.job_bar import JobBar
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.ui.widgets.save_dialog import choose_destination
from cnstudio.worker.messages import Priority

_FORM_IN_LINES = 20
_KINDS = {".csv": "Samples", ".png": "Figure", ".svg": "Figure for print"}
_EMPTY = (
    "Temperature is how much risk a language model takes with its words.\n"
    "Too low is dull, and too high is nonsense.\n\n"
    "Press Run to see where its writing is freshest. The usual settings take about three minutes."
)
_WRITING = "The model is writing. The curve will fill in as its texts are scored."


class TemperatureScreen(QFrame):
    def __init__(self, jobs: Jobs, sweeps: SweepController) -> None:
        super().__init__()
        self.setObjectName("page")
        self._sweeps = sweeps
        self._other: list[Experiment] = []
        self._temperature: float | None = None
        self._listed: object = ()
        self.form = SweepForm(sweeps.draft)
        self.setup = GeneratorSetup(sweeps.download)
        self.run_button = primary_button("Run", self._run)
        self.experiments, self.compared = Choice("Experiment"), Choice("Compare with")
        self.resume_button = button("Resume", sweeps.resume)
        self.refine_button = button("Refine the peak", sweeps.refine)
        self.export_button = button("Export…", self._export)
        self.delete_button = button("Delete…", self._delete)
        self.bar = JobBar("Stop", self._stop)
        self.problem = Notice()
        self.empty = label(_EMPTY, "muted", wrap=True)
        self.summary = label(wrap=True)
        self.details = label(wrap=True)
        self.figure = ChartView("Freshness against temperature")
        self.all_figures = ChartView("Every score against temperature")
        self.texts_title = label(kind="section")
        self.texts = TextsView(jobs)
        self.drawing = JobSlot(jobs, Priority.BRIEF)
        self.drawing.report_to(done=self._write_figure, failed=self._fail_to_draw)
        self._lay_out()
        self.setFocusProxy(self.form.prompt)
        self.experiments.box.activated.connect(self._open)
        self.compared.box.activated.connect(self._compare)
        for figure in (self.figure, self.all_figures):
            figure.chosen.connect(partial(self._choose, figure))
        self.form.model.currentIndexChanged.connect(self._offer_model)
        sweeps.changed.connect(self._refresh)
        sweeps.draft_scored.connect(self._refresh)
        if sweeps.experiment:
            self.form.show_sweep(sweeps.experiment.sweep)

    def showEvent(self, event: QShowEvent) -> None:
        self.form.refresh_choices()
        self._offer_model()
        self._listed = ()
        self._refresh()

    def _offer_model(self) -> None:
        self.setup.offer(self.form.model.currentData())

    def _run(self) -> None:
        with self.problem.catching():
            self._temperature = None
            self._sweeps.begin(self.form.sweep())

    def _stop(self) -> None:
        self._sweeps.follow.setChecked(False)
        self._sweeps.stop()

    def _open(self) -> None:
        if (chosen := self.experiments.value) and chosen.id is not None:
            with telling_failure(self):
                self._temperature = None
                self.form.show_sweep(chosen.sweep)
                self._sweeps.show(store.with_samples(chosen))

    def _compare(self) -> None:
        with telling_failure(self):
            self._other = [store.with_samples(other)] if (other := self.compared.value) else []
        self._refresh()

    def _choose(self, figure: ChartView, number: int) -> None:
        self._temperature = figure.places[number]
        self._refresh()

    def _export(self) -> None:
        experiment = self._sweeps.experiment
        if not (experiment and (path := choose_destination(self, "Export", "sweep", _KINDS))):
            return
        # A copy, as it is sent on another thread while more samples may arrive.
        experiments = [replace(experiment, samples=dict(experiment.samples)), *self._other]
        if is_figure(path):
            self.drawing.submit(DrawFigure(path, experiments))
            self._refresh()
        else:
            with telling_failure(self):
                export_samples(path, experiments)

    def _write_figure(self, drawn: tuple[Path, bytes]) -> None:
        self._refresh()
        with telling_failure(self):
            write_for_user(*drawn)

    def _fail_to_draw(self, error: UserError) -> None:
        self._refresh()
        tell(self, str(error))

    def _delete(self) -> None:
        experiment = self._sweeps.experiment
        if experiment and confirm(self, f"Delete “{experiment.title}” and its texts?", "Delete it"):
            with telling_failure(self):
                store.delete_experiment(experiment)
                self._sweeps.show(next(map(store.with_samples, store.list_experiments()), None))

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        sweeps, experiment = self._sweeps, self._sweeps.experiment
        self.problem.say(sweeps.problem)
        self._list_experiments()
        if sweeps.running and self.bar.isHidden():
            self.bar.begin("Writing")
        self.bar.setVisible(sweeps.running)
        self.bar.advance(sweeps.forecast)
        is_detailed = sweeps.details.isChecked()
        self.form.show_details(is_detailed)
        for widget in (self._tools, self.summary, self.texts_title, self.texts):
            widget.setVisible(experiment is not None)
        self.figure.setVisible(experiment is not None and not is_detailed)
        for detail in (self.details, self.all_figures):
            detail.setVisible(experiment is not None and is_detailed)
        self.empty.setVisible(experiment is None)
        if not experiment:
            return
        sweeps.score_draft()
        curve = Curve(experiment.samples.values())
        if sweeps.running and experiment.samples:
            self.bar.advance(Progress("Samples", len(experiment.samples), experiment.sweep.size()))
        self.resume_button.setVisible(not sweeps.running and not experiment.is_finished)
        self.refine_button.setVisible(
            not sweeps.running and experiment.is_finished and bool(curve.near_the_peak())
        )
        self.export_button.setEnabled(bool(experiment.samples) and not self.drawing.busy)
        self.delete_button.setEnabled(experiment.id is not None)
        self._describe(experiment, curve)
        self._show_curve(experiment, curve)

    def _describe(self, experiment: Experiment, curve: Curve) -> None:
        has_too_few = curve.peak("guarded_cn").shape is Shape.TOO_FEW
        reading = (
            _WRITING if has_too_few and self._sweeps.running else summary.in_plain_words(curve)
        )
        said = [reading, self._sweeps.where_the_draft_falls(curve)]
        if self._other and self._other[0].sweep.corpus != experiment.sweep.corpus:
            said.append(
                "These two experiments used different corpora, so you cannot compare the heights "
                "of their curves."
            )
        self.summary.setText(" ".join(filter(None, said)))
        best = "" if has_too_few else summary.best_temperature(curve)
        details = (best, summary.papers_claim(curve), summary.unscored_note(curve))
        self.details.setText(" ".join(filter(None, details)))
        self.figure.setAccessibleDescription(self.summary.text())
        self.all_figures.setAccessibleDescription(self.details.text())

    def _show_curve(self, experiment: Experiment, curve: Curve) -> None:
        sweeps, is_detailed = self._sweeps, self._sweeps.details.isChecked()
        figure = self.all_figures if is_detailed else self.figure
        peak = curve.peak("guarded_cn")
        best = peak.temperature if peak.is_found and not sweeps.running else None
        chosen = self._temperature if self._temperature in curve.samples else best
        chart = sweep_chart(
            [experiment, *self._other], sweeps.draft_scores(), is_plain=not is_detailed
        )
        figure.show_chart(chart, temperatures := list(curve.samples))
        figure.point_at(None if chosen is None else temperatures.index(chosen))
        if chosen is None:
            self.texts_title.setText("Click a point to read its texts." if curve.samples else "")
        else:
            self.texts_title.setText(
                f"The texts at {chosen:g}, freshest first. Unexpected words are shaded."
            )
        shown = [] if chosen is None else curve.samples[chosen]
        self.texts.show_samples(shown, experiment.sweep.corpus, is_detailed)

    def _list_experiments(self) -> None:
        experiment = self._sweeps.experiment
        if self._listed == (key := experiment and (experiment.id, experiment.title)):
            return
        self._listed = key
        try:
            listed = store.list_experiments()
        except UserError as error:
            listed = []
            self.problem.say(error)
        stored = {f"{each.id}. {each.title}": each for each in listed}
        own = next((each for each in listed if experiment and each.id == experiment.id), None)
        self.experiments.offer(
            stored if own or not experiment else {experiment.title: None, **stored}, own
        )
        others = {title: each for title, each in stored.items() if each is not own}
        beside = next(
            (each for each in others.values() if each.id in [o.id for o in self._other]), None
        )
        self.compared.offer({"Nothing": None, **others}, beside)
        self._other = self._other if beside else []

    def _lay_out(self) -> None:
        settings = QWidget()
        left = column(settings, (14, 14, 14, 12), spacing=10)
        switches = map(action_button, (self._sweeps.follow, self._sweeps.details))
        left.add(self.form, row(self.run_button, None, *switches), self.setup, None)
        left_panel = frame("left_panel")
        left_panel.setFixedWidth(_FORM_IN_LINES * self.fontMetrics().height())
        column(left_panel).addWidget(scrolling(settings))
        self._tools = QWidget()
        buttons = (self.resume_button, self.refine_button, self.export_button, self.delete_button)
        self._tools.setLayout(row(self.experiments, self.compared, None, *buttons))
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for figure in (self.figure, self.all_figures):
            figure.setMinimumHeight(15 * self.fontMetrics().height())
            figure.hide()  # or the window would grow to fit both before one is chosen
        page = QWidget()
        right = column(page, (14, 14, 20, 10), spacing=8)
        right.add(self._tools, self.bar, self.problem, (self.empty, 1), self.summary, self.details)
        right.add((self.figure, 3), (self.all_figures, 4), self.texts_title, (self.texts, 2))
        self.setLayout(row(left_panel, page))
