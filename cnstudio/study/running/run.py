"""One participant's run at one visit, recorded step by step so that it can go on after a crash."""

import json
from collections.abc import Mapping, Sequence

from cnstudio.errors import UserError
from cnstudio.study.keystrokes import Event, Kind, encode_events
from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.running.allocation import allocate, has_plan, prepare_waiting
from cnstudio.study.running.arrangements import arrange, not_here
from cnstudio.study.running.enrolment import Details, enrol
from cnstudio.study.running.log import log, log_with_reason
from cnstudio.study.running.responses import end_run, store_response, typed_so_far
from cnstudio.study.running.roster import (
    Arrangements,
    Logged,
    Participant,
    State,
    participant_named,
    roster,
)
from cnstudio.study.running.steps import Page, Step, steps_of
from cnstudio.study.running.tasks import Ended, Task, tasks_of
from cnstudio.study.running.writing import Writing
from cnstudio.study.storage.audit import Action, audit
from cnstudio.study.storage.erasure import Left, withdraw
from cnstudio.study.storage.laptops import MASTER
from cnstudio.study.storage.records import Records, now
from cnstudio.study.storage.sounds import keep_sounds
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import current_protocol, freeze, set_draft, store_protocol


class Run:
    def __init__(self, study: Records, participant: str) -> None:
        self.study = study
        prepare_waiting(study)
        self.participant = who = participant_named(study, participant)
        _check_is_here(study, who)
        if not who.has_more_to_do:
            raise UserError(f"{participant} has {who.state}, and cannot run again.")
        if who.awaits_erasure:
            raise UserError(f"A request to erase {participant} is waiting for an administrator.")
        self.visit = who.next_visit
        self.protocol = who.allocation.protocol if who.allocation else current_protocol(study)
        if study.is_blind and not (who.allocation or who.is_pilot):
            raise UserError(
                f"{participant} has not been given their conditions and topics under this version "
                "of the protocol, and an assistant cannot do that. Ask an administrator to start "
                "the run, or to unlock the study on the laptop that enrolled them."
            )
        if not (study.is_blind or who.consent or who.group in self.protocol.groups):
            raise UserError(
                f"The group of {participant} is no longer in the protocol. Correct it under "
                "Details."
            )

    @property
    def is_last_visit(self) -> bool:
        return self.visit == self.protocol.visit_count

    @property
    def needs_parent(self) -> bool:
        return self.participant.arrangements.is_child and bool(self.protocol.parent_consent.strip())

    @property
    def type_size(self) -> int:
        return self.participant.visits.get(self.visit, self.participant.arrangements).type_size

    def sounds(self) -> dict[str, int]:
        """Those that are still to be played, each with the level that it should have."""
        if self.participant.allocation:
            written = self._trials_in("responses")
            names = {task.condition for task in self._tasks() if task.number not in written}
        else:
            names = {condition.name for condition in self.protocol.conditions}
        noisy = [each for each in self.protocol.conditions if each.sound and each.name in names]
        return {condition.sound: condition.decibels for condition in noisy}

    def begin(self) -> None:
        """As the participant sits down, whether for the first time or after an interruption."""
        who = self.participant
        with self.study.change():
            if not who.is_pilot:
                freeze(self.study)
            if any(entry["visit"] == self.visit for entry in who.logged(Logged.BEGAN)):
                step = self.steps()[0]
                place = step.task.title if step.task else step.page
                self.log(Logged.INTERRUPTED, f"It went on at: {place}.", trial=step.trial)
            self.log(Logged.BEGAN)
            visit = f"Visit {self.visit}" if self.protocol.visits else ""
            audit(self.study, Action.STARTED_RUN, visit, about=who.id)
            if who.state is State.BETWEEN_VISITS:
                self._begin_visit()
        self.participant = participant_named(self.study, who.id)

    def log(self, kind: Logged, reason: str = "", **further: float | None) -> None:
        log(self.study, self.participant.id, kind, reason, visit=self.visit, **further)

    def steps(self) -> list[Step]:
        """Those that are left. Before consent there may be no plan, and so only that step."""
        if not self.participant.consent:
            return [Step(Page.CONSENT)]
        tasks, written, begun = self._tasks(), *map(self._trials_in, ("responses", "typing"))
        query = "SELECT trial, name FROM questionnaires WHERE participant = ? AND visit = ?"
        given = self.study.rows(query, self.participant.id, self.visit)
        answered = {(row["trial"], row["name"]) for row in given}
        answered |= {(trial, "") for trial in self._trials_in("answers")}

        def is_done(step: Step) -> bool:
            if step.page is Page.INSTRUCTIONS:
                return bool(given) or any(task.number in written | begun for task in tasks)
            if step.page is Page.QUESTIONS:
                return (step.trial, step.name) in answered
            return step.trial in written or (step.page is Page.BREAK and step.trial in begun)

        return [step for step in steps_of(self.protocol, self.visit, tasks) if not is_done(step)]

    def consent(self) -> None:
        """For a child, once both the parent and the child have agreed."""
        study, who = self.study, self.participant
        with study.change():
            if not has_plan(who):
                allocate(study, self.protocol, [who], roster(study))
            allocation = participant_named(study, who.id).allocation
            assert allocation
            study.insert(
                "runs",
                participant=who.id,
                protocol=store_protocol(study, self.protocol),
                version=None if who.is_pilot else freeze(study).id,
                allocation=allocation.id,
                is_child=self.needs_parent,
                consented=now(),
            )
            audit(study, Action.TOOK_CONSENT, about=who.id)
            self._begin_visit()
        self.participant = participant_named(study, who.id)

    def decline(self) -> None:
        """They become a number in the flow of participants, and nothing more."""
        if isinstance(self.study, Study):
            withdraw(self.study, self.participant.id, Left.DECLINED)

    def has_begun(self, task: Task) -> bool:
        return task.number in self._trials_in("typing")

    def open_trial(self, task: Task) -> Writing:
        """Recorded before the prompt is seen, so that no look at it goes unflagged."""
        is_resumed = self.has_begun(task)
        events, milliseconds = typed_so_far(self.study, self.participant.id, task.number)
        flags = [Event(milliseconds, Kind.INTERRUPTED)] if is_resumed else []
        self.save_typing(task, flags, milliseconds)
        return Writing(task.seconds, events + flags, milliseconds)

    def save_typing(self, task: Task, events: Sequence[Event], milliseconds: int) -> None:
        self.study.insert(
            "typing",
            participant=self.participant.id,
            trial=task.number,
            events=encode_events(events),
            milliseconds=milliseconds,
            time=now(),
        )

    def close_trial(self, task: Task, writing: Writing, ended: Ended) -> None:
        who, elapsed = self.participant.id, writing.milliseconds()
        with self.study.change():
            store_response(self.study, who, task.number, writing.events, elapsed, ended)
            if ended is Ended.STOPPED:
                self.stop()
            else:
                self._end_if_complete()

    def save_answers(self, step: Step, answers: Mapping[str, int]) -> None:
        """Those so far on the open page, so that a crash loses none of a long questionnaire."""
        row = self.participant.id, self._key_of(step), json.dumps(dict(answers))
        self.study.execute("REPLACE INTO answering VALUES (?, ?, ?)", *row)

    def answers_so_far(self, step: Step) -> dict[str, int]:
        query = "SELECT body FROM answering WHERE participant = ? AND step = ?"
        found = self.study.column(query, self.participant.id, self._key_of(step))
        return json.loads(found[0]) if found else {}

    def answer(self, step: Step, answers: Mapping[str, int]) -> None:
        who = self.participant.id
        row = {"participant": who, "trial": step.trial, "body": json.dumps(dict(answers))}
        with self.study.change():
            if step.occasion:
                self.study.insert(
                    "questionnaires", **row, visit=self.visit, name=step.name, time=now()
                )
            else:
                self.study.insert("answers", **row)
            self.study.execute("DELETE FROM answering WHERE participant = ?", who)
            self._end_if_complete()

    def stop(self) -> None:
        end_run(self.study, self.participant.id, State.STOPPED)

    def _begin_visit(self) -> None:
        who = self.participant
        self.study.insert(
            "visits",
            participant=who.id,
            visit=self.visit,
            time=now(),
            run_by=self.study.user,
            type_size=who.arrangements.type_size,
            extra_time=who.arrangements.extra_time,
        )

    def _end_if_complete(self) -> None:
        if len(self.steps()) == 1:
            who = self.participant.id
            self.study.insert("visit_endings", participant=who, visit=self.visit, time=now())
            if self.is_last_visit:
                end_run(self.study, who, State.FINISHED)

    def _tasks(self) -> list[Task]:
        return [task for task in tasks_of(self.participant) if task.visit == self.visit]

    def _key_of(self, step: Step) -> str:
        return f"{self.visit} {step.trial} {step.name}"

    def _trials_in(self, table: str) -> set[int]:
        query = f"SELECT trial FROM {table} WHERE participant = ?"
        return set(self.study.column(query, self.participant.id))


