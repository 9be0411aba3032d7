"""The worker's loaded models and corpora, and a scorer for each. All of it stays in memory."""

import gc
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

from cnstudio.inference.loaded import Models
from cnstudio.progress import Steps
from cnstudio.reference.documents import read_documents
from cnstudio.reference.file import DEFAULT_CORPUS, check_undamaged, corpus_path
from cnstudio.reference.reference import ReferenceCorpus, file_stamp, reading_corpus
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.predicted_rating.file import read_model
from cnstudio.scoring.renew import Flaws, needs_renewing, renew
from cnstudio.scoring.scorer import Scorer
from cnstudio.scoring.scores import Scores
from cnstudio.text.lexicon import look_up
from cnstudio.worker.state import WorkerState

_CORPORA_KEPT = 3


class Scorers:
    def __init__(self, state: WorkerState) -> None:
        # The graphics driver may have been the cause of a crash.
        self.models = Models(may_use_gpu=not state.follows_crash)
        state.at_rest.append(self.models.rest)
        self._corpora: dict[Path, ReferenceCorpus] = {}
        self._flaws_so_far: Flaws = {}
        cache = Cache()
        self._scorer = lru_cache(_CORPORA_KEPT)(
            lambda corpus: Scorer(self.models_of(corpus), corpus, cache)
        )
        self._rating_with = lru_cache(1)(
            lambda scorer, file, stamp: scorer.rating_with(read_model(file))
        )

    def corpus(self, named: str | Path) -> ReferenceCorpus:
        """As its file is now, since it may have been rebuilt."""
        path = named if isinstance(named, Path) else corpus_path(named)
        corpus = self._corpora.pop(path, None)
        if corpus is None or corpus.stamp != file_stamp(path):
            check_undamaged(path)
            corpus = ReferenceCorpus(path)
        self._corpora = dict([*self._corpora.items(), (path, corpus)][-_CORPORA_KEPT:])
        return corpus

    def renewed(self, named: str | Path) -> Steps[ReferenceCorpus]:
        """The same for scoring, which needs today's norms."""
        corpus = self.corpus(named)
        if not needs_renewing(corpus):
            return corpus
        with reading_corpus(corpus.path) as database:
            documents = read_documents(database)
        measurer = Measurer(self.models_of(corpus), Cache())
        yield from renew(corpus.path, documents, measurer, self._flaws_so_far)
        return self.corpus(named)

    def models_of(self, corpus: ReferenceCorpus | None) -> Models:
        """Those that it was measured with, so that constants are never mixed."""
        return self.models.using(corpus.models) if corpus else self.models

    def load(self, named: str | None) -> None:
        """All that typing with a corpus needs. onnxruntime lets Python run while it loads."""
        self.models.suit_typing()
        corpus = self.corpus(named or DEFAULT_CORPUS)
        models = self.models_of(corpus)
        with ThreadPoolExecutor(1) as other_core:
            other_core.submit(lambda: (models.word_encoder, look_up("the")))
            _ = models.language, models.passage_encoder, corpus.space
        gc.collect()  # or Python keeps the 12 MB in which it read the word list

    def scorer(
        self, named: str | Path | None, rating_model: Path | None = None, is_fast: bool = False
    ) -> Steps[Scorer]:
        """Without a corpus it gives DSI alone, which may be fast DSI."""
        if is_fast:
            return Scorer(self.models.with_fast_dsi(), None, Cache())
        corpus = None if named is None else (yield from self.renewed(named))
        scorer = self._scorer(corpus)
        if corpus:
            yield from corpus.open_space()
        if rating_model:
            scorer = self._rating_with(scorer, rating_model, file_stamp(rating_model))
        return scorer

    def score(
        self,
        text: str,
        named: str | Path | None,
        rating_model: Path | None = None,
        is_fast: bool = False,
    ) -> Generator[object, None, Scores]:
        return (yield from (yield from self.scorer(named, rating_model, is_fast)).steps(text))
