"""What a maintainer needs to know of an installation. Users' things are counted, never named."""

import os
import platform
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from importlib import metadata
from pathlib import Path

import psutil

from cnstudio import __version__
from cnstudio.corpora.listing import summaries
from cnstudio.inference.catalogue import catalogue
from cnstudio.inference.cores import GPU_SWITCH, model_threads
from cnstudio.inference.installed import installed_models
from cnstudio.inference.prepared import model_state
from cnstudio.locations import home_folder, models_folder
from cnstudio.log import read_log
from cnstudio.scoring.formulas import METHOD

_LIBRARIES = ("PySide6-Essentials", "llama-cpp-python", "onnxruntime", "numpy", "sqlcipher3")
_VARIABLES = (
    "CNSTUDIO_HOME",
    "CNSTUDIO_MODELS",
    GPU_SWITCH,
    "HF_ENDPOINT",
    "HTTPS_PROXY",
    "REQUESTS_CA_BUNDLE",
)

Facts = Mapping[str, Callable[[], object]]


def describe_installation(further: Facts | None = None) -> str:
    facts: Facts = {
        "CN Studio": lambda: f"{__version__}, {METHOD}",
        "Installed as": lambda: "an app" if getattr(sys, "frozen", False) else "a Python package",
        "System": platform.platform,
        "Python": platform.python_version,
        "Processor": lambda: f"{platform.machine()}, threads for the models: {model_threads()}",
        "Memory": _memory,
        "Data folder": partial(_folder, home_folder()),
        "Models folder": partial(_folder, models_folder()),
        "Variables set": lambda: ", ".join(filter(os.environ.get, _VARIABLES)) or "none",
        **(further or {}),
        **{spec.title: partial(model_state, spec) for spec in catalogue()},
        "Added models": lambda: _tally([m.state() for m in installed_models() if not m.spec]),
        "Corpora": lambda: _tally([corpus.state for corpus in summaries()]),
        **{name: partial(metadata.version, name) for name in _LIBRARIES},
    }
    lines = "".join(f"{name}: {_found(find)}\n" for name, find in facts.items())
    return f"{lines}\nThe log\n{read_log()}"


def _found(find: Callable[[], object]) -> object:
    """This is wanted when things are broken, so one fault must not hide the rest."""
    try:
        return find()
    except Exception as error:
        return f"unknown ({type(error).__name__})"


def _memory() -> str:
    memory = psutil.virtual_memory()
    return f"{memory.available / 1e9:.1f} GB free of {memory.total / 1e9:.1f}"


def _folder(path: Path) -> str:
    if not path.exists():
        return "absent"
    access = "writable" if os.access(path, os.W_OK) else "read-only"
    letters = "" if str(path).isascii() else ", a path with non-ASCII letters"
    return f"{access}, {shutil.disk_usage(path).free / 1e9:.1f} GB free{letters}"


def _tally(states: list[str]) -> str:
    return ", ".join(f"{count} {state}" for state, count in Counter(states).items()) or "none"
