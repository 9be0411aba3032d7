"""Asking what a corpus is to be made from."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from cnstudio.corpora.listing import Summary, check_new_name
from cnstudio.corpora.recipe import FEWEST_DOCUMENTS, Recipe, Sources
from cnstudio.files.dates import read_dates
from cnstudio.files.export import distinct_name
from cnstudio.reference.documents import SAMPLE_SIZE
from cnstudio.reference.file import corpus_files
from cnstudio.ui.widgets.controls import Choice, Notice, button, column, label, primary_button, row
from cnstudio.ui.widgets.dialogs import Dialog
from cnstudio.ui.widgets.jobs import Jobs
from cnstudio.ui.widgets.rows_view import RowsModel, RowsView
from cnstudio.ui.widgets.source_picker import SourcePicker

_USUAL_COLUMNS = {"Title column": ("title", "name"), "Date column": ("date", "year")}
_CHOOSE = "Choose a table with one text in each row, or a folder of documents."
_ADVICE = (
    f"The CN paper asks for {SAMPLE_SIZE:,} documents, and {FEWEST_DOCUMENTS} is the least. "
    "Duplicates are left out. The corpus keeps a copy of the texts, unencrypted, on this computer."
)


class _RecipeDialog(Dialog):
    agreed = Signal(object)

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent, title)
        self.name = QLineEdit(placeholderText="Name of the corpus")
        self.name.setAccessibleName("Name of the corpus")
        self.problem = Notice()
        self.build_button = primary_button("Build", self._agree)
        self.buttons = row(
            (self.problem, 100), None, button("Cancel", self.reject), self.build_button
        )

    def recipe(self) -> Recipe:
        raise NotImplementedError

    def _new_name(self) -> str:
        check_new_name(name := self.name.text().strip())
        return name

    def _agree(self) -> None:
        with self.problem.catching():
            self.agreed.emit(self.recipe())
            self.accept()


class SourcesDialog(_RecipeDialog):
    """For a new corpus, or with `base` for more documents in one."""

    def __init__(
        self, parent: QWidget, jobs: Jobs, base: str | None, paths: Sequence[Path]
    ) -> None:
        super().__init__(parent, f"Add documents to {base}" if base else "New corpus")
        self.resize(parent.window().size() * 0.75)
        self._base = base
        self.picker = SourcePicker(jobs)
        self.preview = RowsView("Preview")
        self.columns = {title: Choice(title) for title in _USUAL_COLUMNS}
        layout = column(self, (20, 16, 20, 16), spacing=10)
        name_title = label("Name", "muted")
        choices = row(name_title, self.name, *self.columns.values(), None, spacing=14)
        layout.add(label(self.windowTitle(), "heading"), label(_CHOOSE, "muted", wrap=True))
        layout.add(self.picker, (self.preview, 1), choices, label(_ADVICE, "small", wrap=True))
        layout.add(self.buttons)
        for each in (name_title, self.name):
            each.setVisible(base is None)
        self.picker.changed.connect(self._show_preview)
        self.picker.load(paths) if paths else self._show_preview()

    def recipe(self) -> Recipe:
        name, table = self._base or self._new_name(), self.picker.table
        assert table is not None
        title_column, date_column = (choice.value for choice in self.columns.values())
        if date_column:
            read_dates(table.column(date_column))
        sources = Sources(
            tuple(self.picker.paths), table.text_column or None, title_column, date_column
        )
        return Recipe(name, sources, self._base)

    def _show_preview(self) -> None:
        table = self.picker.table
        self.build_button.setEnabled(table is not None)
        for choice in self.columns.values():
            choice.setVisible(bool(table and table.text_column))
        if table is None:
            self.preview.show_rows(RowsModel([], 0, lambda _: []))
            return
        names = list(table.columns) if table.text_column else [*table.columns, "text"]
        self.preview.show_rows(
            RowsModel(names, len(table.rows), lambda n: [*table.rows[n], table.texts[n]])
        )
        for title, usual in _USUAL_COLUMNS.items():
            guess = next((name for name in table.columns if name.casefold() in usual), None)
            self.columns[title].offer(
                {"None": None, **{name: name for name in table.columns}}, guess
            )
        if not self.name.isModified():
            self.name.setText(distinct_name(self.picker.paths[0].stem, corpus_files()))


class PeriodDialog(_RecipeDialog):
    def __init__(self, parent: QWidget, base: Summary) -> None:
        super().__init__(parent, f"One period of {base.name}")
        self._base = base.name
        self.first, self.last = (QLineEdit(date) for date in base.dates or ("", ""))
        form = QFormLayout()
        for title, field in (
            ("&From", self.first),
            ("&To, and including", self.last),
            ("&Name", self.name),
        ):
            form.addRow(title, field)
        layout = column(self, (20, 16, 20, 16), spacing=10)
        layout.add(label("This makes a new corpus. Write dates as 2015 or 2015-03-02.", "muted"))
        layout.add(form, self.buttons)

    def recipe(self) -> Recipe:
        period = self.first.text(), self.last.text()
        read_dates(period)
        return Recipe(self._new_name(), base=self._base, period=period)
