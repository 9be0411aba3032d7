"""The experiment in hand, for the Temperature screen and for Write alike."""

from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from cnstudio.errors import UserError
from cnstudio.inference.catalogue import Role, default_model
from cnstudio.inference.installed import named_generator
from cnstudio.progress import Forecast
from cnstudio.scoring.scores import MIN_WORDS, SENSELESS, Scores
from cnstudio.store.settings import read_setting, write_setting
from cnstudio.temperature.curve import Curve
from cnstudio.temperature.jobs import RunSweep
from cnstudio.temperature.store import Experiment, list_experiments, with_samples
from cnstudio.temperature.sweep import Sample, Sweep, draft_ending
from cnstudio.text.words import count_words
from cnstudio.ui.models.preparation import Preparation
from cnstudio.ui.widgets.controls import one_shot
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.ui.write.scores.live_scores import LiveScores
from cnstudio.worker.messages import Priority

_IDLE_MS = 4000
_DETAILS = "temperature details"


class SweepController(QObject):
    changed = Signal()
    draft_scored = Signal()

    def __init__(self, parent: QObject, jobs: Jobs, live: LiveScores) -> None:
        super().__init__(parent)
        self.experiment: Experiment | None = None
        self.problem = ""
        self.forecast: Forecast | None = None
        self.download = Preparation(self, (default_model(Role.GENERATOR),))
        self.follow = QAction("Follow my draft", self, checkable=True)
        self.follow.setToolTip("Rerun the experiment on the draft's ending whenever you pause")
        self.details = QAction("Details", self, checkable=True)
        self.details.setToolTip("Show every score, the sampler's settings and the paper's claim")
        self._live = live
        self._running: Experiment | None = None
        self._slot = JobSlot(jobs, Priority.BACKGROUND)
        self._slot.report_to(updated=self._keep, done=lambda: self.stop())
        self._slot.failed.connect(lambda error: self.stop(str(error)))
        self._idle = one_shot(self, _IDLE_MS, self._follow_draft)
        self.follow.toggled.connect(self._make_way)
        live.edited.connect(self._make_way)
        live.measured.connect(self.draft_scored)
        with suppress(UserError):  # the screen says what is wrong
            self.details.setChecked(bool(read_setting(_DETAILS)))
            self.experiment = next(map(with_samples, list_experiments()), None)
        self.details.toggled.connect(self._remember_details)

    @property
    def running(self) -> bool:
        return self._running is not None

    @property
    def model(self) -> str:
        return (
            self.experiment.sweep.model
            if self.experiment
            else default_model(Role.GENERATOR).identity
        )

    def draft(self) -> str:
        return draft_ending(self._live.request().text)

    def score_draft(self) -> None:
        """Its scoring is off after a study's run, and if the app opened on Study."""
        if not self._live.is_on:
            self._live.switch(True)

    def draft_scores(self) -> Scores | None:
        """If they can be set beside the experiment's: those of sense, against the same corpus."""
        draft, experiment = self._live.draft, self.experiment
        if not (draft and experiment and draft.is_whole) or draft.scores.verdict in (
            None,
            *SENSELESS,
        ):
            return None
        made_with = {each.scores.provenance for each in experiment.samples.values()}
        return draft.scores if draft.scores.provenance in made_with else None

    def where_the_draft_falls(self, curve: Curve) -> str:
        if not (scores := self.draft_scores()):
            return ""
        if (like := curve.temperature_like(scores)) is None:
            return "Your draft lies outside the range of these texts."
        return f"Your draft is as surprising as this model at a temperature of {like:.1f}."

    def show(self, experiment: Experiment | None) -> None:
        self.follow.setChecked(False)
        self.experiment = experiment
        self.stop()

    def forget(self, deleted: set[int]) -> None:
        if self.experiment and self.experiment.id in deleted:
            self.show(None)

    def begin(self, sweep: Sweep) -> None:
        self.show(Experiment(sweep, named_generator(sweep.model).title))
        self.resume()

    def resume(self) -> None:
        if self.experiment:
            self._run(self.experiment)

    def refine(self) -> None:
        if self.experiment and (near := Curve(self.experiment.samples.values()).near_the_peak()):
            self.experiment.refine(near)
            self.resume()

    def stop(self, problem: str = "") -> None:
        self._slot.cancel()
        self._running, self.problem = None, problem
        self.changed.emit()

    def close(self) -> None:
        self._idle.stop()
        self._slot.disregard()
        self.download.close()

    def _remember_details(self, is_shown: bool) -> None:
        with suppress(UserError):  # the switch still holds until the app is closed
            write_setting(_DETAILS, is_shown)
        self.changed.emit()

    def _run(self, experiment: Experiment) -> None:
        self._running, self.problem, self.forecast = experiment, "", None
        done = frozenset(experiment.samples)
        self._slot.submit(RunSweep(experiment.sweep, done, forecasts=experiment.is_kept))
        self.changed.emit()

    def _keep(self, sample: Sample | Forecast) -> None:
        if not self._running:
            return
        if isinstance(sample, Forecast):
            self.forecast = sample
            self.changed.emit()
            return
        try:
            self._running.add(sample)
        except UserError as error:
            self.stop(str(error))
            return
        self.experiment = self._running  # a rerun replaces the curve only once it has a point
        self.changed.emit()

    def _make_way(self) -> None:
        """A rerun is of a draft that has now changed."""
        if self._running and not self._running.is_kept:
            self.stop()
        self._idle.start() if self.follow.isChecked() else self._idle.stop()

    def _follow_draft(self) -> None:
        draft = self.draft()
        if self.running:
            self._idle.start()
        elif self._live.is_on and count_words(draft) >= MIN_WORDS:
            before = self.experiment
            usual = before.sweep if before else Sweep(draft, self.model)
            corpus = self._live.corpus.name
            sweep = replace(usual, prompt=draft, continues=True, corpus=corpus, refinements=())
            if before and before.sweep == sweep:  # the edit was further up
                if not before.is_finished:
                    self._run(before)
                return
            try:
                self._run(Experiment(sweep, named_generator(sweep.model).title, is_kept=False))
            except UserError as error:
                self.stop(str(error))
