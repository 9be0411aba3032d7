"""The jobs that only a batch needs."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cnstudio.files.inputs import read_inputs
from cnstudio.files.tables import Table
from cnstudio.worker.state import WorkerState


@dataclass(frozen=True)
class ScoreWithWordVectors:
    texts: Sequence[str]
    files: Sequence[Path]

    def run(self, state: WorkerState) -> Generator[object, None, list[list[float | None]]]:
        from cnstudio.scoring.static_dsi import static_dsi

        return (yield from static_dsi(self.texts, self.files))


@dataclass(frozen=True)
class ReadInputs:
    """For the window, which must not wait for a large file."""

    paths: Sequence[Path]
    text_column: str | None

    def run(self, state: WorkerState) -> Generator[None, None, Table]:
        yield
        return read_inputs(self.paths, self.text_column, guess=True)
