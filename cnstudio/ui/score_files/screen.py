"""From a table or a folder to a ranked table of scores."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from cnstudio.batch.batch import Batch
from cnstudio.corpora.listing import OWN_CORPUS
from cnstudio.errors import UserError
from cnstudio.files.word_vectors import VECTOR_SUFFIXES
from cnstudio.reference.fallback import corpus_or_starter
from cnstudio.reference.file import DEFAULT_CORPUS, corpus_files, corpus_path
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.reports.wording import counted
from cnstudio.scoring.predicted_rating.file import SUFFIX as RATING_SUFFIX
from cnstudio.store.settings import read_setting, write_setting
from cnstudio.ui.score_files.extra_files import ExtraFiles
from cnstudio.ui.score_files.results_view import ResultsView
from cnstudio.ui.widgets.controls import (
    Choice,
    Notice,
    button,
    column,
    label,
    one_shot,
    primary_button,
    row,
)
from cnstudio.ui.widgets.job_bar import JobBar
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.ui.widgets.source_picker import SourcePicker
from cnstudio.worker.messages import Priority

_LAST_BATCH = "last batch"
_REFRESH_MS = 700
_FAST_DSI = "/fast"  # among the corpora, none of which can have this name
_EMPTY = (
    "Drop a table, documents or a folder here, or choose them above.\n\n"
    "A table (CSV, Excel, OpenDocument, SPSS or JSON Lines) has one text in each row. "
    "Your files are only read, and nothing leaves this computer."
)


class ScoreFilesScreen(QFrame):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.setObjectName("page")
        self.batch: Batch | None = None
        self.picker = SourcePicker(jobs)
        self.corpus = Choice("Compare with")
        self.word_vectors = ExtraFiles(
            "word vectors", "GloVe or word2vec", VECTOR_SUFFIXES, several=True
        )
        self.rating_model = ExtraFiles("rating model", "Model", [RATING_SUFFIX], several=False)
        self.score_button = primary_button("Score", self._start)
        self.clear_button = button("Clear", self._clear)
        self.reopen_button = button("", self._reopen)
        self.bar = JobBar("Pause", self._pause)
        self.notes = Notice()
        self.empty = label(_EMPTY, "muted", wrap=True)
        self.view = ResultsView(corpus_or_starter(DEFAULT_CORPUS)[0].norms)
        self.slot = JobSlot(jobs, Priority.BACKGROUND)
        self._starts_when_read = False
        self._plotted_corpus: object = None
        self._refresh = one_shot(self, _REFRESH_MS, self._show_results)
        self._showing = one_shot(self, 0, self._show_batch)
        self._lay_out()
        for source in (self.picker, self.word_vectors, self.rating_model):
            source.changed.connect(self._set_up_batch)
        self.corpus.box.activated.connect(self._set_up_batch)
        self.slot.updated.connect(self._advance)
        self.slot.done.connect(self._end)
        self.slot.failed.connect(self._end)
        self._set_up_batch()

    def open_files(self, paths: Sequence[Path]) -> None:
        self._starts_when_read = False
        self.picker.load(paths)

    def showEvent(self, event: QShowEvent) -> None:
        named = {path.stem: path.stem for path in corpus_files().values()}
        own = {
            "These texts themselves": OWN_CORPUS,
            "Nothing: DSI alone": None,
            "Nothing: fast DSI alone": _FAST_DSI,
        }
        before = self.corpus.value if self.corpus.box.count() else DEFAULT_CORPUS
        self.corpus.offer({**named, **own}, before)
        if self.corpus.value != before:
            self._set_up_batch()
        self._show_controls()
        self._show_results()

    def _set_up_batch(self) -> None:
        self.slot.cancel()
        self.batch = None
        self.notes.say()
        if table := self.picker.table:
            is_fast = self.corpus.value == _FAST_DSI
            corpus = None if is_fast else self.corpus.value
            try:
                self.batch = Batch(
                    table,
                    corpus,
                    self.word_vectors.paths,
                    *self.rating_model.paths,
                    is_fast=is_fast,
                )
            except UserError as error:
                self.notes.say(error)
            else:
                self.view.show_batch(self.batch, self.picker.paths)
        if self.batch and self.view.isHidden():
            self._showing.start()  # the two together would hold the window too long
        else:
            self._show_batch()

    def _show_batch(self) -> None:
        self._show_controls()
        self._show_results()
        if self.batch and self._starts_when_read:
            self._starts_when_read = False
            self._start()

    def _start(self) -> None:
        if not self.batch:
            return
        with suppress(UserError):  # it can then still be resumed, by opening its files again
            files = {
                "paths": self.picker.paths,
                "word_vectors": self.word_vectors.paths,
                "rating_model": self.rating_model.paths,
            }
            choices = {"column": self.batch.table.text_column, "corpus": self.corpus.value}
            absolute = {
                name: [str(path.absolute()) for path in each] for name, each in files.items()
            }
            write_setting(_LAST_BATCH, {**choices, **absolute})
        self.notes.say()
        self.bar.begin(counted(len(self.batch.scores), "text"))
        self.slot.submit(self.batch.plan())
        self.view.table.setFocus()  # or it would pass from the hidden button to Clear
        self._show_controls()

    def _pause(self) -> None:
        self.slot.cancel()
        self._show_controls()

    def _advance(self, update: object) -> None:
        self.bar.advance(update)
        self._refresh.start_if_idle()

    def _end(self, problem: UserError | None) -> None:
        assert self.batch
        assert self.view.results
        self._show_controls()
        self._show_results()
        notes = [note for note in self.batch.notes if note not in self.batch.table.notes]
        self.notes.say(problem or " ".join([*notes, self.view.results.renamed]).strip())
        if not problem:
            self.view.show_ranking()

    def _show_results(self) -> None:
        if not (self.batch and self.isVisible()):
            return
        corpus = self.batch.corpus
        # A batch's own corpus is there once its first text is scored.
        is_there = isinstance(corpus, str) or bool(corpus and self.batch.done)
        if corpus and is_there and self._plotted_corpus is not self.batch:
            self._plotted_corpus = self.batch
            with suppress(UserError):  # it has just been removed, which scoring reports
                path = corpus if isinstance(corpus, Path) else corpus_path(corpus)
                self.view.plane.set_norms(ReferenceCorpus(path).norms)
        self.view.show_plane(is_there)
        self.view.refresh()

    def _clear(self) -> None:
        self.slot.cancel()
        if self.batch:
            self.batch.forget()
        with suppress(UserError):
            write_setting(_LAST_BATCH, None)
        self.picker.clear()

    def _last_batch(self) -> dict[str, Any] | None:
        with suppress(UserError):
            last: dict[str, Any] | None = read_setting(_LAST_BATCH)
            return last
        return None

    def _reopen(self) -> None:
        if last := self._last_batch():
            self.corpus.choose(last["corpus"])
            self.word_vectors.hold(last["word_vectors"])
            self.rating_model.hold(last["rating_model"])
            self.picker.load([Path(each) for each in last["paths"]], last["column"] or None)
            self._starts_when_read = self.corpus.value == last["corpus"]

    def _show_controls(self) -> None:
        batch = self.batch
        self.bar.setVisible(self.slot.busy)
        self.score_button.setText("Resume" if batch and batch.done else "Score")
        self.score_button.setVisible(bool(batch and not batch.is_finished and not self.slot.busy))
        for widget in (self.corpus, self.word_vectors, self.rating_model, self.clear_button):
            widget.setVisible(self.picker.table is not None)
        self.view.setVisible(batch is not None)
        self.empty.setVisible(batch is None)
        last = None if self.picker.paths else self._last_batch()
        self.reopen_button.setVisible(bool(last))
        if last:
            self.reopen_button.setText(
                f"Go on with {Path(last['paths'][0]).name}".replace("&", "&&")
            )

    def _lay_out(self) -> None:
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        options = row(
            self.corpus,
            self.word_vectors,
            self.rating_model,
            self.score_button,
            self.reopen_button,
            None,
            self.clear_button,
            spacing=14,
        )
        layout = column(self, (20, 16, 20, 16), spacing=10)
        layout.add(self.picker, options, self.bar, self.notes, (self.empty, 1), (self.view, 1))
