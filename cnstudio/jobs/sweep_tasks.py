"""The jobs of a temperature experiment. They import the models only as they run."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cnstudio.progress import quietly
from cnstudio.temperature.sweep import Slot, Sweep

if TYPE_CHECKING:
    from cnstudio.jobs.workshop import Workshop


@dataclass(frozen=True)
class RunSweep:
    """Its updates are samples."""

    sweep: Sweep
    done: frozenset[Slot] = frozenset()
    tidies: bool = False

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, None]:
        from cnstudio.temperature.running import run_sweep

        scorer, cache = yield from quietly(workshop.scorer(self.sweep.corpus, "sweep"))
        model = workshop.models.generator(self.sweep.model)
        for sample in run_sweep(self.sweep, model, scorer, self.done, tidies=self.tidies):
            if sample:
                cache.trim()
            yield sample


@dataclass(frozen=True)
class MarkTexts:
    """Its updates are each text with its marks."""

    texts: Sequence[str]
    corpus: str

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, None]:
        from cnstudio.explaining.layout import Layout
        from cnstudio.explaining.marks import mark_text

        scorer, _ = yield from quietly(workshop.scorer(self.corpus, "sweep"))
        for text in self.texts:
            layout = Layout(text, scorer.measurer)
            yield text, (yield from quietly(mark_text(scorer.measurer, layout, 0, len(text))))
