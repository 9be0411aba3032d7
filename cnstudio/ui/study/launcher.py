"""From the lab's screen to the participant's, and back."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from cnstudio.errors import UserError
from cnstudio.study.running.run import Run
from cnstudio.study.storage.backups import back_up
from cnstudio.study.storage.study import Study
from cnstudio.ui.study.participant_window.controller import RunController
from cnstudio.ui.study.sound_check import SoundCheck
from cnstudio.ui.widgets.controls import tell, telling_failure

if TYPE_CHECKING:
    from cnstudio.ui.study.participant_window.player import Player


class Launcher(QObject):
    began = Signal()
    ended = Signal()

    def __init__(self, screen: QWidget) -> None:
        super().__init__(screen)
        self.controller: RunController | None = None
        self._screen = screen
        self._player: Player | None = None

    def launch(self, run: Run) -> None:
        """A run of anything but a study's file is a preview, which needs no sound check."""
        sounds = list(run.sounds())
        if self._player:
            self._player.deleteLater()
        self._player = _new_player(self, run) if sounds else None
        self._check(run, sounds if isinstance(run.study, Study) else [])

    def _check(self, run: Run, sounds: list[str]) -> None:
        if sounds and self._player:
            check = SoundCheck(self._screen, run, sounds[0], self._player)
            check.finished.connect(lambda agreed: self._check(run, sounds[1:]) if agreed else None)
            check.open()
            return
        with telling_failure(self._screen):
            run.begin()
            self.began.emit()
            is_passphrase = run.study.key.answers_to if isinstance(run.study, Study) else None
            self.controller = RunController(self, run, self._player, is_passphrase)
            self.controller.run_ended.connect(self._back_up)
            self.controller.left.connect(self._come_back)
            window, frame = self._screen.window(), self.controller.frame
            frame.setGeometry(window.screen().geometry())
            frame.showFullScreen()
            frame.activateWindow()
            window.hide()  # or switching windows would show everyone's data

    def _back_up(self) -> list[str]:
        study = self.controller.run.study if self.controller else None
        is_due = isinstance(study, Study) and study.changes != study.changes_backed_up
        return back_up(study) if isinstance(study, Study) and is_due else []

    def _come_back(self) -> None:
        assert self.controller
        problems = self._back_up()
        if not isinstance(self.controller.run.study, Study):
            self.controller.run.study.close()
        self.controller.deleteLater()
        self.controller = None
        self._screen.window().show()
        self._screen.window().activateWindow()
        self.ended.emit()
        if problems:
            tell(self._screen, "\n".join(problems))


def _new_player(parent: QObject, run: Run) -> "Player":
    try:
        # It loads the system's sound.
        from cnstudio.ui.study.participant_window.player import Player
    except ImportError as error:
        raise UserError(f"This computer cannot play sound: {error}.") from None
    return Player(parent, run.study)
