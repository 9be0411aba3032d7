"""Turning a catalogue entry into a model that is ready to run."""

import shutil
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import filelock

from cnstudio.errors import UserError
from cnstudio.inference import prepared
from cnstudio.inference.bert_export import export_bert
from cnstudio.inference.catalogue import ModelSpec
from cnstudio.inference.download import download, source_url
from cnstudio.inference.gguf_export import export_gguf
from cnstudio.inference.weights import Weights
from cnstudio.inference.word_table import record_place
from cnstudio.locations import models_folder
from cnstudio.progress import Progress

_WAITING = "Waiting, because the server is busy"


def prepare(specs: Sequence[ModelSpec]) -> Iterator[Progress]:
    """Fetch and convert each model that is missing or damaged. Safe to stop at any moment."""
    wanted = [spec for spec in specs if not _is_ready(spec)]
    if not wanted:
        return
    with staging_folder() as staged:
        _check_room(wanted)
        total = sum(spec.download_bytes for spec in wanted)
        done = 0
        for spec in wanted:
            sources = prepared.download_folder(spec)
            sources.mkdir(parents=True, exist_ok=True)
            for file in spec.files:
                for held in download(source_url(spec, file), file, sources / Path(file.path).name):
                    activity = _WAITING if held.is_asked_to_wait else f"Downloading {spec.title}"
                    yield Progress(activity, done + held.size, total)
                done += file.size
            staged.mkdir(exist_ok=True)
            with closing(_RECIPES[spec.recipe](spec, sources, staged)) as steps:
                for _ in steps:
                    yield Progress(f"Preparing {spec.title}", done, total)
            if (staged / prepared.TOKENIZER_FILE).exists():  # an encoder's
                record_place(staged)
            prepared.publish(staged, prepared.own_folder(spec), spec.identity)
            shutil.rmtree(sources)


@contextmanager
def staging_folder() -> Iterator[Path]:
    """An empty folder to build a model in, and the sole right to change the models folder."""
    root = models_folder()
    staged = root / ".staging"
    try:
        root.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(root / ".lock", blocking=False):
            shutil.rmtree(staged, ignore_errors=True)
            staged.mkdir()
            try:
                yield staged
            finally:
                shutil.rmtree(staged, ignore_errors=True)
    except filelock.Timeout:
        raise UserError("Another CN Studio is preparing models. Wait until it is done.") from None
    except OSError as error:
        raise UserError(
            f"Could not write models to {root}: {error.strerror or error}. Make room there, "
            "or set CNSTUDIO_MODELS to another folder."
        ) from None


def _is_ready(spec: ModelSpec) -> bool:
    return prepared.model_state(spec, thorough=True) is prepared.State.READY


def _check_room(specs: Sequence[ModelSpec]) -> None:
    # Sources are deleted model by model, so only the largest counts on top of what is kept.
    needed = sum(spec.prepared_megabytes for spec in specs)
    needed += prepared.megabytes(max(map(prepared.remaining_bytes, specs)))
    free = prepared.megabytes(shutil.disk_usage(models_folder()).free)
    if free < needed:
        raise UserError(
            f"Preparing the models needs {needed:,} MB in {models_folder()}, and "
            f"{free:,} MB is free. Make room, or set CNSTUDIO_MODELS to another folder."
        )


def _weights(spec: ModelSpec, sources: Path) -> Weights:
    file = next(file for file in spec.files if file.path == "model.safetensors")
    return Weights(sources / file.path, file)


def _quantise(spec: ModelSpec, sources: Path, staged: Path) -> Generator[None]:
    yield
    target = staged / prepared.GGUF_FILE
    yield from export_gguf(sources, _weights(spec, sources), spec.title, target)


def _copy(spec: ModelSpec, sources: Path, staged: Path) -> Generator[None]:
    for file in spec.files:
        yield
        shutil.copy(sources / Path(file.path).name, staged)


def _truncate_bert(spec: ModelSpec, sources: Path, staged: Path) -> Generator[None]:
    yield
    export_bert(sources, _weights(spec, sources), staged / prepared.ONNX_FILE)
    shutil.copy(sources / prepared.TOKENIZER_FILE, staged)


_RECIPES: dict[str, Callable[[ModelSpec, Path, Path], Generator[None]]] = {
    "gguf-q8_0": _quantise,
    "onnx-fp32": _copy,
    "onnx-fp32-7-layers": _truncate_bert,
}
