"""Defining commands."""

import argparse
import re
from collections.abc import Callable, Sequence
from pathlib import Path

Parser = argparse.ArgumentParser
Add = Callable[..., Parser]
_Command = Callable[..., int | None]  # gives its exit status, where that may not be 0

_PATHS = ("file", "table", "bundle")
_OPTION = re.compile(r"--[\w-]+")
_SIGNED_VALUE = re.compile(r"-(?![\d.]+$)[\d.]\S*")  # but for a plain number


def with_signed_values(arguments: Sequence[str]) -> list[str]:
    """Each joined to its option, since argparse takes `-0.5,1` or `-1e-3` for an option itself."""
    joined: list[str] = []
    for each in arguments:
        is_value = joined and _OPTION.fullmatch(joined[-1]) and _SIGNED_VALUE.fullmatch(each)
        joined.append(f"{joined.pop()}={each}" if is_value else each)
    return joined


def subcommands(parent: Parser, prog: str | None = None) -> Add:
    commands = parent.add_subparsers(title="commands", required=True, prog=prog or parent.prog)

    def add(name: str, command: _Command | None, summary: str, *names: str) -> Parser:
        parser = commands.add_parser(name, help=summary, description=summary)
        if command:
            parser.set_defaults(command=command)
        for each in names:
            parser.add_argument(each, metavar=each.upper(), type=Path if each in _PATHS else str)
        return parser

    return add


def define_output(
    parser: Parser, summary: str, *, several: bool = False, required: bool = False
) -> None:
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        type=Path,
        action="append" if several else "store",
        default=[] if several else None,
        required=required,
        help=f"{summary}; repeat it for several" if several else summary,
    )


def define_codes(parser: Parser) -> None:
    for flag, meaning in (("--missing", "marks a missing value"), ("--real", "is a real value")):
        summary = f"a number such as -99, or COL=-99, that {meaning}; repeat it for several"
        parser.add_argument(flag, metavar="CODE", action="append", default=[], help=summary)
