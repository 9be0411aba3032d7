"""Unlocking a study. Its passphrase is never an argument, which other users could see."""

import getpass
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cnstudio.cli.console import say
from cnstudio.errors import UserError
from cnstudio.study.running.allocation import prepare_waiting
from cnstudio.study.storage.keys import salt_of
from cnstudio.study.storage.opening import close_study, open_study
from cnstudio.study.storage.study import Study

_VARIABLE = "CNSTUDIO_PASSPHRASE"


def ask(question: str) -> str:
    """On the terminal, or as a line of standard input."""
    try:
        typed = getpass.getpass(f"{question}: ") if sys.stdin.isatty() else sys.stdin.readline()
    except EOFError:
        typed = ""
    if not typed.strip():
        raise UserError(f"{question}: none was given.")
    return typed


def ask_new(question: str) -> str:
    typed = ask(question)
    if sys.stdin.isatty() and ask("The same again") != typed:
        raise UserError("The two passphrases differ.")
    return typed


def passphrase_for(path: Path) -> str:
    salt_of(path)  # a missing file is reported before the question
    return os.environ.get(_VARIABLE) or ask(f"Passphrase for {path.name}")


def first_passphrase() -> str:
    return os.environ.get(_VARIABLE) or ask_new("Passphrase for the new study")


@contextmanager
def closing_study(study: Study) -> Iterator[Study]:
    try:
        prepare_waiting(study)
        yield study
        prepare_waiting(study)  # a new version, or a first assistant, calls for plans
    finally:
        say(*close_study(study))


@contextmanager
def unlocked(file: Path) -> Iterator[Study]:
    with closing_study(open_study(file, passphrase_for(file))) as study:
        yield study
