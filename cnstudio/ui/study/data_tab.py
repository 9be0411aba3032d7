"""The Data and Log tabs: scoring, the tables, and exporting them."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QFrame

from cnstudio.errors import UserError
from cnstudio.files.cells import Cell
from cnstudio.reports.wording import counted
from cnstudio.study.export.files import FORMATS, SHAPES, check_shape, export_study
from cnstudio.study.export.logs import audit_table, log_table
from cnstudio.study.export.tables import long_table
from cnstudio.study.export.variables import StudyTable
from cnstudio.study.protocol.checks import PAUSE_THRESHOLDS
from cnstudio.study.running.log import log_with_reason
from cnstudio.study.running.roster import Logged
from cnstudio.study.scoring import OtherBasisError, outdated_notice, score_responses, unscored
from cnstudio.study.storage.records import shown_time
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import current_protocol
from cnstudio.ui.study.destinations import choose_private_destination
from cnstudio.ui.study.forms import reason_dialog
from cnstudio.ui.study.passphrases import ProvenDialog
from cnstudio.ui.study.private_rows import PrivateRows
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
)
from cnstudio.ui.widgets.dialogs import confirm
from cnstudio.ui.widgets.job_bar import JobBar
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.ui.widgets.rows_view import RowsModel, RowsView
from cnstudio.ui.widgets.waiting import (
    StoppedError,
    after_showing,
    waited_for,
    waited_with_progress,
)
from cnstudio.worker.messages import Priority

_LEADING = (
    "participant",
    "group",
    "arm",
    "visit",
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
    "The exported file is not encrypted. If someone withdraws later, CN Studio cannot erase them "
    "from it, but it will tell you where the file was saved. A codebook that explains each column "
    "comes with it."
)
_ABOUT_THE_LOG = "What happened to participants. A withdrawal erases that participant's entries."
_ABOUT_THE_AUDIT = (
    "Who did what, on every laptop whose bundles have been merged here. Nothing in it is ever "
    "erased."
)


class DataTab(QFrame):
    changed = Signal()  # scoring again makes a version

    def __init__(self, study: Study, jobs: Jobs, reveal: QCheckBox) -> None:
        super().__init__()
        self._study = study
        self._is_stale = False
        self._showing = after_showing(self, self._catch_up)
        self.table = PrivateRows("A row for each trial", reveal)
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
        self.table.empty()
        # Scoring may end while someone types on another screen, where a wait would take their keys.
        self._is_stale = not self.isVisible()
        if self._is_stale:
            return
        waiting = len(waited_for(self, "Reading", partial(self._study.remembered, unscored)))
        outdated, is_idle = outdated_notice(self._study), not self.slot.busy
        self._score.setVisible(is_idle and bool(waiting) and not outdated)
        self._score_again.setVisible(is_idle and bool(outdated) and self._study.is_master)
        self.outdated.say(outdated if is_idle and waiting else "")
        self.status.clear()
        try:
            table = waited_with_progress(
                self, "Reading", lambda to: self._study.remembered(long_table, report=to)
            )
        except StoppedError as error:
            self.status.setText(f"{error} To see the trials, leave this tab and come back.")
            return
        _show(self.table, table, _LEADING)
        if not table.rows:
            self.status.setText("Trials appear here once a real participant has begun.")
        else:
            left = (
                f"{counted(waiting, 'response')} left to score." if waiting else "All are scored."
            )
            self.status.setText(f"{counted(len(table.rows), 'trial')}. {left}")

    def showEvent(self, event: QShowEvent) -> None:
        self._showing.start()

    def _catch_up(self) -> None:
        with telling_failure(self):
            if self._is_stale:
                self.refresh()

    def stop(self) -> None:
        self.slot.cancel()
        self.bar.hide()

    def _start(self, *, again: bool) -> None:
        for widget in (self._score, self._score_again, self.outdated, self.problem):
            widget.hide()
        self.bar.begin("Scoring the responses")
        self.slot.submit(score_responses(self._study, again=again))

    def _ask_again(self) -> None:
        if confirm(self, _SCORING_AGAIN, "Score all again"):
            self._start(again=True)

    def _end(self) -> None:
        self.stop()
        self.changed.emit()  # on which the open tab is refreshed

    def _finish(self, counts: tuple[int, int]) -> None:
        self._end()
        if crashed := counts[1]:
            self.problem.say(
                f"The models crashed on {crashed} of the responses, which have no score."
            )

    def _fail(self, error: UserError) -> None:
        self._end()
        self.problem.say(error)
        if isinstance(error, OtherBasisError):
            self._score_again.setVisible(self._study.is_master)

    def _ask_export(self) -> None:
        def export(values: dict[str, Any]) -> list[Path]:
            shape, suffix = values["shape"], values["format"]
            check_shape(shape, with_text=values["with_text"])
            name = f"{self._study.name} {shape}"
            if path := choose_private_destination(self, "Export", name, {suffix: FORMATS[suffix]}):
                options = {name: values[name] for name in ("with_text", "pause")}
                write = partial(export_study, self._study, path, shape, **options)
                return waited_with_progress(dialog, "Exporting", lambda to: write(report=to))
            return []

        def report(written: list[Path]) -> None:
            if written:
                tell(self, "\n".join(["Written:", *map(str, written)]))

        dialog = ProvenDialog(self, self._study, "Export", _EXPORTING, "Choose where…", export)
        dialog.form.choice("shape", "Table", SHAPES)
        dialog.form.choice("format", "Format", FORMATS)
        dialog.form.number("pause", "A pause is at least", PAUSE_THRESHOLDS, " ms")
        dialog.form.tick("with_text", "Include what the participants wrote")
        dialog.form.fill({"pause": current_protocol(self._study).pause_milliseconds})
        dialog.submitted.connect(report)
        dialog.open()


class LogTab(QFrame):
    def __init__(self, study: Study, reveal: QCheckBox) -> None:
        super().__init__()
        self._study = study
        self.table = PrivateRows("The study's log", reveal)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.which = Choice("Show")
        self.which.offer({"Log": log_table, "Audit trail": audit_table})
        self.which.box.currentIndexChanged.connect(lambda: self.refresh())
        self._about = label(kind="muted", wrap=True)
        top = row(
            self.which,
            (self._about, 1),
            button("Log a deviation…", self._ask_deviation),
            spacing=14,
        )
        column(self, (0, 12, 0, 0), spacing=8).add(top, (self.table, 1))

    def refresh(self) -> None:
        self.table.empty()
        table = waited_for(self, "Reading", partial(self.which.value, self._study))
        rows: list[list[Cell]] = [[shown_time(str(time)), *rest] for time, *rest in table.rows]
        _show(self.table, StudyTable(table.variables, rows[::-1]))
        self._about.setText(_ABOUT_THE_LOG if self.which.value is log_table else _ABOUT_THE_AUDIT)

    def _ask_deviation(self) -> None:
        about = (
            "This is for the study as a whole. If it is about one participant, log it under "
            "Participants, so that it is erased if they withdraw."
        )
        add = partial(log_with_reason, self._study, None, Logged.DEVIATION)
        dialog = reason_dialog(self, "Log a deviation", about, "Log it", add)
        dialog.accepted.connect(self.refresh)
        dialog.open()


def _show(view: RowsView, table: StudyTable, leading: tuple[str, ...] = ()) -> None:
    columns = list(dict.fromkeys([*filter(table.columns.__contains__, leading), *table.columns]))
    places = list(map(table.columns.index, columns))
    view.show_rows(
        RowsModel(columns, len(table.rows), lambda at: [table.rows[at][place] for place in places])
    )
