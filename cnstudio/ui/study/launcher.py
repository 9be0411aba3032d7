"""From the lab's screen to the participant's, and back."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QDialog, QWidget

from cnstudio.errors import UserError
from cnstudio.study.open_runs import mark_open_run
from cnstudio.study.running.roster import State
from cnstudio.study.running.run import Run
from cnstudio.study.storage.assistants import staff_check
from cnstudio.study.storage.backups import back_up
from cnstudio.study.storage.study import Study
from cnstudio.ui.study.participant_window.controller import RunController
from cnstudio.ui.study.sound_check import SoundCheck
from cnstudio.ui.study.visit_dialogs import early_visit_dialog, visit_dialog, visit_fields
from cnstudio.ui.widgets.controls import tell
from cnstudio.ui.widgets.waiting import waited_for

if TYPE_CHECKING:
    from cnstudio.ui.study.participant_window.player import Player


class Launcher(QObject):
    """A run of anything but a study's file is a preview, which is asked nothing first."""

    preparing = Signal()  # a real run, whose participant may be in the room from now on
    cancelled = Signal()
    began = Signal()
    ended = Signal(bool)  # whether it was real

    def __init__(self, screen: QWidget) -> None:
        super().__init__(screen)
        self.controller: RunController | None = None
        self._screen = screen
        self._player: Player | None = None

    @property
    def is_previewing(self) -> bool:
        return bool(self.controller and not isinstance(self.controller.run.study, Study))

    def launch(self, run: Run) -> None:
        if self._player:
            self._player.deleteLater()
        self._player = _new_player(self, run) if run.sounds() else None
        if isinstance(run.study, Study):
            self.preparing.emit()
        self._prepare(run, self._dialogs(run) if isinstance(run.study, Study) else [])

    def _dialogs(self, run: Run) -> list[Callable[[], QDialog]]:
        who, screen, sounds = run.participant, self._screen, run.sounds()
        dialogs: list[Callable[[], QDialog]] = []
        if who.due and who.due > date.today() and not who.is_pilot:
            dialogs.append(partial(early_visit_dialog, screen, run))
        if who.state is not State.UNDER_WAY and visit_fields(run.study, run.protocol):
            dialogs.append(partial(visit_dialog, screen, run.study, who, run.visit, "Continue"))
        if player := self._player:
            loudest_first = sorted(sounds, key=sounds.__getitem__, reverse=True)
            dialogs += (partial(SoundCheck, screen, run, each, player) for each in loudest_first)
        return dialogs

    def _prepare(self, run: Run, dialogs: list[Callable[[], QDialog]]) -> None:
        if dialogs:
            dialog = dialogs[0]()
            dialog.finished.connect(
                lambda agreed: self._prepare(run, dialogs[1:]) if agreed else self.cancelled.emit()
            )
            dialog.open()
            return
        try:
            waited_for(self._screen, "Starting", run.begin)
        except UserError as error:
            self.cancelled.emit()
            tell(self._screen, str(error))
            return
        self.began.emit()
        is_passphrase = None
        if isinstance(run.study, Study):
            is_passphrase = staff_check(run.study)
            mark_open_run(run.study.path, is_open=True)
        self.controller = RunController(self, run, self._player, is_passphrase)
        self.controller.run_ended.connect(self._keep)
        self.controller.left.connect(self._come_back)
        window, frame = self._screen.window(), self.controller.frame
        frame.setGeometry(window.screen().geometry())
        frame.showFullScreen()
        frame.activateWindow()
        window.hide()  # or switching windows would show the rest of the app

    def _keep(self) -> None:
        """What goes wrong with the backup is told on locking, which tries again."""
        if self.controller and isinstance(study := self.controller.run.study, Study):
            mark_open_run(study.path, is_open=False)
            self.controller.wait_for(partial(back_up, study))

    def _come_back(self) -> None:
        assert self.controller
        study, window = self.controller.run.study, self._screen.window()
        if isinstance(study, Study):
            mark_open_run(study.path, is_open=False)
        else:
            study.close()
        self.controller.deleteLater()
        self.controller = None
        self.ended.emit(isinstance(study, Study))
        window.show()
        window.activateWindow()


def _new_player(parent: QObject, run: Run) -> "Player":
    try:
        # It loads the system's sound.
        from cnstudio.ui.study.participant_window.player import Player
    except ImportError as error:
        raise UserError(f"This computer cannot play sound: {error}.") from None
    return Player(parent, run.study)
