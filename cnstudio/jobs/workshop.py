"""What the worker keeps between jobs. All of it stays in memory."""

from collections.abc import Generator
from pathlib import Path

from cnstudio.corpus.file import corpus_path
from cnstudio.corpus.reference import ReferenceCorpus
from cnstudio.inference.loaded import Models
from cnstudio.jobs.draft_bench import DraftBench
from cnstudio.scoring.cache import MemoryCache
from cnstudio.scoring.scorer import Scorer
from cnstudio.scoring.scores import Scores


class Workshop:
    def __init__(self) -> None:
        self._models = Models()
        self._corpora: dict[str, ReferenceCorpus] = {}
        self._scorers: dict[tuple[str, str | None], tuple[Scorer, MemoryCache]] = {}
        self._benches: dict[tuple[str, Path], DraftBench] = {}

    def bench(self, corpus: str, measurements: Path) -> DraftBench:
        """That of the open draft. Another draft's is let go."""
        key = corpus, measurements
        if key not in self._benches:
            self._benches = {key: DraftBench(self._models, self._corpus(corpus), measurements)}
        return self._benches[key]

    def score(self, text: str, corpus: str | None, lane: str) -> Generator[object, None, Scores]:
        if (lane, corpus) not in self._scorers:
            cache = MemoryCache()
            reference = None if corpus is None else self._corpus(corpus)
            self._scorers[lane, corpus] = Scorer(self._models, reference, cache, lane), cache
        scorer, cache = self._scorers[lane, corpus]
        scores = yield from scorer.steps(text)
        cache.trim()
        return scores

    def _corpus(self, name: str) -> ReferenceCorpus:
        if name not in self._corpora:
            self._corpora[name] = ReferenceCorpus(corpus_path(name))
        return self._corpora[name]
