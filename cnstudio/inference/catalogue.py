"""The models that the product knows: source, revision, checksums and licence."""

import tomllib
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any

from cnstudio.locations import MODEL_CATALOGUE


class Role(StrEnum):
    LANGUAGE = "language"
    ENCODER = "encoder"
    DSI = "dsi"
    GENERATOR = "generator"


SCORING_ROLES = (Role.LANGUAGE, Role.ENCODER, Role.DSI)


@dataclass(frozen=True)
class SourceFile:
    path: str
    size: int
    sha256: str
    spans: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class ModelSpec:
    name: str
    role: Role
    title: str
    purpose: str
    licence: str
    repository: str
    revision: str
    recipe: str
    prepared_megabytes: int
    files: tuple[SourceFile, ...]

    @property
    def identity(self) -> str:
        """The same on every machine, which the hash of a locally built file need not be."""
        return f"{self.repository}@{self.revision[:12]}:{self.recipe}"

    @property
    def download_bytes(self) -> int:
        return sum(file.size for file in self.files)


def _source_file(entry: dict[str, Any]) -> SourceFile:
    spans = tuple((start, end) for start, end in entry.get("spans", [(0, entry["size"])]))
    return SourceFile(entry["path"], entry["size"], entry["sha256"], spans)


@cache
def catalogue() -> tuple[ModelSpec, ...]:
    entries = tomllib.loads(MODEL_CATALOGUE.read_text(encoding="utf-8"))
    for entry in entries.values():
        entry.update(role=Role(entry["role"]), files=tuple(map(_source_file, entry["files"])))
    return tuple(ModelSpec(name, **entry) for name, entry in entries.items())


def scoring_models() -> tuple[ModelSpec, ...]:
    return tuple(map(default_model, SCORING_ROLES))


def default_model(role: Role) -> ModelSpec:
    return next(spec for spec in catalogue() if spec.role is role)
