"""A button that adds optional files to a batch, or takes them away again."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from cnstudio.ui.widgets.dialogs import choose_file, choose_files


class ExtraFiles(QPushButton):
    changed = Signal()

    def __init__(self, noun: str, kind: str, suffixes: Sequence[str], *, several: bool) -> None:
        super().__init__()
        self.paths: list[Path] = []
        self._noun = noun
        self._kind, self._suffixes = kind, suffixes
        self._several = several
        self.clicked.connect(self._toggle)
        self.hold([])

    def hold(self, paths: Sequence[str | Path | None]) -> None:
        self.paths = [Path(each) for each in paths if each]
        count = f" ({len(self.paths)})" if self._several else ""
        self.setText(f"Remove {self._noun}{count}" if self.paths else f"Add {self._noun}…")

    def _toggle(self) -> None:
        before, asking = self.paths, (self, f"Add {self._noun}", self._kind, self._suffixes)
        if before:
            self.hold([])
        elif self._several:
            self.hold(choose_files(*asking))
        else:
            self.hold([choose_file(*asking)])
        if self.paths != before:
            self.changed.emit()
