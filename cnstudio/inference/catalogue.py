"""The models that the product knows: source, revision, checksums and licence."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache

import msgspec

from cnstudio.locations import MODEL_CATALOGUE


class Role(StrEnum):
    LANGUAGE = "language"
    ENCODER = "encoder"
    DSI = "dsi"
    GENERATOR = "generator"


SCORING_ROLES = (Role.LANGUAGE, Role.ENCODER, Role.DSI)


class SourceFile(msgspec.Struct, frozen=True):
    path: str
    size: int
    sha256: str
    spans: tuple[tuple[int, int], ...] = ()  # the byte ranges that are needed; by default all

    def __post_init__(self) -> None:
        msgspec.structs.force_setattr(self, "spans", self.spans or ((0, self.size),))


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
    is_optional: bool = False  # fetched only for a user who chooses it, and in no installer

    @property
    def identity(self) -> str:
        """The same on every machine, which the hash of a locally built file need not be."""
        return f"{self.repository}@{self.revision[:12]}:{self.recipe}"

    @property
    def download_bytes(self) -> int:
        return sum(file.size for file in self.files)


@cache
def catalogue() -> tuple[ModelSpec, ...]:
    entries = msgspec.toml.decode(MODEL_CATALOGUE.read_bytes())
    return tuple(msgspec.convert({"name": n, **each}, ModelSpec) for n, each in entries.items())


def standard_models() -> tuple[ModelSpec, ...]:
    return tuple(spec for spec in catalogue() if not spec.is_optional)


def scoring_models() -> tuple[ModelSpec, ...]:
    return tuple(map(default_model, SCORING_ROLES))


def default_model(role: Role) -> ModelSpec:
    return next(spec for spec in catalogue() if spec.role is role)
