"""The jobs that make, share and browse corpora. They import the models only as they run."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cnstudio.curating.findings import Period, Topic
from cnstudio.curating.recipe import Recipe
from cnstudio.curating.shelf import Summary

if TYPE_CHECKING:
    from cnstudio.jobs.workshop import Workshop


@dataclass(frozen=True)
class BuildCorpus:
    recipe: Recipe

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, Summary]:
        from cnstudio.curating.build import build_corpus

        return (yield from build_corpus(self.recipe, workshop.models))


@dataclass(frozen=True)
class BuildOwnCorpus:
    texts: Sequence[str]
    file: Path

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, Summary]:
        from cnstudio.curating.build import build_own_corpus

        return (yield from build_own_corpus(self.texts, self.file, workshop.models))


@dataclass(frozen=True)
class ImportCorpus:
    file: Path
    name: str

    def run(self, workshop: "Workshop", lane: str) -> Generator[None, None, Summary]:
        from cnstudio.curating.sharing import import_corpus

        yield
        return import_corpus(self.file, self.name)


@dataclass(frozen=True)
class ExportCorpus:
    name: str
    file: Path
    with_text: bool

    def run(self, workshop: "Workshop", lane: str) -> Generator[None, None, None]:
        from cnstudio.curating.sharing import export_corpus

        yield
        export_corpus(self.name, self.file, with_text=self.with_text)


@dataclass(frozen=True)
class MapTopics:
    corpus: str

    def run(self, workshop: "Workshop", lane: str) -> Generator[None, None, list[Topic]]:
        from cnstudio.curating.topic_map import map_topics

        yield
        return map_topics(workshop.corpus(self.corpus).contents)


@dataclass(frozen=True)
class FollowOverTime:
    text: str
    corpus: str

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, list[Period]]:
        from cnstudio.curating.timeline import cn_over_time

        scorer, _ = yield from workshop.scorer(self.corpus, "aside")
        return (yield from cn_over_time(scorer, workshop.corpus(self.corpus).contents, self.text))
