"""The scores of a table's texts, and the plan that gets them."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from cnstudio.batch.jobs import ScoreWithWordVectors
from cnstudio.batch.journal import Journal, delete_abandoned_batches, delete_batch_files
from cnstudio.batch.loop import score_texts
from cnstudio.corpora.jobs import BuildOwnCorpus
from cnstudio.corpora.listing import OWN_CORPUS, summary_of
from cnstudio.errors import UserError
from cnstudio.files.tables import Table
from cnstudio.inference.installed import chosen_identities
from cnstudio.locations import batches_folder
from cnstudio.reference.file import SUFFIX
from cnstudio.scoring.formulas import METHOD
from cnstudio.scoring.jobs import GetReady, Scoring
from cnstudio.scoring.predicted_rating.file import read_model
from cnstudio.scoring.scores import Scores
from cnstudio.worker.plans import Plan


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
        self.is_resumed = self.is_finished = False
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
        digest = hashlib.sha256(json.dumps([corpus, is_fast, own_basis, rated_by]).encode())
        for text in table.texts:
            digest.update(hashlib.sha256(text.encode(errors="replace")).digest())
        self.key = digest.hexdigest()[:24]
        self.corpus = batches_folder() / f"{self.key}{SUFFIX}" if self._is_own else corpus

    @property
    def done(self) -> int:
        return sum(scores is not None for scores in self.scores)

    def plan(self) -> Plan[None]:
        """If it is stopped, the next goes on from there."""
        delete_abandoned_batches()
        texts = self.table.texts
        if self.word_vectors and not self.static:
            self.static = yield ScoreWithWordVectors(texts, self.word_vectors)
        if isinstance(self.corpus, Path):
            summary = yield BuildOwnCorpus(texts, self.corpus)
            self.notes = [*self.table.notes, *filter(None, [summary.uncertainty])]
        scoring = Scoring(self.corpus, self.rating_model, self.is_fast)
        provenance = yield GetReady(scoring)
        journal = Journal(batches_folder() / f"{self.key}.sqlite", provenance, self.scores)
        self.is_resumed = bool(self.done)
        crashes = yield from score_texts(dict(enumerate(texts)), journal, scoring)
        self.notes += [f"Text {row + 1} was not scored. {error}" for row, error in crashes.items()]
        self.is_finished = True

    def forget(self) -> None:
        """Once its results are safe elsewhere."""
        delete_batch_files(self.key)
