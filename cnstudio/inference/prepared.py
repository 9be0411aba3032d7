"""The folder of prepared models. A model counts as there only with a manifest that matches."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec

from cnstudio.errors import UserError
from cnstudio.files.atomic import move_into_place
from cnstudio.inference.catalogue import ModelSpec, Role
from cnstudio.locations import BUNDLED_MODELS, models_folder

GGUF_FILE = "model.gguf"
ONNX_FILE = "model.onnx"
WEIGHTS_FILE = "weights.bin"
TOKENIZER_FILE = "tokenizer.json"
MANIFEST_FILE = "manifest.json"
_MANIFEST_FORMAT = 1
# A manifest may have come on a USB stick, and its names are written to.
_NameWithinFolder = Annotated[str, msgspec.Meta(pattern=r"\A(?:\w[\w.-]*/)*\w[\w.-]*\Z")]


class State(StrEnum):
    READY = "ready"
    MISSING = "missing"
    DAMAGED = "damaged"


class ModelUnavailableError(UserError):
    """A model must be prepared, for the first time or again."""


class About(msgspec.Struct):
    """What the catalogue would say of a model that the user has added."""

    role: Role
    title: str
    licence: str
    prefix: str


class RecordedFile(msgspec.Struct):
    size: int
    modified_ns: int
    sha256: str


class _Versioned(msgspec.Struct):
    format: int


class Manifest(_Versioned):
    identity: str
    about: About | None
    files: Annotated[dict[_NameWithinFolder, RecordedFile], msgspec.Meta(min_length=1)]


def megabytes(size: int) -> int:
    return round(size / 1_000_000)


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def own_folder(spec: ModelSpec) -> Path:
    """Where a model is prepared."""
    return models_folder() / spec.name


def model_folder(spec: ModelSpec) -> Path:
    """Where it is read from: the user's own copy, or else a sound one that came with the app."""
    own, bundled = own_folder(spec), BUNDLED_MODELS / spec.name
    if not bundled.exists():
        return own
    sound = (each for each in (own, bundled) if folder_state(each, spec.identity) is State.READY)
    return next(sound, own)


def gguf_file(folder: Path) -> Path:
    """A language model's, or its first part, beside which llama.cpp finds the others."""
    return min(folder.glob("model-*.gguf"), default=folder / GGUF_FILE)


def added_folder() -> Path:
    """Holds a folder for each model that the user has added."""
    return models_folder() / "added"


def download_folder(spec: ModelSpec) -> Path:
    return models_folder() / ".downloads" / spec.name


def remaining_bytes(spec: ModelSpec) -> int:
    """How much of a model's download is still to come."""
    parts = [(download_folder(spec) / Path(file.path).name, file.size) for file in spec.files]
    return sum(
        max(size - path.stat().st_size, 0) if path.exists() else size for path, size in parts
    )


def publish(staged: Path, folder: Path, identity: str, about: About | None = None) -> None:
    """Record the checksums of a finished model and move it into place in one rename."""
    files = {}
    for path in sorted(filter(Path.is_file, staged.rglob("*"))):
        # Otherwise a power cut could keep the manifest and lose what it vouches for.
        with path.open("rb+") as file:
            os.fsync(file.fileno())
        status = path.stat()
        recorded = RecordedFile(status.st_size, status.st_mtime_ns, file_sha256(path))
        files[path.relative_to(staged).as_posix()] = recorded
    manifest = msgspec.json.encode(Manifest(_MANIFEST_FORMAT, identity, about, files))
    (staged / MANIFEST_FILE).write_bytes(msgspec.json.format(manifest, indent=1))
    if folder.exists():
        discard(folder)
    folder.parent.mkdir(exist_ok=True)
    move_into_place(staged, folder)


def discard(folder: Path) -> None:
    """Whole or not at all, though Windows deletes no file of a model that is loaded."""
    (bin_folder := models_folder() / ".discarded").mkdir(exist_ok=True)
    try:
        move_into_place(folder, Path(tempfile.mkdtemp(dir=bin_folder), folder.name))
    finally:
        shutil.rmtree(bin_folder, ignore_errors=True)  # what stays goes the next time


def read_manifest(folder: Path) -> Manifest:
    content = (folder / MANIFEST_FILE).read_bytes()
    if msgspec.json.decode(content, type=_Versioned).format > _MANIFEST_FORMAT:
        raise UserError(f"{folder} was prepared by a newer CN Studio. Update the app to use it.")
    return msgspec.json.decode(content, type=Manifest)


def folder_state(folder: Path, identity: str | None = None, *, thorough: bool = False) -> State:
    """Checksums are read where a file has been touched since it was prepared, or if `thorough`."""
    if not folder.exists():
        return State.MISSING
    try:
        manifest = read_manifest(folder)
        if identity not in (None, manifest.identity):
            return State.MISSING
        intact = all(
            _matches(folder / name, recorded, thorough) for name, recorded in manifest.files.items()
        )
    except (OSError, ValueError, msgspec.DecodeError):
        return State.DAMAGED
    return State.READY if intact else State.DAMAGED


def _matches(path: Path, recorded: RecordedFile, thorough: bool) -> bool:
    status = path.stat()
    if status.st_size != recorded.size:
        return False
    untouched = status.st_mtime_ns == recorded.modified_ns
    if untouched and not thorough:
        return True
    matches = _sha256_as_of(path, status.st_mtime_ns, status.st_ctime_ns) == recorded.sha256
    if untouched and not matches:
        with suppress(OSError):  # so that the screens' quick looks see the damage too
            os.utime(path)
    return matches


@cache
def _sha256_as_of(path: Path, modified_ns: int, changed_ns: int) -> str:
    """A model is read once in a run, not at every look."""
    return file_sha256(path)


def model_state(spec: ModelSpec, *, thorough: bool = False) -> State:
    return folder_state(model_folder(spec), spec.identity, thorough=thorough)


def bytes_to_download(specs: Sequence[ModelSpec]) -> int:
    wanted = (spec for spec in specs if model_state(spec) is not State.READY)
    return sum(map(remaining_bytes, wanted))


def require(spec: ModelSpec) -> Path:
    """The folder of a model that is fit to use. One flipped bit in it would move every score."""
    state = model_state(spec, thorough=True)
    if state is not State.READY:
        problem = "is damaged" if state is State.DAMAGED else "has not been prepared"
        remedy = "Run `cnstudio models prepare`, or choose Models in the app."
        if spec.is_optional:
            remedy = "Choose it under Ideas or Temperature in the app, and press Download."
        elif spec.role is Role.GENERATOR:
            remedy = "Run `cnstudio models prepare --all`, or choose Temperature in the app."
        raise ModelUnavailableError(
            f"The model {spec.title} {problem} in {model_folder(spec).parent}. {remedy}"
        )
    return model_folder(spec)
