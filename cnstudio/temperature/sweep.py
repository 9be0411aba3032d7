"""What a sweep asks for, and the samples that it gives. Light to import."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cnstudio.errors import UserError
from cnstudio.metrics.sampling import Cuts
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.scoring.scores import Scores

USUAL_TEMPERATURES = (0.2, 0.4, 0.6, 0.8, 1.0, 1.2, 1.4, 1.6, 1.8, 2.0)
MOST_SAMPLES = 1000
MOST_TOKENS = 1000
_HOTTEST = 10
_MOST_TEMPERATURES = 50
_MOST_PROMPT_CHARACTERS = 100_000
_GROUP = 12  # samples decoded at once, unless one round is a little larger
_LARGEST_GROUP = 16
_DRAFT_CHARACTERS = 1500


class SampleKey(NamedTuple):
    stage: int  # 0, and then one for each refinement
    temperature: float
    round: int


@dataclass(frozen=True)
class Sample:
    key: SampleKey
    seed: int
    text: str
    tokens: int
    ended: bool
    scores: Scores
    on_gpu: bool = False  # a graphics card wrote it, and a card rounds otherwise


@dataclass(frozen=True)
class Sweep:
    prompt: str
    model: str  # its identity
    continues: bool = False  # the prompt is a draft to go on with, and no instruction
    corpus: str = DEFAULT_CORPUS
    temperatures: tuple[float, ...] = USUAL_TEMPERATURES
    samples: int = 8
    max_tokens: int = 120
    seed: int = 0
    cuts: Cuts = field(default_factory=Cuts)
    refinements: tuple[tuple[float, ...], ...] = ()

    def __post_init__(self) -> None:
        cuts, count = self.cuts, len(self.temperatures)
        for holds, problem in (
            (self.prompt.strip(), f"The {'draft' if self.continues else 'prompt'} is empty."),
            (
                len(self.prompt) <= _MOST_PROMPT_CHARACTERS,
                "The prompt is too long for the context.",
            ),
            (
                all(0 <= each <= _HOTTEST for each in self.temperatures),
                f"A temperature cannot be negative, or above {_HOTTEST}.",
            ),
            (0 < count <= _MOST_TEMPERATURES, f"Give 1 to {_MOST_TEMPERATURES} temperatures."),
            (len(set(self.temperatures)) == count, "A temperature is given twice."),
            (0 < self.samples <= MOST_SAMPLES, f"Samples must be from 1 to {MOST_SAMPLES:,}."),
            (0 < self.max_tokens <= MOST_TOKENS, f"Tokens must be from 1 to {MOST_TOKENS:,}."),
            (
                cuts.top_k >= 0 and 0 < cuts.top_p <= 1 and 0 <= cuts.min_p <= 1,
                "Top-k cannot be negative, top-p must be over 0, and it and min-p are at most 1.",
            ),
        ):
            if not holds:
                raise UserError(problem)

    def groups(self) -> list[list[SampleKey]]:
        """Round by round, so that a rough whole curve comes first. Each is decoded together."""
        groups = []
        for stage, temperatures in enumerate([self.temperatures, *self.refinements]):
            count = len(temperatures)
            size = max(_GROUP // count, 1) * count
            size = math.ceil(size / math.ceil(size / _LARGEST_GROUP))
            keys = [SampleKey(stage, each, n) for n in range(self.samples) for each in temperatures]
            groups += [keys[start : start + size] for start in range(0, len(keys), size)]
        return groups

    def size(self) -> int:
        return self.samples * sum(map(len, [self.temperatures, *self.refinements]))

    def seed_of(self, key: SampleKey) -> int:
        return zlib.crc32(f"{self.seed} {key.stage} {key.temperature:.6f} {key.round}".encode())


def parse_temperatures(typed: str) -> tuple[float, ...]:
    """Separated by commas, or where the comma is decimal by semicolons."""
    parts = typed.replace(",", ".").split(";") if ";" in typed else typed.replace(",", " ").split()
    try:
        return tuple(sorted(round(float(part), 6) for part in parts if part.strip()))
    except ValueError:
        raise UserError("Write the temperatures as numbers, such as 0.2,0.9,1.6.") from None


def list_temperatures(temperatures: Sequence[float]) -> str:
    return ", ".join(f"{each:g}" for each in temperatures)


def draft_ending(draft: str) -> str:
    """As much as a model is given to go on from: about the last 250 words."""
    text = draft.replace("\u2029", "\n\n").replace("\u2028", "\n").rstrip()
    text = text.encode(errors="ignore").decode()  # half an emoji cannot be given to a model
    if len(text) <= _DRAFT_CHARACTERS:
        return text
    return text[-_DRAFT_CHARACTERS:].split(None, 1)[-1]
