"""What a corpus is to be made from."""

from dataclasses import dataclass
from pathlib import Path

FEWEST_DOCUMENTS = 50


@dataclass(frozen=True)
class Sources:
    paths: tuple[Path, ...]
    text_column: str | None = None
    title_column: str | None = None
    date_column: str | None = None


@dataclass(frozen=True)
class Recipe:
    """With a name alone, it goes on with a build that was stopped."""

    name: str
    sources: Sources | None = None
    base: str | None = None  # the corpus whose documents it starts with, which may be itself
    period: tuple[str, str] | None = None  # either end may be empty
    recalibrates: bool = False  # with the chosen models, and not with the base's
