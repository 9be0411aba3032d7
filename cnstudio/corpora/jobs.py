"""The jobs that make, share and browse corpora. They import the models only as they run."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cnstudio.corpora.browsing import Period, Topic
from cnstudio.corpora.listing import Summary
from cnstudio.corpora.recipe import Recipe
from cnstudio.scoring.jobs import scorers_in
from cnstudio.worker.state import WorkerState


@dataclass(frozen=True)
class BuildCorpus:
    recipe: Recipe

    def run(self, state: WorkerState) -> Generator[object, None, Summary]:
        from cnstudio.corpora.build import build_corpus

        return (yield from build_corpus(self.recipe, scorers_in(state).models))


@dataclass(frozen=True)
class BuildOwnCorpus:
    texts: Sequence[str]
    file: Path

    def run(self, state: WorkerState) -> Generator[object, None, Summary]:
        from cnstudio.corpora.build import build_own_corpus

        return (yield from build_own_corpus(self.texts, self.file, scorers_in(state).models))


@dataclass(frozen=True)
class ImportCorpus:
    file: Path
    name: str

    def run(self, state: WorkerState) -> Generator[None, None, Summary]:
        from cnstudio.corpora.sharing import import_corpus

        yield
        return import_corpus(self.file, self.name)


@dataclass(frozen=True)
class ExportCorpus:
    name: str
    file: Path
    with_text: bool

    def run(self, state: WorkerState) -> Generator[None, None, None]:
        from cnstudio.corpora.sharing import export_corpus

        yield
        export_corpus(self.name, self.file, with_text=self.with_text)


@dataclass(frozen=True)
class MapTopics:
    corpus: str

    def run(self, state: WorkerState) -> Generator[None, None, list[Topic]]:
        from cnstudio.corpora.topic_map import map_topics

        yield
        return map_topics(scorers_in(state).corpus(self.corpus).contents)


@dataclass(frozen=True)
class FollowOverTime:
    text: str
    corpus: str

    def run(self, state: WorkerState) -> Generator[object, None, list[Period]]:
        from cnstudio.corpora.timeline import cn_over_time

        scorers = scorers_in(state)
        scorer = yield from scorers.scorer(self.corpus)
        return (yield from cn_over_time(scorer, scorers.corpus(self.corpus).contents, self.text))
