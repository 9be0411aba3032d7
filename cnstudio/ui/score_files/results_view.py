"""A batch's table, beside its texts on the plane and the text of the chosen row."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLineEdit, QPlainTextEdit, QWidget

from cnstudio.batch.batch import Batch
from cnstudio.batch.results import RANKABLE, Results
from cnstudio.files.cells import Cell, Row
from cnstudio.files.export import check_exportable, export_table
from cnstudio.reference.norms import Norms
from cnstudio.reports import wording
from cnstudio.scoring.scores import Status, Verdict
from cnstudio.text.search import search_pattern
from cnstudio.ui.widgets.controls import (
    Choice,
    button,
    column,
    frame,
    label,
    one_shot,
    row,
    telling_failure,
)
from cnstudio.ui.widgets.plane import Plane
from cnstudio.ui.widgets.rows_view import RowsModel, RowsView
from cnstudio.ui.widgets.save_dialog import choose_destination
from cnstudio.ui.widgets.waiting import waited_for

_KINDS = {".xlsx": "Excel", ".csv": "CSV", ".jsonl": "JSON Lines"}
# The columns that come first, by the main score. Not every corpus gives the guarded ones.
_FIRST = {
    "guarded_cn": ("guarded_cn", "verdict", "dsi", "predicted_rating"),
    "cn": ("cn", "dsi", "surprise", "coherence"),
    "dsi": ("dsi", "predicted_rating"),
}
_UNSCORED = "unscored"
_SIDE_IN_LINES = 19
_FILTER_PAUSE_MS = 200
_SHOWN_CHARACTERS = 20_000


class _RankedRow(Sequence[Cell]):
    """The rank, and then cells that are worked out only if they are read, so ranking is quick."""

    def __init__(self, rank: int | None, length: int, cells: Callable[[], Row]) -> None:
        self._rank, self._length, self._make = rank, length, cells
        self._cells: Row = ()

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, place: Any) -> Any:
        if place == 0:
            return self._rank
        self._cells = self._cells or self._make()
        return self._cells[place]


def _main_score(batch: Batch) -> str:
    if batch.corpus is None:
        return "dsi"
    with_cn = [each for each in batch.scores if each and each.cn is not None]
    return "cn" if with_cn and all(each.guarded_cn is None for each in with_cn) else "guarded_cn"


class ResultsView(QWidget):
    def __init__(self, norms: Norms) -> None:
        super().__init__()
        self.results: Results | None = None
        self.table = RowsView("Texts and their scores")
        self.search = QLineEdit(placeholderText="Filter by any text or cell")
        self.verdicts = Choice("Show")
        self.rank_by = Choice("Rank by")
        self.count = label(kind="small")
        self.export_button = button("Export…", self._export)
        self.plane = Plane(norms)
        self._key = label(
            "Your texts are the diamonds. The dots are texts from the corpus.", "small", wrap=True
        )
        self.verdict = label(kind="heading")
        self.text = QPlainTextEdit(readOnly=True)
        self._paths: list[Path] = []
        self._main_score = "guarded_cn"
        kinds = {"Every text": None, **{wording.VERDICTS[each][0]: each for each in Verdict}}
        self.verdicts.offer({**kinds, "Not scored": _UNSCORED})
        self.rank_by.offer({wording.MEASURES[name].title: name for name in RANKABLE})
        self._lay_out()
        pause = one_shot(self, _FILTER_PAUSE_MS, self._filter)
        self.search.textChanged.connect(lambda: pause.start())
        self.verdicts.box.activated.connect(self._filter)
        self.rank_by.box.activated.connect(self.show_ranking)
        self.table.chosen.connect(self._show_row)
        self.plane.picked.connect(self.table.choose)

    def show_batch(self, batch: Batch, paths: list[Path]) -> None:
        self._paths = paths
        self.rank_by.setEnabled(batch.corpus is not None)
        if batch.corpus is None:
            self.rank_by.choose("dsi")
        self.results = Results(batch, self.rank_by.value)
        self._lead_with(self.results, _main_score(batch))

    def _lead_with(self, results: Results, score: str) -> None:
        """What a reader looks for comes first here. An export keeps the input's order."""
        if self.rank_by.value == self._main_score:
            self.rank_by.choose(score)
        self._main_score, results.rank_by = score, self.rank_by.value
        table, given = results.batch.table, len(results.batch.table.columns)
        is_table = table.text_column in table.columns
        leading = [0, table.columns.index(table.text_column)] if is_table else [0]
        added = {name: place for place, name in enumerate(results.added, given)}
        first = map(added.__getitem__, _FIRST[score])
        order = list(
            dict.fromkeys([added["rank"], *leading, *first, *added.values(), *range(given)])
        )

        def cells(number: int) -> Row:
            found = results.row(number)
            if not is_table:
                found[0] = Path(str(found[0])).name
            return [found[place] for place in order]

        def fetch(number: int) -> Row:
            return _RankedRow(results.ranks[number], len(order), partial(cells, number))

        names = [results.columns[place] for place in order]
        self.table.show_rows(RowsModel(names, len(table.texts), fetch))
        verdict_width = self.fontMetrics().horizontalAdvance(f"  {Verdict.CONVENTIONAL}    ")
        self.table.setColumnWidth(order.index(added["verdict"]), verdict_width)
        self._filter()

    def show_plane(self, has_corpus: bool) -> None:
        for widget in (self.plane, self._key):
            widget.setVisible(has_corpus)

    def refresh(self) -> None:
        if self.results:
            self._rank(self.results)
            self._plot()

    def show_ranking(self) -> None:
        if self.results:
            self.results.rank_by = self.rank_by.value
            self._rank(self.results)
            self.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
            self._filter()
            self.table.fit_columns()

    def _rank(self, results: Results) -> None:
        if (score := _main_score(results.batch)) != self._main_score:
            self._lead_with(results, score)
        results.rank()
        self.table.rows.refresh_cells()
        self.export_button.setEnabled(results.batch.is_finished)

    def _filter(self) -> None:
        if not self.results:
            return
        batch, wanted, query = self.results.batch, self.verdicts.value, self.search.text().strip()
        pattern = search_pattern(query)

        def keeps(number: int) -> bool:
            scores = batch.scores[number]
            kind = scores.verdict if scores and scores.status is Status.OK else _UNSCORED
            cells = (batch.table.texts[number], *batch.table.rows[number])
            return wanted in (None, kind) and (not query or any(map(pattern.search, cells)))

        self.table.rows.keep(keeps)
        shown, every = len(self.table.rows.shown), len(batch.scores)
        self.count.setText(f"{shown:,} of {every:,}" if shown < every else "")
        self.verdict.clear()
        self.text.clear()
        self.plane.forget()
        self.table.selectRow(0)
        self._plot()

    def _plot(self) -> None:
        if self.results:
            every = self.results.batch.scores
            self.plane.show_batch(
                {n: s for n in self.table.rows.shown if (s := every[n]) and s.cn is not None}
            )

    def _show_row(self, number: int) -> None:
        if not self.results:
            return
        text, scores = self.results.batch.table.texts[number], self.results.batch.scores[number]
        more = "\n[…]" if len(text) > _SHOWN_CHARACTERS else ""
        self.text.setPlainText(text[:_SHOWN_CHARACTERS].replace("\u2029", "\n\n") + more)
        if scores and scores.cn is not None:
            self.verdict.setText(wording.reading(scores)[0])
            self.plane.show_scores(scores, is_draft=False)
        else:
            is_unscored = scores and scores.status is not Status.OK
            self.verdict.setText(
                f"Not scored: {scores.status.replace('_', ' ')}" if scores and is_unscored else ""
            )
            self.plane.forget()

    def _export(self) -> None:
        if not self.results:
            return
        name = f"{self._paths[0].stem} scores"
        if path := choose_destination(self, "Export every row", name, _KINDS):
            with telling_failure(self):
                check_exportable(path, [], self._paths)
                columns, rows = self.results.columns, self.results.rows
                waited_for(self, "Exporting", lambda: export_table(path, columns, rows()))
                self.count.setText(f"Exported to {path.name}")

    def _lay_out(self) -> None:
        self.search.setAccessibleName("Filter")
        self.text.setAccessibleName("The chosen text")
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        self.text.setTabChangesFocus(True)
        side = frame("card")
        side.setFixedWidth(_SIDE_IN_LINES * self.fontMetrics().height())
        inside = column(side, (12, 12, 12, 10), spacing=6)
        inside.addWidget(self.plane, 4)
        inside.addWidget(self._key)
        inside.addWidget(self.verdict)
        inside.addWidget(self.text, 3)
        inside.addWidget(label(wording.CAUTION, "small", wrap=True))
        tools = row(self.search, self.verdicts, self.rank_by, self.count, None, self.export_button)
        tools.setSpacing(14)
        tools.setStretchFactor(self.search, 1)
        sides = row(self.table, side)
        sides.setSpacing(14)
        layout = column(self, spacing=10)
        layout.addLayout(tools)
        layout.addLayout(sides, 1)
