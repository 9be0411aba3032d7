"""The command line, as documented in docs/command-line.md."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from cnstudio import __version__
from cnstudio.cli import models
from cnstudio.cli.console import run_command
from cnstudio.cli.score import score
from cnstudio.cli.selftest import selftest
from cnstudio.corpus.file import DEFAULT_CORPUS
from cnstudio.files.documents import READABLE
from cnstudio.files.tables import TABLE_SUFFIXES, USUAL_TEXT_COLUMNS


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cnstudio",
        usage="cnstudio [FILE] | cnstudio COMMAND ...",
        description="Measure creativity in writing, offline. Without a command, opens the app.",
    )
    parser.add_argument("--version", action="version", version=f"CN Studio {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, prog="cnstudio")

    scoring = commands.add_parser("score", help="score documents, or the rows of tables")
    scoring.set_defaults(command=score)
    scoring.add_argument(
        "files", metavar="FILE", nargs="+", type=Path, help=", ".join(READABLE + TABLE_SUFFIXES)
    )
    scoring.add_argument(
        "--text-column",
        metavar="NAME",
        help=f"the column that holds the texts (default: {' or '.join(USUAL_TEXT_COLUMNS)})",
    )
    scoring.add_argument(
        "--corpus",
        metavar="NAME",
        default=DEFAULT_CORPUS,
        help="the reference corpus (default: %(default)s)",
    )
    scoring.add_argument("--only", choices=["dsi"], help="compute DSI alone, which is faster")
    scoring.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        type=Path,
        help="a .csv, .tsv, .xlsx or .jsonl file (default: CSV on standard output)",
    )

    managing = commands.add_parser("models", help="prepare, list or add models")
    actions = managing.add_subparsers(title="actions", required=True)
    preparing = actions.add_parser("prepare", help="download and prepare the default models")
    preparing.set_defaults(command=models.prepare_models)
    listing = actions.add_parser("list", help="list the models and verify their checksums")
    listing.set_defaults(command=models.list_models)
    adding = actions.add_parser("add", help="check a GGUF file and copy it to the models folder")
    adding.set_defaults(command=models.add_model)
    adding.add_argument("file", metavar="FILE", type=Path)

    commands.add_parser("selftest", help="check this installation").set_defaults(command=selftest)
    return parser


def run_cli(arguments: Sequence[str]) -> int:
    options = vars(_parser().parse_args(arguments))
    command = options.pop("command")
    return run_command(lambda: command(**options))
