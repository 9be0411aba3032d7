"""Leading a participant through the steps that are left of a run."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from cnstudio.errors import UserError
from cnstudio.study.keystrokes import Kind
from cnstudio.study.protocol.wording import filled
from cnstudio.study.running.roster import Logged
from cnstudio.study.running.run import Run
from cnstudio.study.running.steps import Page, Step
from cnstudio.study.running.tasks import Ended, Task
from cnstudio.study.storage.versions import versions
from cnstudio.ui.study.participant_window.frame import Frame
from cnstudio.ui.study.participant_window.pages import Actions, BreakPage, TextPage
from cnstudio.ui.study.participant_window.questions import QuestionsPage
from cnstudio.ui.study.participant_window.trial import TrialPage
from cnstudio.ui.widgets.waiting import waited_for

if TYPE_CHECKING:
    from cnstudio.ui.study.participant_window.player import Player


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
        self.frame = Frame(run.protocol, run.type_size, is_passphrase)
        self._words = run.protocol.wording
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

    def wait_for(self, work: Callable[[], object]) -> None:
        """Never during a trial. The wait has no words, as the study may be in any language."""
        try:
            waited_for(self.frame, "", work)
        finally:
            self.frame.activateWindow()  # a trial without the keyboard would be flagged

    def _next(self) -> None:
        step, protocol, words = self._steps.pop(0), self.run.protocol, self._words
        task, show = step.task, self.frame.show_page
        late, self._time_is_up = f"{words.time_is_up} " if self._time_is_up else "", False
        if step.page is Page.CONSENT:
            self._ask_consent()
        elif step.page is Page.INSTRUCTIONS:
            actions = [(words.next_page, self._next)]
            show(TextPage(words.instructions_heading, protocol.instructions, actions))
        elif step.page is Page.QUESTIONS:
            self._ask_questions(step, late)
        elif task is None and self.run.is_last_visit:
            self._say_goodbye(late + words.end_heading, protocol.debrief)
        elif task is None:
            self._say_goodbye(late + words.visit_end_heading, words.visit_end_text)
        elif step.page is Page.BREAK:
            show(BreakPage(late + protocol.break_text, protocol.break_seconds, words, self._next))
        elif step.page is Page.READY:
            text = f"{task.introduction}\n\n{words.resuming if self.run.has_begun(task) else ''}"
            show(TextPage(late + task.title, text, [(words.start, self._next)]))
        else:
            self._start(task)

    def _saving(self, save: Callable[[], object], then: Callable[[], object]) -> None:
        """Nothing goes on until it is on disk."""
        words = self._words
        try:
            save()
        except UserError as error:
            self.frame.leaving_warning = words.unsaved_warning
            self.frame.stop_button.hide()
            text = f"{words.nothing_is_lost}\n\n{error}"
            actions = [(words.try_again, lambda: self._saving(save, then))]
            self.frame.show_page(TextPage(words.problem_heading, text, actions))
        else:
            self.frame.leaving_warning = ""
            self.frame.stop_button.show()
            then()

    def _ask_consent(self) -> None:
        protocol, words = self.run.protocol, self._words
        frozen = [] if self.run.participant.is_pilot else versions(self.run.study)
        version = words.not_a_real_run
        if frozen:
            version = filled(words.consent_version, version=frozen[-1].label)

        def ask(heading: str, text: str, no: str, yes: str, then: Callable[[], object]) -> None:
            actions = [(no, self._ask_to_decline), (yes, then)]
            self.frame.show_page(TextPage(heading, text, actions), version)

        def ask_child() -> None:
            answers = words.assent_disagree, words.assent_agree
            ask(words.assent_heading, protocol.assent, *answers, self._consent)

        if self.run.needs_parent:
            ask(
                words.parent_heading,
                protocol.parent_consent,
                words.disagree,
                words.agree,
                ask_child,
            )
        else:
            ask(words.consent_heading, protocol.consent, words.disagree, words.agree, self._consent)

    def _consent(self) -> None:
        def go_on() -> None:
            self._steps = self.run.steps()
            self._next()

        self._saving(partial(self.wait_for, self.run.consent), go_on)

    def _ask_to_decline(self) -> None:
        """Once more, since a slip could not be undone."""
        words = self._words
        goodbye = partial(self._say_goodbye, words.declined_heading, words.declined_text)
        decline = partial(self._saving, partial(self.wait_for, self.run.decline), goodbye)
        actions: Actions = [(words.back, self.frame.dismiss_question), (words.decline, decline)]
        self.frame.ask(words.decline_question, actions)

    def _ask_questions(self, step: Step, late: str) -> None:
        words = self._words

        def keep() -> None:
            with suppress(UserError):  # they are saved again on going on, which says what is wrong
                self.run.save_answers(step, page.answers)

        def finish() -> None:
            self._saving(partial(self.run.answer, step, page.answers), self._next)

        def go_back() -> None:
            self.frame.dismiss_question()
            page.show_skipped()

        def remind() -> None:
            if skipped := len(step.items) - len(page.answers):
                actions = [(words.answer_them, go_back), (words.skip_them, finish)]
                self.frame.ask(filled(words.skipped_question, number=skipped), actions)
            else:
                finish()

        heading, introduction = words.questions_heading, ""
        if step.occasion:
            questionnaire = step.occasion.questionnaire
            heading, introduction = questionnaire.title, questionnaire.introduction
        points = self.frame.font_points
        page = QuestionsPage(late + heading, introduction, step.items, words, points, remind)
        page.fill(self.run.answers_so_far(step))
        page.changed.connect(keep)
        self.frame.show_page(page, step.task.title if step.task else "")

    def _start(self, task: Task) -> None:
        """The prompt of a noisy trial waits until the sound is really playing."""
        if not task.sound:
            self._show_prompt(task)
            return
        assert self._player
        self._awaiting_sound = task
        self.frame.show_page(TextPage(self._words.starting, "", []), task.title)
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
            actions = [(self._words.try_again, partial(self._start, task))]
            if self._is_preview:
                actions.append(("Go on without sound", partial(self._show_prompt, task)))
            text = f"{self._words.no_sound}\n\n{problem}"
            self.frame.show_page(TextPage(self._words.problem_heading, text, actions), task.title)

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
        words, finish = self._words, partial(self._end_trial, Ended.FINISHED)
        actions: Actions = [
            (words.keep_writing, self.frame.dismiss_question),
            (words.finished, finish),
        ]
        self.frame.ask(words.done_question, actions)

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
        if not self.run.participant.consent:
            self._ask_to_decline()
            return
        words = self._words
        actions = [(words.go_on, self.frame.dismiss_question), (words.stop_taking_part, self._stop)]
        self.frame.ask(words.stop_question, actions)

    def _stop(self) -> None:
        if self.trial:
            self._end_trial(Ended.STOPPED)
        else:
            self._halt()
            self._saving(self.run.stop, self._stopped)

    def _stopped(self) -> None:
        self._say_goodbye(self._words.stopped_heading, self.run.protocol.debrief)

    def _say_goodbye(self, heading: str, text: str) -> None:
        who, words = self.run.participant, self._words
        identity = filled(words.your_id, id=who.id) if who.consent else ""
        self.frame.stop_button.hide()
        self.frame.is_over = True
        self.frame.show_page(
            TextPage(heading, f"{text}\n\n{identity}\n\n{words.call_researcher}", [])
        )
        self.run_ended.emit()
