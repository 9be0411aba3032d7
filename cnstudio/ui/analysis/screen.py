"""From a table or a study to a results section. The report follows the options as they change."""

from collections.abc import Sequence
from functools import partial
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
from cnstudio.ui.analysis.judging_form import JudgingForm
from cnstudio.ui.analysis.power_form import PowerForm
from cnstudio.ui.analysis.prediction_form import PredictionForm
from cnstudio.ui.analysis.rating_form import RatingForm
from cnstudio.ui.analysis.results import Results
from cnstudio.ui.widgets.controls import Choice, button, column, label, one_shot, row, scrolling
from cnstudio.ui.widgets.dialogs import choose_file
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.ui.widgets.lazy_page import LazyPage
from cnstudio.ui.widgets.waiting import (
    StoppedError,
    after_showing,
    waited_for,
    waited_with_progress,
)
from cnstudio.worker.messages import Priority

EXAMPLE = RESOURCES / "simulated-study.csv"
_SETTLING_MS = 350
_FORM_IN_LINES = 18
_FORMS: dict[str, type[AnalysisForm]] = {
    "Group by condition": GroupsForm,
    "Validation": ValidationForm,
    "Blind rating": RatingForm,
    "Power": PowerForm,
    "Rating model": PredictionForm,
}
_NOTHING = Dataset.of("", [], [])
_EMPTY = (
    "Drop a table here or open one above, or unlock a study on the Study screen.\n\n"
    "A table (CSV, Excel, OpenDocument, SPSS or JSON Lines) has a row for each text. It may "
    "hold scores already, or only the texts. It is only read, and nothing leaves this computer."
)


def _read(source: Source) -> Dataset:
    dataset = source.dataset()
    dataset.number_columns()  # which is slow the first time, and which the forms ask for
    return dataset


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
        self._forms = [LazyPage(each, self._set_up) for each in _FORMS.values()]
        self.tabs, self._pages = QTabBar(expanding=False, drawBase=False), QStackedWidget()
        self.tabs.setAccessibleName("Analysis")
        self.results = Results(jobs, lambda: self.source if self._needs_data() else None)
        self._settling = one_shot(self, _SETTLING_MS, self._run)
        self._showing = after_showing(self, self._bring_up_to_date)
        self._reading = JobSlot(jobs, Priority.BRIEF)
        self._reading.report_to(done=self._use, failed=self._refuse)
        self._lay_out()
        self.tabs.currentChanged.connect(self._show_tab)
        self.text_column.box.activated.connect(self._read_again)
        self.codes_question.answered.connect(self._read_again)
        self.results.wanted_again.connect(self._run)
        self._use(None)
        self.study_button.hide()

    @property
    def form(self) -> AnalysisForm:
        return self._forms[self.tabs.currentIndex()].content

    @property
    def is_busy(self) -> bool:
        is_about_to = self._settling.isActive() or self._showing.isActive()
        return is_about_to or self._reading.busy or self.results.is_busy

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
        self._showing.start()

    def _bring_up_to_date(self) -> None:
        if self._study and self._wants_study and not self.source:
            self._use_the_study()
        else:
            self._offer_data()  # a corpus may have been built since

    def _needs_data(self) -> bool:
        return _FORMS[self.tabs.tabText(self.tabs.currentIndex())].needs_data

    def _set_up(self, form: AnalysisForm) -> None:
        form.changed.connect(self._unsettle)
        if isinstance(form, JudgingForm):
            form.rated.connect(self._show_data)
        if isinstance(form, PredictionForm):
            self.results.ended.connect(form.take_report)
        form.show_source(self.source)
        form.show_dataset(self.dataset)

    def _offer_data(self) -> None:
        for form in filter(None, (page.built for page in self._forms)):
            form.show_source(self.source)
            form.show_dataset(self.dataset)

    def _use_the_study(self) -> None:
        assert self._study
        self._wants_study = True
        self.study_button.hide()
        try:
            self._use(waited_with_progress(self, "Reading", partial(StudySource, self._study)))
        except StoppedError:
            self._wants_study = False
            self.study_button.show()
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
        self._show_data()

    def _show_data(self) -> None:
        try:
            source = self.source
            dataset = waited_for(self, "Reading", partial(_read, source)) if source else _NOTHING
            self.dataset = dataset
            self._offer_data()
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
        is_ready = self.source or not self._needs_data()
        # A copy, as it is sent on another thread while more may be measured.
        job = self.form.job(self.dataset, dict(self.results.memory)) if is_ready else _EMPTY
        if isinstance(job, str):
            self.results.show_message(job)
        else:
            self.results.run(job)

    def _lay_out(self) -> None:
        for title, form in zip(_FORMS, self._forms, strict=True):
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
