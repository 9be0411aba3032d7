"""The jobs. They import the model libraries only as they run, so only the worker loads them."""

from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cnstudio.inference.catalogue import catalogue
from cnstudio.progress import Progress
from cnstudio.scoring.scores import Scores

if TYPE_CHECKING:
    from cnstudio.jobs.workshop import Workshop


@dataclass(frozen=True)
class ScoreText:
    text: str
    corpus: str | None  # None for DSI alone

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, Scores]:
        return workshop.score(self.text, self.corpus, lane)


@dataclass(frozen=True)
class PrepareModels:
    def run(self, workshop: "Workshop", lane: str) -> Generator[Progress, None, None]:
        from cnstudio.inference.prepare import prepare

        yield from prepare(catalogue())


@dataclass(frozen=True)
class AddModel:
    file: Path

    def run(self, workshop: "Workshop", lane: str) -> Generator[Progress, None, str]:
        from cnstudio.inference.add_model import add_model

        return add_model(self.file)
