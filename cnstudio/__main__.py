"""Chooses between the window and the command line. The worker imports it too, so it stays light."""

import multiprocessing
import os
import sys
from pathlib import Path


def main() -> int:
    _provide_streams()
    multiprocessing.freeze_support()  # in a frozen app, this is where a worker turns off
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its threads would spin while the models load
    arguments = sys.argv[1:]
    # Commands have no extension, so a mistyped one gets the usage and not an empty window.
    if not arguments or (len(arguments) == 1 and Path(arguments[0]).suffix):
        from cnstudio.cli.console import run_command
        from cnstudio.ui.shell.app import run_app

        return run_command(lambda: run_app(Path(arguments[0]) if arguments else None))
    from cnstudio.cli.main import run_cli

    return run_cli(arguments)


def _provide_streams() -> None:
    """A Windows program without a console has none, and libraries write to them unasked."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115


if __name__ == "__main__":
    sys.exit(main())
