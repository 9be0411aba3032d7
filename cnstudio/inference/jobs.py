"""The jobs of the Models screen. They import the model libraries only as they run."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

from cnstudio.inference.catalogue import ModelSpec
from cnstudio.progress import Progress
from cnstudio.worker.state import WorkerState


@dataclass(frozen=True)
class PrepareModels:
    specs: Sequence[ModelSpec]

    def run(self, state: WorkerState) -> Generator[Progress, None, None]:
        from cnstudio.inference.prepare import prepare

        yield from prepare(self.specs)


@dataclass(frozen=True)
class AddModels:
    source: str
    prefix: str | None = None
    masked: bool = False

    def run(self, state: WorkerState) -> Generator[object, None, list[str]]:
        from cnstudio.inference.add_model import add_models

        return (yield from add_models(self.source, self.prefix, masked=self.masked))

    @property
    def crash_message(self) -> str:
        return f"Loading {self.source} crashes. It is damaged, or too large for this computer."
