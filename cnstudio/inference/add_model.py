"""Taking a user's own model, or models prepared on another computer, into the models folder."""

import math
import re
import shutil
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.inference import llama, prepared
from cnstudio.inference.any_encoder import AnyEncoder, usual_prefix
from cnstudio.inference.catalogue import Role, catalogue
from cnstudio.inference.installed import read_added
from cnstudio.inference.language_model import Reader
from cnstudio.inference.prepare import staging_folder
from cnstudio.progress import Progress, Steps

_HUB_NAME = re.compile(r"[\w-][\w.-]*/[\w-][\w.-]*")
_ENCODER_FILES = ("modules.json", "config.json")
_TRIAL = "Once upon a time there was a little girl who lived in a house at the edge of the forest."
_WORST_SHARE_OF_CHANCE = 0.7  # of the surprisal that guessing evenly would give
_COPIED_AT_ONCE = 32_000_000


def add_models(source: str, prefix: str | None) -> Steps[list[str]]:
    """`source` is a GGUF file, a folder, or an encoder's name on the hub. Returns their names."""
    path = Path(source)
    if path.is_file():
        return [(yield from _add_gguf(path))]
    if path.is_dir() and (folders := _prepared_under(path)):
        return (yield from _import_prepared(folders))
    if path.is_dir() and any((path / name).is_file() for name in _ENCODER_FILES):
        return [(yield from _add_encoder(path.absolute(), prefix))]
    if path.is_dir():
        raise UserError(f"{path} holds neither prepared models nor a sentence-transformers model.")
    if _HUB_NAME.fullmatch(source) and path.suffix.lower() != ".gguf":
        return [(yield from _add_encoder(source, prefix))]
    raise UserError(f"{source} is not a file, a folder, or a name such as intfloat/e5-small-v2.")


def _add_gguf(file: Path) -> Steps[str]:
    yield Progress(f"Checking {file.name}", 0, 1)
    model = llama.Model(file)
    predictions = yield from Reader(model).predictions(model.tokenise(_TRIAL))
    if not predictions.surprisals.mean() < _WORST_SHARE_OF_CHANCE * math.log(model.vocabulary_size):
        raise UserError(f"{file} cannot predict English. It is damaged, or is no language model.")
    with staging_folder() as staged:
        yield from _copy(file, staged / prepared.GGUF_FILE)
        digest = prepared.file_sha256(staged / prepared.GGUF_FILE)
        licence = model.metadata("general.license")
        return _publish(staged, Role.LANGUAGE, file.stem, digest, licence, "")


def _add_encoder(source: Path | str, prefix: str | None) -> Steps[str]:
    title = source.name if isinstance(source, Path) else source
    yield Progress(f"Loading {title}", 0, 1)
    prefix = usual_prefix(str(source)) if prefix is None else prefix
    encoder = AnyEncoder(source, prefix)
    if not (encoder.fits(_TRIAL) and math.isfinite(encoder.embed(_TRIAL).sum())):
        raise UserError(f"{source} gives no usable vector for a sentence.")
    with staging_folder() as staged:
        encoder.save(staged)
        return _publish(staged, Role.ENCODER, title, encoder.digest(), encoder.licence(), prefix)


def _publish(staged: Path, role: Role, title: str, digest: str, licence: str, prefix: str) -> str:
    # The checksum keeps two models of one name apart, and makes adding one twice harmless.
    name = f"{re.sub(r'[^0-9A-Za-z._-]+', '-', title).strip('.-') or role}-{digest[:8]}"
    title = title.encode(errors="replace").decode()  # a file's name need not be valid text
    about = prepared.About(role, title, licence or "not stated", prefix)
    prepared.publish(staged, prepared.added_folder() / name, f"{role}@{digest[:16]}", about)
    return name


def _prepared_under(folder: Path) -> list[Path]:
    """A prepared model, a models folder, or the folder above that."""
    depths = ("", "*/", "*/*/", "*/added/*/")
    found = (
        file for depth in depths for file in sorted(folder.glob(depth + prepared.MANIFEST_FILE))
    )
    return [file.parent for file in found if not file.parent.name.startswith(".")]


def _import_prepared(folders: list[Path]) -> Steps[list[str]]:
    names = []
    for folder in folders:
        yield Progress(f"Checking {folder.name}", 0, 1)
        if prepared.folder_state(folder) is not prepared.State.READY:
            raise UserError(f"{folder} is damaged or incomplete. Copy it again from its source.")
        manifest = prepared.read_manifest(folder)
        spec = next((spec for spec in catalogue() if spec.identity == manifest.identity), None)
        if not spec and read_added(folder).identity != manifest.identity:
            raise UserError(f"{folder} is a model that this version of CN Studio does not use.")
        target = prepared.own_folder(spec) if spec else prepared.added_folder() / folder.name
        if (
            prepared.folder_state(target, manifest.identity, thorough=True)
            is not prepared.State.READY
        ):
            with staging_folder() as staged:
                for name, recorded in manifest.files.items():
                    (staged / name).parent.mkdir(parents=True, exist_ok=True)
                    yield from _copy(folder / name, staged / name)
                    if prepared.file_sha256(staged / name) != recorded.sha256:
                        raise UserError(
                            f"{folder / name} is damaged. Copy it again from its source."
                        )
                prepared.publish(staged, target, manifest.identity, manifest.about)
        names.append(target.name)
    return names


def _copy(source: Path, target: Path) -> Steps[None]:
    size = source.stat().st_size
    if shutil.disk_usage(target.parent).free < size:
        raise OSError(f"{prepared.megabytes(size):,} MB is needed")
    with source.open("rb") as reading, target.open("wb") as writing:
        while chunk := reading.read(_COPIED_AT_ONCE):
            writing.write(chunk)
            yield Progress(f"Copying {source.name}", reading.tell(), size)
