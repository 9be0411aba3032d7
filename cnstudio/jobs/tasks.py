"""The jobs. They import the model libraries only as they run, so only the worker loads them."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cnstudio.files.inputs import read_inputs
from cnstudio.files.tables import Table
from cnstudio.inference.catalogue import ModelSpec
from cnstudio.progress import Progress
from cnstudio.scoring.scores import Provenance, Scores

if TYPE_CHECKING:
    from cnstudio.jobs.workshop import Workshop


@dataclass(frozen=True)
class ScoreText:
    text: str
    corpus: str | Path | None  # None for DSI alone
    rating_model: Path | None = None  # a lab's own

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, Scores]:
        return workshop.score(self.text, self.corpus, lane, self.rating_model)


@dataclass(frozen=True)
class ScoreDsi:
    texts: Sequence[str]
    is_fast: bool

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, list[Scores]]:
        return workshop.score_dsi(self.texts, self.is_fast)


@dataclass(frozen=True)
class GetReady:
    """Checks that texts can be scored, and says what with."""

    corpus: str | Path | None
    is_fast: bool = False

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, Provenance]:
        if self.is_fast:
            return workshop.dsi_scorer(is_fast=True).provenance
        scorer, _ = yield from workshop.scorer(self.corpus, lane)
        return scorer.provenance


@dataclass(frozen=True)
class ScoreWithWordVectors:
    texts: Sequence[str]
    files: Sequence[Path]

    def run(
        self, workshop: "Workshop", lane: str
    ) -> Generator[object, None, list[list[float | None]]]:
        from cnstudio.scoring.static_dsi import static_dsi

        return (yield from static_dsi(self.texts, self.files))


@dataclass(frozen=True)
class ReadInputs:
    """For the window, which must not wait for a large file."""

    paths: Sequence[Path]
    text_column: str | None

    def run(self, workshop: "Workshop", lane: str) -> Generator[None, None, Table]:
        yield
        return read_inputs(self.paths, self.text_column, guess=True)


@dataclass(frozen=True)
class PrepareModels:
    specs: Sequence[ModelSpec]

    def run(self, workshop: "Workshop", lane: str) -> Generator[Progress, None, None]:
        from cnstudio.inference.prepare import prepare

        yield from prepare(self.specs)


@dataclass(frozen=True)
class AddModels:
    source: str
    prefix: str | None = None

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, list[str]]:
        from cnstudio.inference.add_model import add_models

        return (yield from add_models(self.source, self.prefix))

    @property
    def crash_message(self) -> str:
        return f"Loading {self.source} crashes. It is damaged, or too large for this computer."
