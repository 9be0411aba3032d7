"""The Data and Log tabs: scoring, the tables, and exporting them."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from cnstudio.errors import UserError
from cnstudio.study.export.files import FORMATS, SHAPES, export_study
from cnstudio.study.export.logs import log_table
from cnstudio.study.export.tables import StudyTable, long_table
from cnstudio.study.running.roster import Logged, log_with_reason
from cnstudio.study.scoring import OtherBasisError, outdated_notice, score_responses, unscored
from cnstudio.study.storage.study import Study
from cnstudio.ui.study.forms import FormDialog
from cnstudio.ui.widgets.controls import Notice, button, column, label, primary_button, row, tell
from cnstudio.ui.widgets.dialogs import confirm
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
_SCORING_AGAIN = (
    "Every response is scored with this computer's corpus and method, which a new version of the "
    "protocol then freezes. The present scores stay in use until the last response is done. After "
    "that only the new ones are shown, so export first if you need both."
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
        self.table = RowsView("A row for each trial")
        self.status = label(kind="muted", wrap=True)
        self.outdated = Notice()
        self.problem = Notice()
        self.bar = JobBar("Stop", self._end)
        self._score = primary_button("Score them", lambda: self._start(again=False))
        self._score_again = button("Score all again…", self._ask_again)
        self.slot = JobSlot(jobs, Priority.BACKGROUND)
        self.slot.report_to(updated=self.bar.advance, done=self._finish, failed=self._fail)
        top = row(
            (self.status, 1), self._score, self._score_again, button("Export…", self._ask_export)
        )
        layout = column(self, (0, 12, 0, 0), spacing=8)
        layout.add(top, self.bar, self.outdated, self.problem, (self.table, 1))

    def refresh(self) -> None:
        table, waiting = long_table(self._study), len(unscored(self._study))
        _show(self.table, table, _LEADING)
        outdated, is_idle = outdated_notice(self._study), not self.slot.busy
        self._score.setVisible(is_idle and bool(waiting) and not outdated)
        self._score_again.setVisible(is_idle and bool(outdated) and self._study.is_master)
        self.outdated.say(outdated if is_idle and waiting else "")
        if not table.rows:
            self.status.setText("Trials appear here once a real participant has begun.")
        else:
            left = f"Responses with no score yet: {waiting:,}." if waiting else "All are scored."
            self.status.setText(f"Trials: {len(table.rows):,}. {left}")

    def stop(self) -> None:
        self.slot.cancel()
        self.bar.hide()

    def _start(self, *, again: bool) -> None:
        for widget in (self._score, self._score_again, self.outdated, self.problem):
            widget.hide()
        self.bar.begin("Responses")
        self.slot.submit(score_responses(self._study, again=again))

    def _ask_again(self) -> None:
        if confirm(self, _SCORING_AGAIN, "Score all again"):
            self._start(again=True)

    def _end(self) -> None:
        self.stop()
        self.scored.emit()  # on which the open tab is refreshed

    def _finish(self, counts: tuple[int, int]) -> None:
        self._end()
        if crashed := counts[1]:
            self.problem.say(f"The models crashed on {crashed}.")

    def _fail(self, error: UserError) -> None:
        self._end()
        self.problem.say(error)
        if isinstance(error, OtherBasisError):
            self._score_again.setVisible(self._study.is_master)

    def _ask_export(self) -> None:
        def export(values: dict[str, Any]) -> list[Path]:
            shape, suffix = values["shape"], values["format"]
            name = f"{self._study.name} {shape}"
            if path := choose_destination(self, "Export", name, {suffix: FORMATS[suffix]}):
                return export_study(self._study, path, shape, with_text=values["with_text"])
            return []

        def report(written: list[Path]) -> None:
            if written:
                tell(self, "\n".join(["Written:", *map(str, written)]))

        dialog = FormDialog(self, "Export", _EXPORTING, "Choose where…", export)
        dialog.form.choice("shape", "Table", SHAPES)
        dialog.form.choice("format", "Format", FORMATS)
        dialog.form.tick("with_text", "With the participants' texts")
        dialog.form.fill({"with_text": True})
        dialog.submitted.connect(report)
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
        column(self, (0, 12, 0, 0), spacing=8).add(
            row(about, None, button("Log a deviation…", self._ask_deviation)), (self.table, 1)
        )

    def refresh(self) -> None:
        table = log_table(self._study)
        _show(self.table, StudyTable(table.variables, table.rows[::-1]))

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


def _show(view: RowsView, table: StudyTable, leading: tuple[str, ...] = ()) -> None:
    columns = list(dict.fromkeys([*leading, *table.columns]))
    places = list(map(table.columns.index, columns))
    view.show_rows(
        RowsModel(columns, len(table.rows), lambda at: [table.rows[at][place] for place in places])
    )
