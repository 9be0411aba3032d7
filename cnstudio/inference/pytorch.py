"""What the models that PyTorch runs have in common. That library is an optional extra."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from cnstudio.errors import UserError
from cnstudio.inference.cores import model_threads

_LICENCE = re.compile(r"(?m)^license: *(\S+)")


@contextmanager
def loading(library: str, source: Path | str, kind: str) -> Iterator[tuple[Any, dict[str, bool]]]:
    """The library, and options that read a folder without the network and run no model's code."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    try:
        torch, module = import_module("torch"), import_module(library)
    except ImportError:
        raise UserError(
            f"To use {kind} of your own you need the extra `encoders`, which brings PyTorch: "
            'run `pip install ".[encoders]"` in a checkout of CN Studio.'
        ) from None
    torch.set_num_threads(model_threads())
    logging = import_module("transformers.utils.logging")
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    try:
        yield module, {"trust_remote_code": False, "local_files_only": isinstance(source, Path)}
    except Exception as error:  # of any kind, from any of its many dependencies
        reason = str(error).strip().partition("\n")[0]
        raise UserError(f"Could not load {source} as {kind}: {reason}") from None


def digest_of(model: Any, settings: str) -> str:
    """Of all that its results depend on, and not of files, which differ between versions."""
    digest = hashlib.sha256(settings.encode())
    for weights in model.parameters():
        digest.update(weights.detach().float().numpy().tobytes())
    return digest.hexdigest()


def licence_of(source: Path | str) -> str:
    """As its model card states it."""
    find = import_module("transformers.utils").cached_file
    with suppress(OSError, ValueError):
        card = find(str(source), "README.md", local_files_only=isinstance(source, Path))
        if card and (stated := _LICENCE.search(Path(card).read_text(encoding="utf-8"))):
            return stated[1]
    return ""
