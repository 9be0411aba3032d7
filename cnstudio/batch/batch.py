"""A batch as a series of jobs, which its caller runs in whatever way suits it."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from cnstudio.batch.journal import Journal, delete_abandoned_batches, delete_batch_files
from cnstudio.corpus.file import SUFFIX
from cnstudio.curating.shelf import OWN_CORPUS, summary_of
from cnstudio.errors import UserError
from cnstudio.files.tables import Table
from cnstudio.inference.installed import chosen_identities
from cnstudio.jobs.corpus_tasks import BuildOwnCorpus
from cnstudio.jobs.messages import Job, JobCrashedError
from cnstudio.jobs.tasks import GetReady, ReadAhead, ScoreFastDsi, ScoreText, ScoreWithWordVectors
from cnstudio.locations import batches_folder
from cnstudio.progress import Progress
from cnstudio.scoring.combine import METHOD
from cnstudio.scoring.rating.file import read_model
from cnstudio.scoring.scores import Provenance, Scores, Status

ROW_JOBS = (ScoreText, ScoreFastDsi, ReadAhead)  # their progress is the batch's
# A second or two of work, and fewer sentences than the worker's cache has room for.
_ROWS_TOGETHER = 20
_SHORT_CHARACTERS = 1500


class Batch:
    def __init__(
        self,
        table: Table,
        corpus: str | None,
        word_vectors: Sequence[Path] = (),
        rating_model: Path | None = None,
        *,
        is_fast: bool = False,
    ) -> None:
        """Without a corpus it gives DSI alone, which may be fast DSI."""
        if is_fast and (corpus or rating_model):
            raise UserError("Fast DSI comes alone, with no corpus and no rating model.")
        self.table = table
        self.is_fast = is_fast
        self.word_vectors = list(word_vectors)
        self.rating_model = rating_model
        self.scores: list[Scores | None] = [None] * len(table.texts)
        self.static: list[list[float | None]] = []  # for each file of word vectors
        self.notes = list(table.notes)
        self.done = 0  # rows are done in order
        self.is_resumed = self._is_ready = False
        for file in word_vectors:
            if not file.is_file():
                raise UserError(f"{file} is not a file of word vectors.")
        self._is_own = corpus is not None and corpus.casefold() == OWN_CORPUS
        if corpus and not self._is_own:
            summary = summary_of(corpus)
            corpus = summary.name
            self.notes += filter(None, [summary.uncertainty])
        own_basis = self._is_own and (chosen_identities(), METHOD)
        rated_by = rating_model and read_model(rating_model).name
        digest = hashlib.sha256(f"{corpus or is_fast} {own_basis} {rated_by}".encode())
        for text in table.texts:
            digest.update(hashlib.sha256(text.encode(errors="replace")).digest())
        self.key = digest.hexdigest()[:24]
        self.corpus = batches_folder() / f"{self.key}{SUFFIX}" if self._is_own else corpus

    @property
    def progress(self) -> Progress:
        return Progress("Scoring", self.done, len(self.scores))

    @property
    def is_finished(self) -> bool:
        return self._is_ready and self.done == len(self.scores)

    def run(
        self, run_job: Callable[[Job], Any], after_row: Callable[[], object] = lambda: None
    ) -> None:
        """`run_job` waits for a job's result. If it raises, another run goes on from there."""
        delete_abandoned_batches()
        texts = self.table.texts
        if self.word_vectors and not self.static:
            self.static = run_job(ScoreWithWordVectors(texts, self.word_vectors))
        if isinstance(self.corpus, Path):
            summary = run_job(BuildOwnCorpus(texts, self.corpus))
            self.notes = [*self.table.notes, *filter(None, [summary.uncertainty])]
        provenance = run_job(GetReady(self.corpus, self.is_fast))
        journal = Journal(batches_folder() / f"{self.key}.sqlite", provenance)
        try:
            self._score_rows(run_job, after_row, journal, provenance)
        finally:
            journal.flush()

    def forget(self) -> None:
        """Once its results are safe elsewhere."""
        delete_batch_files(self.key)

    def _score_rows(
        self,
        run_job: Callable[[Job], Any],
        after_row: Callable[[], object],
        journal: Journal,
        provenance: Provenance,
    ) -> None:
        texts = self.table.texts
        known = journal.read() if len(texts) > 1 else {}
        self.scores[:] = [None] * len(texts)
        self.done, self.is_resumed, self._is_ready = 0, bool(known), True
        mates, read = {} if self.is_fast else _read_together(texts), None
        for row, text in enumerate(texts):
            if row not in known and mates.get(row, read) is not read:
                with suppress(JobCrashedError):  # the text at fault then fails alone
                    run_job(ReadAhead(read := mates[row], self.corpus))
            try:
                scores = known.get(row) or run_job(self._job(text))
            except JobCrashedError as error:
                self.notes.append(f"Text {row + 1} was not scored. {error}")
                scores = Scores(Status.FAILED)
            else:
                if scores.provenance not in (None, provenance):
                    raise UserError("The corpus was changed during the batch. Score it again.")
                if row not in known and len(texts) > 1:
                    journal.write(row, scores)
            self.scores[row], self.done = scores, row + 1
            after_row()

    def _job(self, text: str) -> Job:
        if self.is_fast:
            return ScoreFastDsi(text)
        return ScoreText(text, self.corpus, self.rating_model)


def _read_together(texts: Sequence[str]) -> dict[int, Sequence[str]]:
    """For each short text, those that BERT encodes with it.

    They can move its DSI's last digit, so a resumed batch has to find the same ones.
    """
    short = [row for row, text in enumerate(texts) if 0 < len(text.strip()) <= _SHORT_CHARACTERS]
    mates: dict[int, Sequence[str]] = {}
    for start in range(0, len(short) - 1, _ROWS_TOGETHER):
        rows = short[start : start + _ROWS_TOGETHER]
        mates |= dict.fromkeys(rows, tuple(texts[row] for row in rows))
    return mates
