"""Which studies have a run on this computer that was not ended. It is known without their keys."""

from contextlib import suppress
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.store.settings import read_setting, write_setting

_SETTING = "studies with an open run"


def studies_with_open_runs() -> list[Path]:
    with suppress(UserError):  # unlocking the study shows the run too
        return [*filter(Path.is_file, map(Path, read_setting(_SETTING) or []))]
    return []


def mark_open_run(study: Path, *, is_open: bool) -> None:
    marked = studies_with_open_runs()
    if (study in marked) != is_open:
        with suppress(UserError):
            write_setting(_SETTING, sorted(map(str, set(marked) ^ {study})))
