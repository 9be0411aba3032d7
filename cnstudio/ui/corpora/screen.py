"""The corpora on the left, and the chosen one on the right."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QMessageBox, QPushButton, QWidget

from cnstudio.corpora import listing
from cnstudio.corpora.jobs import ExportCorpus, ImportCorpus
from cnstudio.corpora.listing import Summary
from cnstudio.corpora.recipe import Recipe
from cnstudio.reference.file import SUFFIX
from cnstudio.ui.corpora.controller import CorpusController
from cnstudio.ui.corpora.details import Details
from cnstudio.ui.corpora.dialogs import PeriodDialog, SourcesDialog
from cnstudio.ui.widgets.controls import (
    Notice,
    SummaryTable,
    button,
    column,
    label,
    left_panel,
    message_box,
    row,
    telling_failure,
)
from cnstudio.ui.widgets.dialogs import ask_name, choose_file, confirm
from cnstudio.ui.widgets.job_bar import JobBar
from cnstudio.ui.widgets.jobs import Jobs
from cnstudio.ui.widgets.save_dialog import choose_destination

_LIST_IN_LINES = 15
_ABOUT = (
    "A corpus is a collection of texts that yours are compared with. You can build one from texts "
    "of the kind that you score."
)


class CorporaScreen(QFrame):
    chosen_for_writing = Signal(str)
    changed = Signal(str)  # a corpus was rebuilt or removed

    def __init__(
        self, jobs: Jobs, draft: Callable[[], str], writing_corpus: Callable[[], str]
    ) -> None:
        super().__init__()
        self.setObjectName("page")
        self.summaries: list[Summary] = []
        self._writing_corpus = writing_corpus
        self.controller = controller = CorpusController(self, jobs)
        self.list = SummaryTable("Corpora", ["Corpus", "Documents"])
        self.bar = JobBar("Stop", controller.stop)
        self.problem = Notice()
        self._jobs = jobs
        # Each button, and the corpora that it applies to.
        self._actions: dict[QPushButton, Callable[[Summary], object]] = {}
        for text, act, applies in self._possible_actions():
            self._actions[button(text, lambda act=act: act(self._current()))] = applies  # type: ignore[misc]
        for each in self._actions:
            each.hide()  # all of them together would widen the window
        self.details = Details(jobs, draft, row(*self._actions, None))
        self._lay_out()
        self.setFocusProxy(self.list)
        self.list.currentItemChanged.connect(self._show_current)
        controller.began.connect(self._begin)
        controller.slot.updated.connect(self.bar.advance)
        controller.failed.connect(self.problem.say)
        controller.ended.connect(self._end)

    def open_files(self, paths: Sequence[Path]) -> None:
        if paths[0].suffix.lower() == SUFFIX:
            self._import(paths[0])
        else:
            self._ask_sources(None, paths)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self, name: str = "") -> None:
        name = name or (self._current().name if self.summaries else self._writing_corpus())
        self.summaries = listing.summaries()
        self.list.blockSignals(True)
        self.list.show_rows(
            [
                [
                    each.name,
                    f"{each.documents:,}" if each.state == "ready" else each.state.split()[-1],
                ]
                for each in self.summaries
            ]
        )
        names = [each.name for each in self.summaries]
        self.list.choose(names.index(name) if name in names else 0)
        self.list.blockSignals(False)
        self._show_current()

    def _possible_actions(
        self,
    ) -> list[tuple[str, Callable[[Summary], object], Callable[[Summary], object]]]:
        build = self.controller.build

        def is_whole(corpus: Summary) -> bool:
            return corpus.is_usable and corpus.has_text and not corpus.is_building

        def recalibrate(corpus: Summary) -> None:
            build(Recipe(corpus.name, base=corpus.name, recalibrates=True))

        return [
            ("Resume", lambda c: build(Recipe(c.name)), lambda c: c.is_building),
            ("Discard the change", self._discard, lambda c: c.is_building and c.is_usable),
            (
                "Use for writing",
                self._use,
                lambda c: c.suits_writing and c.name != self._writing_corpus(),
            ),
            ("Add documents…", lambda c: self._ask_sources(c.name), is_whole),
            ("One period…", self._ask_period, lambda c: is_whole(c) and c.dates),
            ("Recalibrate", recalibrate, lambda c: is_whole(c) and listing.is_outdated(c)),
            ("Export…", self._export, lambda c: c.is_usable),
            ("Remove…", self._remove, lambda c: not c.is_starter),
        ]

    def _current(self) -> Summary:
        return self.summaries[self.list.current_row() or 0]

    def _show_current(self) -> None:
        corpus = self._current()
        is_in_work = corpus.name == self.controller.current
        self.details.show_corpus(corpus, is_in_work=is_in_work)
        if corpus.name == self._writing_corpus():
            self.details.title.setText(f"{corpus.name} · used for writing")
        for each, applies in self._actions.items():
            each.setVisible(bool(applies(corpus)) and not is_in_work)

    def _begin(self, title: str) -> None:
        self.problem.say()
        self.bar.begin(title)
        if self.isVisible():
            self.refresh()

    def _end(self, name: str) -> None:
        self.bar.hide()
        self.changed.emit(name)
        if self.isVisible():
            self.refresh(name)

    def _use(self, corpus: Summary) -> None:
        self.chosen_for_writing.emit(corpus.name)
        self._show_current()

    def _ask_sources(self, base: str | None, paths: Sequence[Path] = ()) -> None:
        dialog = SourcesDialog(self, self._jobs, base, paths)
        dialog.agreed.connect(self.controller.build)
        dialog.open()

    def _ask_period(self, corpus: Summary) -> None:
        dialog = PeriodDialog(self, corpus)
        dialog.agreed.connect(self.controller.build)
        dialog.open()

    def _choose_import(self) -> None:
        if chosen := choose_file(self, "Import a corpus", "Corpus", [SUFFIX]):
            self._import(chosen)

    def _import(self, file: Path) -> None:
        if name := ask_name(self, "Name of the corpus:", file.stem):
            self.controller.run(name, f"Checking {file.name}", ImportCorpus(file, name))

    def _export(self, corpus: Summary) -> None:
        with_text = False
        if corpus.has_text:
            box = message_box(
                self,
                "Include the texts? Without them the corpus still scores, but cannot be added to "
                "or recalibrated. Its vectors may reveal what the texts are about.",
            )
            without, including = (
                box.addButton(text, QMessageBox.ButtonRole.AcceptRole)
                for text in ("Without the texts", "With every text")
            )
            box.addButton(QMessageBox.StandardButton.Cancel)
            box.exec()
            if box.clickedButton() not in (without, including):
                return
            with_text = box.clickedButton() is including
        if file := choose_destination(self, "Export the corpus", corpus.name, {SUFFIX: "Corpus"}):
            self.controller.run(
                corpus.name, f"Writing {file.name}", ExportCorpus(corpus.name, file, with_text)
            )

    def _discard(self, corpus: Summary) -> None:
        with telling_failure(self):
            listing.remove_corpus(corpus.name, only_unfinished=True)
        self.refresh()

    def _remove(self, corpus: Summary) -> None:
        if confirm(self, f"Delete the corpus “{corpus.name}”? This cannot be undone.", "Delete it"):
            with telling_failure(self):
                listing.remove_corpus(corpus.name)
            self.changed.emit(corpus.name)
            self.refresh()

    def _lay_out(self) -> None:
        new = button("New corpus…", lambda: self._ask_sources(None))
        buttons = row(new, button("Import…", self._choose_import))
        about = label(_ABOUT, "small", wrap=True)
        left = left_panel(self, _LIST_IN_LINES, buttons, (self.list, 1), about)
        page = QWidget()
        column(page, (20, 16, 20, 14), spacing=8).add(self.bar, self.problem, (self.details, 1))
        self.setLayout(row(left, page))
