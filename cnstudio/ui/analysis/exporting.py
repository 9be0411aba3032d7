"""Asking for a study's passphrase before anything of it is written in the clear."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from cnstudio.analysis.sources import Source
from cnstudio.analysis.study_source import StudySource
from cnstudio.ui.study.destinations import starting_on_this_computer
from cnstudio.ui.study.passphrases import ProvenDialog

_ABOUT = "It is not encrypted, and a withdrawal cannot reach it. The study notes where it went."


def when_allowed(
    parent: QWidget, source: Source | None, heading: str, export: Callable[[], object]
) -> None:
    """`export` asks where, and writes. A table needs no passphrase."""
    if not isinstance(source, StudySource):
        export()
        return

    def go_on() -> None:
        with starting_on_this_computer():
            export()

    dialog = ProvenDialog(parent, source.study, heading, _ABOUT, "Choose where…")
    dialog.submitted.connect(go_on)
    dialog.open()
