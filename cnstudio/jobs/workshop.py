"""What the worker keeps between jobs. All of it stays in memory."""

from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

from cnstudio.corpus.file import DEFAULT_CORPUS, corpus_path
from cnstudio.corpus.reference import ReferenceCorpus, file_stamp
from cnstudio.curating.renew import open_renewed
from cnstudio.inference.cores import model_threads
from cnstudio.inference.loaded import Models
from cnstudio.jobs.draft_bench import DraftBench
from cnstudio.jobs.side_by_side import side_by_side
from cnstudio.progress import Steps
from cnstudio.scoring.cache import MemoryCache
from cnstudio.scoring.rating.file import read_model
from cnstudio.scoring.scorer import Scorer
from cnstudio.scoring.scores import Scores
from cnstudio.text.lexicon import look_up

_CORPORA_KEPT = 3
_TEXTS_PACKED_TOGETHER = 4


class Workshop:
    def __init__(self) -> None:
        self.models = Models()
        self._corpora: dict[Path, ReferenceCorpus] = {}
        self._scorers: dict[str, tuple[ReferenceCorpus | None, Scorer, MemoryCache]] = {}
        self._bench: tuple[ReferenceCorpus, Path, DraftBench] | None = None
        self._rating_with = lru_cache(1)(
            lambda scorer, file, stamp: scorer.rating_with(read_model(file))
        )

    def corpus(self, named: str | Path) -> ReferenceCorpus:
        """As its file is now, since it may have been rebuilt."""
        path = named if isinstance(named, Path) else corpus_path(named)
        corpus = self._corpora.pop(path, None)
        if corpus is None or corpus.stamp != file_stamp(path):
            corpus = open_renewed(path, self.models)
        self._corpora = dict([*self._corpora.items(), (path, corpus)][-_CORPORA_KEPT:])
        return corpus

    def load_side_by_side(self, named: str | None) -> None:
        """All that scoring with a corpus needs. onnxruntime lets Python run while it loads."""
        corpus = self.corpus(named or DEFAULT_CORPUS)
        models = self.models.using(corpus.models)
        with ThreadPoolExecutor(1) as other_core:
            other_core.submit(lambda: (models.word_encoder, look_up("the")))
            _ = models.network, models.passage_encoder, corpus.space

    def bench(self, named: str, measurements: Path) -> DraftBench:
        """That of the open draft. Another draft's is let go."""
        corpus = self.corpus(named)
        if self._bench is None or self._bench[:2] != (corpus, measurements):
            bench = DraftBench(self.models.using(corpus.models), corpus, measurements)
            self._bench = corpus, measurements, bench
        return self._bench[2]

    def scorer(self, named: str | Path | None, lane: str) -> Steps[tuple[Scorer, MemoryCache]]:
        """With the models that the corpus was measured with, and so never with mixed constants."""
        corpus = None if named is None else self.corpus(named)
        if lane not in self._scorers or self._scorers[lane][0] is not corpus:
            models, cache = (
                self.models.using(corpus.models) if corpus else self.models,
                MemoryCache(),
            )
            scorer = Scorer(models, corpus, cache, lane)
            if corpus:
                yield from corpus.open_space()
            self._scorers[lane] = corpus, scorer, cache
        return self._scorers[lane][1:]

    def dsi_scorer(self, *, is_fast: bool) -> Scorer:
        return Scorer(self.models.for_many_texts(is_fast), None, MemoryCache())

    def score_dsi(self, texts: Sequence[str], is_fast: bool) -> Steps[list[Scores]]:
        """A few texts for each core, which is faster than all cores on each text."""
        encoder = self.models.for_many_texts(is_fast).word_encoder
        # Rounding to 8 bits would magnify the traces that texts leave on each other.
        few = 1 if is_fast else _TEXTS_PACKED_TOGETHER
        works = [
            self.dsi_scorer(is_fast=is_fast).score_together(texts[start : start + few])
            for start in range(0, len(texts), few)
        ]
        parts = yield from side_by_side(works, model_threads() // encoder.threads)
        return [scores for part in parts for scores in part]

    def score(
        self, text: str, named: str | Path | None, lane: str, rating_model: Path | None = None
    ) -> Generator[object, None, Scores]:
        scorer, cache = yield from self.scorer(named, lane)
        if rating_model:
            scorer = self._rating_with(scorer, rating_model, file_stamp(rating_model))
        scores = yield from scorer.steps(text)
        cache.trim()
        return scores