def start_pilot(study: Records) -> Run:
    return Run(study, enrol(study, Details(current_protocol(study).groups[0], {}), as_pilot=True))


def start_preview(
    protocol: Protocol, sound_files: Mapping[str, bytes], *, as_child: bool = False
) -> Run:
    """A pilot in a study that exists only in memory. It needs no corpus."""
    scratch = Records()
    scratch.set_facts(laptop=MASTER)
    keep_sounds(scratch, protocol, sound_files)
    set_draft(scratch, protocol)
    who = start_pilot(scratch).participant
    arrange(scratch, who, Arrangements(is_child=as_child))
    return Run(scratch, who.id)


def drop_out(study: Records, participant: str, reason: str) -> None:
    """Frees the slot of someone who will not come, or not come back."""
    study.require_administrator()
    _check_is_here(study, participant_named(study, participant))
    with study.change():
        log_with_reason(study, participant, Logged.DROPPED_OUT, reason)
        end_run(study, participant, State.DROPPED_OUT)


def interrupted_here(study: Records) -> list[str]:
    laptop = study.fact("laptop")
    return [w.id for w in roster(study) if w.state is State.UNDER_WAY and w.laptop == laptop]


def _check_is_here(study: Records, who: Participant) -> None:
    if who.laptop != study.fact("laptop"):
        raise UserError(not_here(study, who))
