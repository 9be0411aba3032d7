"""Running an analysis, showing what comes of it, and saving its report."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from cnstudio.analysis.jobs import MakeReportFiles
from cnstudio.analysis.report_files import write_folder
from cnstudio.analysis.session import Memory
from cnstudio.analysis.sources import Source, exporting_from
from cnstudio.batch.loop import Measured
from cnstudio.errors import UserError
from cnstudio.reports.document import Heading, Report
from cnstudio.ui.analysis.exporting import when_allowed
from cnstudio.ui.analysis.report_view import ReportView
from cnstudio.ui.widgets.controls import (
    Choice,
    Notice,
    button,
    column,
    label,
    primary_button,
    row,
    tell,
    telling_failure,
    tooltip,
)
from cnstudio.ui.widgets.dialogs import choose_folder
from cnstudio.ui.widgets.job_bar import JobBar
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.ui.widgets.waiting import waited_for
from cnstudio.worker.messages import Job, Priority


class Results(QWidget):
    wanted_again = Signal()
    ended = Signal(object)  # with the report, or with None if there will be none

    def __init__(self, jobs: Jobs, source: Callable[[], Source | None]) -> None:
        """`source` gives what the report in view is about, if anything."""
        super().__init__()
        self.memory: Memory = {}
        self.view = ReportView(jobs)
        self.message = Notice("muted")
        self.problem = Notice()
        self.bar = JobBar("Stop", self._stop)
        self.part = Choice("Go to")
        self.part.box.setMaximumWidth(20 * self.fontMetrics().height())
        self.part.box.setPlaceholderText("A section…")
        self.part.box.activated.connect(self._go_to_part)
        self.saved = label(kind="muted")
        self.saved.setMinimumWidth(1)
        self.folder_button = button("Show the folder", self._show_folder)
        self.again_button = button("Go on", self.wanted_again.emit)
        self.save_button = primary_button(
            "Save report…",
            lambda: when_allowed(self, source(), "Save the report", self._choose_folder),
        )
        self.save_button.setToolTip(tooltip("A folder with the report as HTML and Word"))
        self._source = source
        self._folder = Path()
        self._saving_from: Source | None = None
        self._analysing = JobSlot(jobs, Priority.AWAITED)
        self._analysing.report_to(updated=self._advance, done=self._show_report)
        self._analysing.failed.connect(lambda error: self.show_message(str(error), is_problem=True))
        self._saving = JobSlot(jobs, Priority.BRIEF)
        self._saving.updated.connect(self.bar.advance)
        self._saving.done.connect(self._write)
        self._saving.failed.connect(self._fail_to_save)
        self._lay_out()

    @property
    def is_busy(self) -> bool:
        return self._analysing.busy or self._saving.busy

    def run(self, job: Job) -> None:
        """The last report stays in view meanwhile, but can no longer be saved."""
        self._analysing.submit(job)
        self.bar.begin("Analysing")
        for widget in (self.message, self.problem):
            widget.say()
        self._show_controls()

    def show_message(self, text: str, *, is_problem: bool = False) -> None:
        self._analysing.cancel()
        self.view.show_report(None)
        self.message.say("" if is_problem else text)
        self.problem.say(text if is_problem else "")
        self._show_controls()
        self.ended.emit(None)

    def forget(self) -> None:
        """Everything that came from the data."""
        self.memory, self._saving_from = {}, None
        self._saving.cancel()
        self.show_message("")

    def _advance(self, update: object) -> None:
        if isinstance(update, Measured):
            self.memory[update.key] = update.value
        elif isinstance(update, Report):  # all but its slow part
            self.view.show_report(update)
        self.bar.advance(update)

    def _show_report(self, report: Report) -> None:
        self.view.show_report(report)
        self._show_controls()
        self.ended.emit(report)

    def _go_to_part(self) -> None:
        self.view.scrollToAnchor(self.part.value)
        self.part.box.setCurrentIndex(-1)  # as the reader will scroll on from there

    def _stop(self) -> None:
        if self._saving.busy:
            self._saving.cancel()
            self._show_controls()
        else:
            self.show_message("Stopped. The scores so far are kept while these data are open.")
            self.again_button.show()

    def _choose_folder(self) -> None:
        parent = choose_folder(self, "Choose where to put the report's folder")
        if not (parent and (report := self.view.report)):
            return
        self._saving_from = source = self._source()
        name = f"{source.path.stem} - {report.title}" if source else report.title
        self._folder, number = parent / name, 1
        while self._folder.exists():
            self._folder = parent / f"{name} {(number := number + 1)}"
        self.view.setFocus()  # or it would pass from the disabled button to the rail
        self._saving.submit(MakeReportFiles(report))
        self.bar.begin("Saving")
        self._show_controls()

    def _write(self, files: dict[str, bytes]) -> None:
        def write() -> None:
            with exporting_from(self._saving_from, self._folder, "report and its data"):
                write_folder(self._folder, files)

        self._show_controls()
        with telling_failure(self):
            waited_for(self, "Saving", write)
            self.saved.setText(f"Saved in “{self._folder.name}”.")
            self.folder_button.show()

    def _fail_to_save(self, error: UserError) -> None:
        self._show_controls()
        tell(self, str(error))

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._folder))

    def _show_controls(self) -> None:
        is_shown = not (self.message.text() or self.problem.text())
        self.view.setVisible(is_shown)
        self.bar.setVisible(self.is_busy)
        blocks = self.view.report.numbered() if self.view.report else ()
        parts = {
            each.text: f"part-{number}" for number, each in blocks if isinstance(each, Heading)
        }
        self.part.offer(parts)
        self.part.setVisible(len(parts) > 1 and not self.is_busy)
        self.save_button.setEnabled(self.view.report is not None and not self.is_busy)
        self.saved.clear()
        self.folder_button.hide()
        self.again_button.hide()

    def _lay_out(self) -> None:
        layout = column(self, (18, 8, 0, 0), spacing=8)
        layout.addWidget(self.view, 1)
        for widget in (self.message, self.problem):
            widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
            widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            widget.setContentsMargins(90, 0, 90, 0)
            layout.addWidget(widget, 1)
        foot = row(
            self.part,
            (self.bar, 100),
            None,
            self.saved,
            self.folder_button,
            self.again_button,
            self.save_button,
            spacing=12,
        )
        layout.addLayout(foot)
