"""From a table or a study to a results section. The report follows the options as they change."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabBar

from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.jobs import OpenTable
from cnstudio.analysis.missing_codes import Codes
from cnstudio.analysis.sources import Source
from cnstudio.analysis.study_source import StudySource
from cnstudio.errors import UserError
from cnstudio.files.tables import TABLE_SUFFIXES
from cnstudio.locations import RESOURCES
from cnstudio.reports.wording import counted
from cnstudio.study.storage.study import Study
from cnstudio.ui.analysis.codes_question import CodesQuestion
from cnstudio.ui.analysis.fields import AnalysisForm
from cnstudio.ui.analysis.forms import GroupsForm, ValidationForm
from cnstudio.ui.analysis.power_form import PowerForm
from cnstudio.ui.analysis.prediction_form import PredictionForm
from cnstudio.ui.analysis.rating_form import RatingForm
from cnstudio.ui.analysis.results import Results
from cnstudio.ui.widgets.controls import Choice, button, column, label, one_shot, row, scrolling
from cnstudio.ui.widgets.dialogs import choose_file
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.ui.widgets.waiting import waited_for
from cnstudio.worker.messages import Priority

EXAMPLE = RESOURCES / "simulated-study.csv"
_SETTLING_MS = 350
_FORM_IN_LINES = 18
_NOTHING = Dataset.of("", [], [])
_EMPTY = (
    "Drop a table here or open one above, or unlock a study on the Study screen.\n\n"
    "A table (CSV, Excel, OpenDocument, SPSS or JSON Lines) has a row for each text. It may "
    "hold scores already, or only the texts. It is only read, and nothing leaves this computer."
)


class AnalysisScreen(QFrame):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.setObjectName("page")
        self.source: Source | None = None
        self.dataset = _NOTHING
        self._study: Study | None = None
        self._wants_study = True  # until a table is opened
        self.open_button = button("Open a table…", self._choose_table)
        self.study_button = button("Use the study", self._use_the_study)
        self.example_button = button("Try simulated data", lambda: self.open_files([EXAMPLE]))
        self.summary = label(kind="muted")
        self.summary.setMinimumWidth(1)
        self.text_column = Choice("Text column")
        self.codes_question = CodesQuestion()
        self.groups, self.validation = GroupsForm(), ValidationForm()
        self.rating, self.power = RatingForm(), PowerForm()
        self.prediction = PredictionForm()
        self._forms: dict[str, AnalysisForm] = {
            "Group by condition": self.groups,
            "Validation": self.validation,
            "Blind rating": self.rating,
            "Power": self.power,
            "Rating model": self.prediction,
        }
        self.tabs, self._pages = QTabBar(expanding=False, drawBase=False), QStackedWidget()
        self.tabs.setAccessibleName("Analysis")
        self.results = Results(jobs, lambda: self.source if self.form.needs_data else None)
        self._settling = one_shot(self, _SETTLING_MS, self._run)
        self._reading = JobSlot(jobs, Priority.BRIEF)
        self._reading.report_to(done=self._use, failed=self._refuse)
        self._lay_out()
        self.tabs.currentChanged.connect(self._show_tab)
        self.text_column.box.activated.connect(self._read_again)
        self.codes_question.answered.connect(self._read_again)
        self.rating.rated.connect(self._show_data)
        self.prediction.rated.connect(self._show_data)
        self.results.ended.connect(self.prediction.take_report)
        self.results.wanted_again.connect(self._run)
        for form in self._forms.values():
            form.changed.connect(self._unsettle)
        self._use(None)
        self.study_button.hide()

    @property
    def form(self) -> AnalysisForm:
        return list(self._forms.values())[self.tabs.currentIndex()]

    @property
    def is_busy(self) -> bool:
        return self._reading.busy or self._settling.isActive() or self.results.is_busy

    def use_study(self, study: Study | None) -> None:
        """Call it again whenever the study changes. It is read once this screen is in view."""
        self._wants_study |= study is not None and study is not self._study
        self._study = study
        if isinstance(self.source, StudySource) or (study and self._wants_study):
            self._use(None)
        self.study_button.setVisible(bool(study) and not self._wants_study)
        if study and self._wants_study and self.isVisible():
            self._use_the_study()

    def open_files(self, paths: Sequence[Path]) -> None:
        self._wants_study = False
        self.study_button.setVisible(self._study is not None)
        self._use(None)
        if len(paths) > 1:
            self._refuse(UserError("Open one table at a time. Score files can join several."))
            return
        self.summary.setText(f"Reading {paths[0].name}…")
        self.codes_question.codes = Codes()
        self._reading.submit(OpenTable(paths[0], None, Codes()))

    def showEvent(self, event: QShowEvent) -> None:
        if self._study and self._wants_study and not self.source:
            self._use_the_study()
        for form in self._forms.values():  # a corpus may have been built since
            form.show_dataset(self.dataset)

    def _use_the_study(self) -> None:
        self._wants_study = True
        self.study_button.hide()
        try:
            study = self._study
            self._use(waited_for(self, "Reading", lambda: StudySource(study)) if study else None)
        except UserError as error:
            self._refuse(error)

    def _choose_table(self) -> None:
        if chosen := choose_file(self, "Open a table", "Tables", TABLE_SUFFIXES):
            self.open_files([chosen])

    def _read_again(self) -> None:
        if self.source:
            chosen, codes = self.text_column.value or None, self.codes_question.codes
            self._reading.submit(OpenTable(self.source.path, chosen, codes))

    def _refuse(self, error: UserError) -> None:
        self._use(None)
        self.results.show_message(str(error), is_problem=True)

    def _use(self, source: Source | None) -> None:
        self._reading.disregard()
        self.source = source
        self.example_button.setVisible(source is None)
        self.results.forget()
        for form in (self.groups, self.validation):
            form.corpus.clear()  # or the last table's would replace this one's own scores
        self._show_data()

    def _show_data(self) -> None:
        try:
            dataset = waited_for(self, "Reading", self.source.dataset) if self.source else _NOTHING
            self.dataset = dataset
            for judging in (self.rating, self.prediction):
                judging.show_source(self.source)
            for form in (self.groups, self.validation):
                form.show_dataset(dataset)
                form.setEnabled(self.source is not None)
            self.prediction.show_dataset(dataset)
        except UserError as error:
            self._refuse(error)
            return
        self.codes_question.ask(dataset.unclear_codes)
        rows = counted(len(dataset.rows), "row")
        self.summary.setText(f"{dataset.name}: {rows}" if self.source else "")
        names = {
            name: name for name in (self.source.unrated if self.source else dataset).columns if name
        }
        self.text_column.offer(
            names if dataset.text_column else {"None": "", **names}, dataset.text_column
        )
        self.text_column.setVisible(bool(self.source and not dataset.frozen))
        self._run()

    def _show_tab(self, number: int) -> None:
        self._pages.setCurrentIndex(number)
        self.results.show_message("")
        self._run()

    def _unsettle(self) -> None:
        self.results.save_button.setEnabled(False)
        self._settling.start()

    def _run(self) -> None:
        self._settling.stop()
        is_ready = self.source or not self.form.needs_data
        # A copy, as it is sent on another thread while more may be measured.
        job = self.form.job(self.dataset, dict(self.results.memory)) if is_ready else _EMPTY
        if isinstance(job, str):
            self.results.show_message(job)
        else:
            self.results.run(job)

    def _lay_out(self) -> None:
        for title, form in self._forms.items():
            self.tabs.addTab(title)
            self._pages.addWidget(area := scrolling(form))
            for widget in (area.viewport(), form):
                widget.setAutoFillBackground(False)
            area.setStyleSheet("QScrollArea { background: transparent; }")
        self._pages.setFixedWidth(_FORM_IN_LINES * self.fontMetrics().height())
        top = row(
            self.open_button,
            self.study_button,
            self.example_button,
            (self.summary, 1),
            self.text_column,
            spacing=10,
        )
        body = row(self._pages, (self.results, 1))
        column(self, (20, 14, 20, 12), spacing=6).add(
            top, self.codes_question, self.tabs, (body, 1)
        )
