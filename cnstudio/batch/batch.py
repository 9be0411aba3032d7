"""A batch as a series of jobs, which its caller runs in whatever way suits it."""

import hashlib
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from cnstudio.batch.jobs import ScoreWithWordVectors
from cnstudio.batch.journal import Journal, delete_abandoned_batches, delete_batch_files
from cnstudio.corpora.jobs import BuildOwnCorpus
from cnstudio.corpora.listing import OWN_CORPUS, summary_of
from cnstudio.errors import UserError
from cnstudio.files.tables import Table
from cnstudio.inference.installed import chosen_identities
from cnstudio.locations import batches_folder
from cnstudio.progress import Progress
from cnstudio.reference.file import SUFFIX
from cnstudio.scoring.formulas import METHOD
from cnstudio.scoring.jobs import GetReady, ScoreDsi, ScoreText
from cnstudio.scoring.predicted_rating.file import read_model
from cnstudio.scoring.scores import Provenance, Scores, Status
from cnstudio.worker.messages import Job, JobCrashedError

ROW_JOBS = (ScoreText, ScoreDsi)  # their progress is the batch's
_ROWS_TOGETHER = 64  # a few seconds of work
_SHORT_CHARACTERS = 3000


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
        groups, ahead = self._groups(known), {}
        for row, text in enumerate(texts):
            if group := groups.get(row):
                with suppress(JobCrashedError):  # the text at fault then fails alone
                    job = ScoreDsi([texts[each] for each in group], self.is_fast)
                    ahead = dict(zip(group, run_job(job), strict=True))
            try:
                scores = known.get(row) or ahead.get(row) or self._score(run_job, text)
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

    def _score(self, run_job: Callable[[Job], Any], text: str) -> Scores:
        scores: Scores = (
            run_job(ScoreDsi([text], is_fast=True))[0]
            if self.is_fast
            else run_job(ScoreText(text, self.corpus, self.rating_model))
        )
        return scores

    def _groups(self, known: Container[int]) -> dict[int, list[int]]:
        """The rows of short texts that get their DSI together, under the first that is wanted.

        They can move each other's last digit, so a resumed batch has to form the same groups.
        """
        if self.corpus or self.rating_model or len(self.table.texts) < 2:
            return {}
        texts = enumerate(self.table.texts)
        short = [row for row, text in texts if 0 < len(text.strip()) <= _SHORT_CHARACTERS]
        groups = (short[at : at + _ROWS_TOGETHER] for at in range(0, len(short), _ROWS_TOGETHER))
        return {
            wanted[0]: group
            for group in groups
            if (wanted := [row for row in group if row not in known])
        }
