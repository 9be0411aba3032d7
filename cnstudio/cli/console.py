"""Results go to standard output, and progress and messages to standard error."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Self

from cnstudio.errors import UserError
from cnstudio.files.cells import Row
from cnstudio.files.export import delimited_line
from cnstudio.progress import Forecast, Progress, TimeLeft

_INTERRUPTED = 130


def say(*messages: str) -> None:
    """A line for each that is not empty."""
    for message in filter(None, messages):
        print(message, file=sys.stderr, flush=True)


def print_row(row: Row) -> None:
    print(_line(row), flush=True)


def print_table(header: Row, rows: Iterable[Row]) -> None:
    for row in chain([header], rows):
        print(_line(row))
    sys.stdout.flush()


def _line(row: Row) -> str:
    return delimited_line(row).removesuffix("\r\n")


def run_command(command: Callable[[], int | None]) -> int:
    """Bad input gives one message and a non-zero exit, never a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Whatever the locale, and without touching the line ends inside a cell.
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    if isinstance(sys.stderr, io.TextIOWrapper):  # or a log of both would mix two encodings
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return command() or 0
    except BrokenPipeError:  # as in `cnstudio score ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (UserError, OSError) as error:
        say(f"cnstudio: {error}")
    except KeyboardInterrupt:
        say("cnstudio: interrupted.")
        return _INTERRUPTED
    return 1


class ProgressLine:
    """Rewrites one line on a terminal. A log gets a line now and then."""

    def __init__(self) -> None:
        self._on_terminal = sys.stderr.isatty()
        self._time_left = TimeLeft()
        self._shown_at = time.monotonic()
        self._width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()

    def update(self, update: object) -> None:
        if not isinstance(update, Progress):
            return
        line = self._time_left.summarise(update)
        if isinstance(update, Forecast):
            self.clear()
            say(line)
        elif self._on_terminal:
            print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(line)
        elif time.monotonic() - self._shown_at > 5:
            say(line)
            self._shown_at = time.monotonic()

    def clear(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
            self._width = 0
