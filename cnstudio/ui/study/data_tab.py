"""The Data and Log tabs: scoring, the tables, and exporting them."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from cnstudio.errors import UserError
from cnstudio.scoring.scores import Scores
from cnstudio.study.export.files import FORMATS, SHAPES, export_study
from cnstudio.study.export.logs import log_table
from cnstudio.study.export.tables import Sheet, long_table
from cnstudio.study.running.roster import Logged, log_with_reason
from cnstudio.study.scoring import Scoring, unscored
from cnstudio.study.storage.study import Study
from cnstudio.ui.study.forms import FormDialog
from cnstudio.ui.widgets.controls import Notice, button, column, label, primary_button, row, tell
from cnstudio.ui.widgets.job_bar import JobBar
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.ui.widgets.rows_view import RowsModel, RowsView
from cnstudio.ui.widgets.save_dialog import choose_destination
from cnstudio.worker.messages import Priority

_LEADING = (
    "participant",
    "group",
    "condition",
    "words",
    "guarded_cn",
    "cn",
    "dsi",
    "status",
    "text",
)
_EXPORTING = (
    "The file is not encrypted, and a withdrawal cannot reach it. The study notes where it went. "
    "It comes with a codebook."
)


class DataTab(QFrame):
    scored = Signal()

    def __init__(self, study: Study, jobs: Jobs) -> None:
        super().__init__()
        self._study = study
        self.scoring: Scoring | None = None
        self.table = RowsView("A row for each trial")
        self.status = label(kind="muted", wrap=True)
        self.problem = Notice()
        self.bar = JobBar("Stop", self._stop_and_show)
        self._score = primary_button("Score them", self._start)
        self.slot = JobSlot(jobs, Priority.BACKGROUND)
        self.slot.done.connect(self._take)
        self.slot.failed.connect(self._take)
        top = row(self.status, self._score, button("Export…", self._ask_export))
        top.setStretchFactor(self.status, 1)
        layout = column(self, (0, 12, 0, 0), spacing=8)
        layout.addLayout(top)
        for widget in (self.bar, self.problem):
            layout.addWidget(widget)
        layout.addWidget(self.table, 1)

    def refresh(self) -> None:
        sheet, waiting = long_table(self._study), len(unscored(self._study))
        _show(self.table, sheet, _LEADING)
        self._score.setVisible(bool(waiting) and not self.scoring)
        if not sheet.rows:
            self.status.setText("Trials appear here once a real participant has begun.")
        else:
            left = f"Responses with no score yet: {waiting:,}." if waiting else "All are scored."
            self.status.setText(f"Trials: {len(sheet.rows):,}. {left}")

    def stop(self) -> None:
        if self.scoring:
            self.scoring = None
            self.slot.cancel()
            self.bar.hide()

    def _stop_and_show(self) -> None:
        self.stop()
        self.refresh()
        self.scored.emit()

    def _start(self) -> None:
        with self.problem.catching():
            self.scoring = Scoring(self._study)
            self._score.hide()
            self.bar.begin("Responses")
            self._submit(self.scoring)

    def _submit(self, scoring: Scoring) -> None:
        if job := scoring.next_job():
            self.slot.submit(job)
        else:
            self._stop_and_show()
            self.problem.say(f"The models crashed on {scoring.crashes}." * bool(scoring.crashes))

    def _take(self, result: Scores | UserError) -> None:
        assert self.scoring
        try:
            if isinstance(result, UserError):
                self.scoring.take_failure(result)
            else:
                self.scoring.take(result)
        except UserError as error:
            self._stop_and_show()
            self.problem.say(error)
        else:
            self.bar.advance(self.scoring.progress)
            self._submit(self.scoring)

    def _ask_export(self) -> None:
        written: list[Path] = []

        def export(values: dict[str, Any]) -> None:
            name, kinds = (
                f"{self._study.name} {values['shape']}",
                {values["format"]: FORMATS[values["format"]]},
            )
            if path := choose_destination(self, "Export", name, kinds):
                written.extend(
                    export_study(self._study, path, values["shape"], with_text=values["with_text"])
                )

        def report() -> None:
            if written:
                tell(self, "\n".join(["Written:", *map(str, written)]))

        dialog = FormDialog(self, "Export", _EXPORTING, "Choose where…", export)
        dialog.form.choice("shape", "Table", SHAPES)
        dialog.form.choice("format", "Format", FORMATS)
        dialog.form.tick("with_text", "With the participants' texts")
        dialog.form.fill({"with_text": True})
        dialog.accepted.connect(report)
        dialog.open()


class LogTab(QFrame):
    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study
        self.table = RowsView("The study's log")
        self.table.horizontalHeader().setStretchLastSection(True)
        about = label(
            "Nothing in the log can be changed. A withdrawal erases that participant's entries.",
            "muted",
        )
        layout = column(self, (0, 12, 0, 0), spacing=8)
        layout.addLayout(row(about, None, button("Log a deviation…", self._ask_deviation)))
        layout.addWidget(self.table, 1)

    def refresh(self) -> None:
        sheet = log_table(self._study)
        _show(self.table, Sheet(sheet.variables, sheet.rows[::-1]))

    def _ask_deviation(self) -> None:
        def add(values: dict[str, Any]) -> None:
            log_with_reason(self._study, None, Logged.DEVIATION, values["reason"])
            self.refresh()

        about = (
            "Of the study as a whole. Log one participant's under Participants, so that it is "
            "erased with them."
        )
        dialog = FormDialog(self, "Log a deviation", about, "Log it", add)
        dialog.form.line("reason", "What happened", "No names")
        dialog.open()


def _show(view: RowsView, sheet: Sheet, leading: tuple[str, ...] = ()) -> None:
    columns = list(dict.fromkeys([*leading, *sheet.columns]))
    places = list(map(sheet.columns.index, columns))
    view.show_rows(
        RowsModel(columns, len(sheet.rows), lambda at: [sheet.rows[at][place] for place in places])
    )
