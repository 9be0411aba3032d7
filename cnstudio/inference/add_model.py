"""Taking a user's own model, or models prepared on another computer, into the models folder."""

import hashlib
import math
import re
import shutil
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.inference import llama, prepared
from cnstudio.inference.any_encoder import AnyEncoder, usual_prefix
from cnstudio.inference.catalogue import Role, catalogue
from cnstudio.inference.chat import ASK_FOR_PROSE
from cnstudio.inference.generation import Writer, prompt_tokens
from cnstudio.inference.installed import MASKED, read_added
from cnstudio.inference.language_model import Predictions, Reader
from cnstudio.inference.masked_model import MaskedModel
from cnstudio.inference.prepare import staging_folder
from cnstudio.inference.pytorch import licence_of
from cnstudio.metrics.sampling import Cuts
from cnstudio.progress import Progress, Steps

_HUB_NAME = re.compile(r"[\w-][\w.-]*/[\w-][\w.-]*")
_PART = re.compile(r"(.*)-\d{5}-of-(\d{5})\.gguf", re.DOTALL)
_ENCODER_FILES = ("modules.json", "config.json")
_TRIAL = "Once upon a time there was a little girl who lived in a house at the edge of the forest."
_WORST_SHARE_OF_CHANCE = 0.7  # of the surprisal that guessing evenly would give
_COPIED_AT_ONCE = 32_000_000


def add_models(source: str, prefix: str | None, *, masked: bool = False) -> Steps[list[str]]:
    """`source` is a GGUF file, a folder, or a model's name on the hub. Returns their names."""
    path = Path(source)
    if masked and (path.is_file() or prefix):
        raise UserError("Give a masked model by its folder or its name, and with no prefix.")
    if path.is_file():
        return [(yield from _add_gguf(path))]
    if path.is_dir() and (folders := _prepared_under(path)):
        return (yield from _import_prepared(folders))
    if path.is_dir() and not any((path / name).is_file() for name in _ENCODER_FILES):
        raise UserError(f"{path} holds neither prepared models nor a model for transformers.")
    if not (path.is_dir() or (_HUB_NAME.fullmatch(source) and path.suffix.lower() != ".gguf")):
        raise UserError(
            f"{source} is not a file, a folder, or a name such as intfloat/e5-small-v2."
        )
    found = path.absolute() if path.is_dir() else source
    return [(yield from _add_masked(found) if masked else _add_encoder(found, prefix))]


def _add_gguf(file: Path) -> Steps[str]:
    yield Progress(f"Checking {file.name}", 0, 1)
    title, parts = _parts_of(file)
    model = llama.Model(next(iter(parts.values())))
    yield from _try_out(model, file)
    with staging_folder() as staged:
        for name, part in parts.items():
            yield from _copy(part, staged / name)
        digest, *others = (prepared.file_sha256(staged / name) for name in parts)
        for other in others:
            digest = hashlib.sha256(f"{digest}{other}".encode()).hexdigest()
        licence = model.metadata("general.license")
        return _publish(staged, Role.LANGUAGE, title, digest, licence)


def _parts_of(file: Path) -> tuple[str, dict[str, Path]]:
    """A model's title, and its files under the names that they will be kept by."""
    if not (named := _PART.fullmatch(file.name)) or int(named[2]) < 2:
        return file.stem, {prepared.GGUF_FILE: file}
    title, count = named.groups()
    endings = [f"-{number:05}-of-{count}.gguf" for number in range(1, int(count) + 1)]
    parts = {f"model{ending}": file.with_name(title + ending) for ending in endings}
    if missing := next((part for part in parts.values() if not part.is_file()), None):
        raise UserError(
            f"This model comes in {len(parts)} parts, and {missing.name} is missing. "
            "Put them all in one folder."
        )
    return title, parts


def _try_out(model: llama.Model, file: Path) -> Steps[None]:
    """All that it will be asked to do, so that a model which is listed as ready does work."""
    if not model.predicts_next_token:
        raise UserError(
            f"{file} is not a model that predicts the next word. Add an encoder or a masked model "
            "by its folder or its name, and not as a GGUF file."
        )
    reader, tokens = Reader(model), model.tokenise(_TRIAL)
    _check_english((yield from reader.predictions(tokens)), model.vocabulary_size, file)
    yield from reader.predictions([*tokens[:2], *tokens[:2]])
    writer = Writer(model, prompt_tokens(model, ASK_FOR_PROSE, continues=False), 2, 2)
    for _ in range(2):
        yield from writer.write([(1, 0), (1, 1)], Cuts())


def _check_english(predictions: Predictions, vocabulary_size: int, source: Path | str) -> None:
    if not predictions.surprisals.mean() < _WORST_SHARE_OF_CHANCE * math.log(vocabulary_size):
        raise UserError(f"{source} cannot predict English. It is damaged, or is no language model.")


def _add_masked(source: Path | str) -> Steps[str]:
    title = source.name if isinstance(source, Path) else source
    yield Progress(f"Loading {title}", 0, 1)
    model = MaskedModel(source)
    _check_english((yield from model.predictions(_TRIAL)), model.vocabulary_size, source)
    with staging_folder() as staged:
        model.save(staged)
        return _publish(
            staged, Role.LANGUAGE, title, model.digest(), licence_of(source), kind=MASKED
        )


def _add_encoder(source: Path | str, prefix: str | None) -> Steps[str]:
    title = source.name if isinstance(source, Path) else source
    yield Progress(f"Loading {title}", 0, 1)
    prefix = usual_prefix(str(source)) if prefix is None else prefix
    encoder = AnyEncoder(source, prefix)
    if not (encoder.fits(_TRIAL) and math.isfinite(encoder.embed(_TRIAL).sum())):
        raise UserError(f"{source} gives no usable vector for a sentence.")
    with staging_folder() as staged:
        encoder.save(staged)
        return _publish(staged, Role.ENCODER, title, encoder.digest(), licence_of(source), prefix)


def _publish(
    staged: Path,
    role: Role,
    title: str,
    digest: str,
    licence: str,
    prefix: str = "",
    kind: str = "",
) -> str:
    # The checksum keeps two models of one name apart, and makes adding one twice harmless.
    name = f"{re.sub(r'[^0-9A-Za-z._-]+', '-', title).strip('.-') or role}-{digest[:8]}"
    title = title.encode(errors="replace").decode()  # a file's name need not be valid text
    about = prepared.About(role, title, licence or "not stated", prefix)
    prepared.publish(staged, prepared.added_folder() / name, f"{kind or role}@{digest[:16]}", about)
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
