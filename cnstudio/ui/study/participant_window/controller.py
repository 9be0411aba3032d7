"""Leading a participant through the steps that are left of a run."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from cnstudio.errors import UserError
from cnstudio.study.keystrokes import Kind
from cnstudio.study.running.roster import Logged
from cnstudio.study.running.run import Page, Run
from cnstudio.study.running.tasks import Ended, Task
from cnstudio.study.storage.versions import versions
from cnstudio.ui.study.participant_window.frame import Frame
from cnstudio.ui.study.participant_window.pages import Actions, BreakPage, QuestionsPage, TextPage
from cnstudio.ui.study.participant_window.trial import TrialPage

if TYPE_CHECKING:
    from cnstudio.ui.study.participant_window.player import Player

_CALL = "Please call the researcher"
_RESUMING = "This part was interrupted. Your text is kept, and you will go on where you were."


class RunController(QObject):
    run_ended = Signal()  # as far as the participant goes
    left = Signal()

    def __init__(
        self,
        parent: QObject,
        run: Run,
        player: "Player | None",
        is_passphrase: Callable[[str], bool] | None,
    ) -> None:
        super().__init__(parent)
        self.run = run
        self.frame = Frame(is_passphrase)
        self.trial: TrialPage | None = None
        self._player = player
        self._is_preview = is_passphrase is None
        self._steps = run.steps()
        self._awaiting_sound: Task | None = None
        self._time_is_up = False
        self.frame.stop_wanted.connect(self._ask_to_stop)
        self.frame.leaving.connect(self.leave)
        if player:
            player.started.connect(self._sound_started)
            player.failed.connect(self._sound_failed)
        self._next()

    def leave(self) -> None:
        if trial := self._halt():
            with suppress(UserError):  # at worst the last moment is lost, as in a crash
                trial.recorder.save_now()
        self.left.emit()
        self.frame.shut()

    def _next(self) -> None:
        step, protocol = self._steps.pop(0), self.run.protocol
        task, show = step.task, self.frame.show_page
        after_deadline, self._time_is_up = "Time is up. " if self._time_is_up else "", False
        if step.page is Page.CONSENT:
            actions = {"I do not agree": self._decline, "I agree": self._consent}
            frozen = [] if self.run.participant.is_pilot else versions(self.run.study)
            version = f"Consent form, version {frozen[-1].label}" if frozen else "Not a real run"
            show(TextPage("Taking part", protocol.consent, actions, version))
        elif step.page is Page.INSTRUCTIONS:
            show(TextPage("What happens next", protocol.instructions, {"Continue": self._next}))
        elif task is None:
            self._say_goodbye(f"{after_deadline}That is the end", protocol.debrief)
        elif step.page is Page.BREAK:
            text = f"{after_deadline}{protocol.break_text}"
            show(BreakPage(text, protocol.break_seconds, self._next))
        elif step.page is Page.READY:
            text = f"{task.introduction}\n\n{_RESUMING if self.run.has_begun(task) else ''}"
            show(TextPage(f"{after_deadline}{task.title}", text, {"Start": self._next}))
        elif step.page is Page.WRITING:
            self._start(task)
        else:
            heading = f"{after_deadline}How was that part?"
            show(
                QuestionsPage(heading, protocol.questions, partial(self._answer, task)), task.title
            )

    def _saving(self, save: Callable[[], object], then: Callable[[], object]) -> None:
        """Nothing goes on until it is on disk."""
        try:
            save()
        except UserError as error:
            self.frame.leaving_warning = "What could not be saved will be lost."
            self.frame.stop_button.hide()
            text = f"Nothing is lost while this screen stays open.\n\n{error}"
            self.frame.show_page(
                TextPage(_CALL, text, {"Try again": lambda: self._saving(save, then)})
            )
        else:
            self.frame.leaving_warning = ""
            self.frame.stop_button.show()
            then()

    def _consent(self) -> None:
        def go_on() -> None:
            self._steps = self.run.steps()
            self._next()

        self._saving(self.run.consent, go_on)

    def _decline(self) -> None:
        goodbye = partial(self._say_goodbye, "That is fine", "Thank you for coming.")
        self._saving(partial(self.run.log, Logged.DECLINED), goodbye)

    def _answer(self, task: Task, answers: dict[str, int]) -> None:
        self._saving(partial(self.run.answer, task, answers), self._next)

    def _start(self, task: Task) -> None:
        """The prompt of a noisy trial waits until the sound is really playing."""
        if not task.sound:
            self._show_prompt(task)
            return
        assert self._player
        self._awaiting_sound = task
        self.frame.show_page(TextPage("Starting…", "", {}), task.title)
        self._player.play(task.sound)

    def _sound_started(self) -> None:
        task, self._awaiting_sound = self._awaiting_sound, None
        if task:
            self._show_prompt(task)

    def _sound_failed(self, problem: str) -> None:
        task, self._awaiting_sound = self._awaiting_sound, None
        if self.trial:
            self.trial.note(Kind.AUDIO_FAILED)
        elif task:
            with suppress(UserError):  # the page says it too
                self.run.log(Logged.SOUND_FAILED, problem)
            actions = {"Try again": partial(self._start, task)}
            if self._is_preview:
                actions["Go on without sound"] = partial(self._show_prompt, task)
            text = f"This part cannot start without its sound.\n\n{problem}"
            self.frame.show_page(TextPage(_CALL, text, actions), task.title)

    def _show_prompt(self, task: Task) -> None:
        def open_trial() -> None:
            self.trial = TrialPage(self.run, task, self._ask_if_done)

        def show() -> None:
            assert self.trial
            self.trial.time_ran_out.connect(partial(self._end_trial, Ended.DEADLINE))
            self.frame.show_page(self.trial, task.title)
            self.trial.start()
            if self.trial and task.sound and self._player and not self._player.is_sounding:
                self.trial.note(Kind.AUDIO_FAILED)

        self._saving(open_trial, show)

    def _ask_if_done(self) -> None:
        actions: Actions = {
            "Keep writing": self.frame.dismiss_question,
            "I have finished": partial(self._end_trial, Ended.FINISHED),
        }
        self.frame.ask("Have you finished? You cannot come back to this text.", actions)

    def _end_trial(self, ended: Ended) -> None:
        trial = self._halt()
        assert trial
        self._time_is_up = ended is Ended.DEADLINE
        close = partial(self.run.close_trial, trial.task, trial.writing, ended)
        self._saving(close, self._stopped if ended is Ended.STOPPED else self._next)

    def _halt(self) -> TrialPage | None:
        trial, self.trial, self._awaiting_sound = self.trial, None, None
        if trial:
            trial.stop()
            trial.recorder.stop()
        if self._player:
            self._player.stop()
        return trial

    def _ask_to_stop(self) -> None:
        actions = {"Go on": self.frame.dismiss_question, "Stop taking part": self._stop}
        self.frame.ask("Would you like to stop? You need not give a reason.", actions)

    def _stop(self) -> None:
        if self.trial:
            self._end_trial(Ended.STOPPED)
        elif self.run.participant.allocation:
            self._halt()
            self._saving(self.run.stop, self._stopped)
        else:
            self._decline()

    def _stopped(self) -> None:
        self._say_goodbye("You have stopped", self.run.protocol.debrief)

    def _say_goodbye(self, heading: str, text: str) -> None:
        self.frame.stop_button.hide()
        self.frame.show_page(TextPage(heading, f"{text}\n\n{_CALL}.", {}))
        self.run_ended.emit()
