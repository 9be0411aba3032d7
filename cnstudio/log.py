"""The log of starts and faults. It names places in the program, and nothing of the user's."""

import faulthandler
import logging
import re
import traceback
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from cnstudio import __version__
from cnstudio.locations import home_folder

_MOST_BYTES = 200_000
_MOST_FRAMES = 30
_LINE = logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S")
_CAUSE = re.compile(r"^(?:Fatal Python error|Windows fatal exception): ([\w -]+)$", re.MULTILINE)
_FRAME = re.compile(r'[/\\"]([\w<> ]+)(?:\.pyc?)?", line (\d+) in ([\w<>]+)$', re.MULTILINE)


def log(entry: str) -> None:
    """For the program's own words and numbers: never a text, a name, a path or an error's message.

    The file is open only meanwhile, as Windows could not rotate one that another process holds.
    """
    with suppress(OSError):  # a full disk is reported where it matters
        _file().parent.mkdir(parents=True, exist_ok=True)
        with closing(RotatingFileHandler(_file(), "a", _MOST_BYTES, 1, "utf-8")) as handler:
            handler.setFormatter(_LINE)
            handler.emit(logging.makeLogRecord({"msg": entry}))


def read_log() -> str:
    parts = []
    for path in (Path(f"{_file()}.1"), _file()):
        with suppress(OSError):
            parts.append(path.read_text(encoding="utf-8", errors="replace"))
    return "".join(parts)


def describe_fault(error: BaseException) -> str:
    """Without its message, which can quote a text, and without paths, which name the user."""
    places = [
        f"{frame.f_globals.get('__name__')}, line {line}, in {frame.f_code.co_qualname}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    number = f" {error.errno}" if isinstance(error, OSError) and type(error.errno) is int else ""
    return _listed(f"{type(error).__name__}{number}", places[::-1])


def log_fault(error: BaseException) -> None:
    log(describe_fault(error))


@contextmanager
def logging_run() -> Iterator[str]:
    """Gives the crash that ended the last run, if one did. Only one process may be inside it."""
    # Written by the dying process, with the program's paths in it, and so not a part of the log.
    last_words, crash = home_folder() / "running.txt", ""
    with suppress(OSError):
        crash = _describe_crash(last_words.read_text(encoding="utf-8", errors="replace"))
        log(crash or "The last run was cut off, as by a flat battery or a forced quit")
    log(f"CN Studio {__version__} started")
    file = None
    with suppress(OSError):
        faulthandler.enable(file := last_words.open("wb"), all_threads=False)
    try:
        yield crash
    finally:
        if file:
            faulthandler.disable()
            file.close()
            last_words.unlink(missing_ok=True)
        log("Closed")


def _describe_crash(last_words: str) -> str:
    if not (causes := _CAUSE.findall(last_words)):
        return ""
    places = ["{}, line {}, in {}".format(*frame) for frame in _FRAME.findall(last_words)]
    return _listed(f"The last run crashed: {causes[-1]}", places)


def _listed(heading: str, places: list[str]) -> str:
    return "\n    ".join([heading, *places[:_MOST_FRAMES]])


def _file() -> Path:
    return home_folder() / "logs" / "cnstudio.log"
