"""`cnstudio diagnostics`, which serves where the window does not open."""

from pathlib import Path

from cnstudio.diagnostics import describe_installation
from cnstudio.files.atomic import write_for_user


def diagnostics(output: Path | None) -> None:
    text = describe_installation()
    if output:
        write_for_user(output, text.encode())
    else:
        print(text, end="")
