"""One participant's run: its steps, and recording each so that it can go on after a crash."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import count

from cnstudio.errors import UserError
from cnstudio.study.keystrokes import Event, Kind, encode_events
from cnstudio.study.protocol.counterbalance import design_of, plan_for
from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.running.enrolment import Details, enrol
from cnstudio.study.running.responses import end_run, seal, typed_so_far
from cnstudio.study.running.roster import (
    Logged,
    State,
    log,
    log_with_reason,
    participant_named,
    roster,
)
from cnstudio.study.running.tasks import Ended, Task, tasks_of
from cnstudio.study.running.writing import Writing
from cnstudio.study.storage.laptops import block_seed, laptop_names
from cnstudio.study.storage.records import Records, now
from cnstudio.study.storage.sounds import keep_sounds
from cnstudio.study.storage.study import MASTER
from cnstudio.study.storage.versions import current_protocol, freeze, set_draft, store_protocol


class Page(StrEnum):
    CONSENT = "consent"
    INSTRUCTIONS = "instructions"
    BREAK = "break"
    READY = "ready"
    WRITING = "writing"
    QUESTIONS = "questions"
    DEBRIEF = "debrief"


@dataclass(frozen=True)
class Step:
    page: Page
    task: Task | None = None


class Run:
    def __init__(self, study: Records, participant: str) -> None:
        self.study = study
        self.participant = participant_named(study, participant)
        _check_is_here(study, participant)
        if self.participant.state not in (State.ENROLLED, State.UNDER_WAY):
            raise UserError(f"{participant} has {self.participant.state}, and cannot run again.")
        allocation = self.participant.allocation
        self.protocol = allocation.protocol if allocation else current_protocol(study)
        if not allocation and self.participant.group not in self.protocol.groups:
            raise UserError(f"The protocol no longer has the group of {participant}. Correct it.")

    def sounds(self) -> dict[str, int]:
        """Those that are still to be played, each with the level that it should have."""
        if self.participant.allocation:
            tasks = [step.task for step in self.steps() if step.page is Page.WRITING and step.task]
            names = {task.condition for task in tasks}
        else:
            names = {condition.name for condition in self.protocol.conditions}
        noisy = [each for each in self.protocol.conditions if each.sound and each.name in names]
        return {condition.sound: condition.decibels for condition in noisy}

    def begin(self) -> None:
        """As the participant sits down, whether for the first time or after an interruption."""
        with self.study.change():
            if not self.participant.is_pilot:
                freeze(self.study)
            last = self.participant.logged(Logged.BEGAN, Logged.DECLINED)[-1:]
            if last and last[0]["kind"] == Logged.BEGAN:
                step = self.steps()[0]
                place = step.task.title if step.task else step.page
                self.log(Logged.INTERRUPTED, f"It went on at: {place}.")
            self.log(Logged.BEGAN)

    def log(self, kind: Logged, reason: str = "", decibels: float | None = None) -> None:
        log(self.study, self.participant.id, kind, reason, decibels)

    def steps(self) -> list[Step]:
        """Those that are left. Before consent there is no plan, and so only that step."""
        allocation, protocol = self.participant.allocation, self.protocol
        if not allocation:
            return [Step(Page.CONSENT)]
        written, answered, begun = map(self._trials_in, ("responses", "answers", "typing"))
        steps = [Step(Page.INSTRUCTIONS)] if protocol.instructions and not written | begun else []
        for task in tasks_of(allocation):
            if task.number not in written:
                if task.number > 1 and protocol.break_seconds and task.number not in begun:
                    steps.append(Step(Page.BREAK, task))
                steps += [Step(Page.READY, task), Step(Page.WRITING, task)]
            if task.number > 0 and protocol.questions and task.number not in answered:
                steps.append(Step(Page.QUESTIONS, task))
        return [*steps, Step(Page.DEBRIEF)]

    def consent(self) -> None:
        """Takes the first slot of the group that nobody on this laptop holds."""
        study, who, design = self.study, self.participant, design_of(self.protocol)
        held = {
            each.allocation.slot
            for each in roster(study)
            if each.counts
            and each.allocation
            and (each.laptop, each.allocation.group, each.allocation.design)
            == (who.laptop, who.group, design)
        }
        slot = next(slot for slot in count() if slot not in held)
        # A pilot must not give away the plan of the next real participant.
        seed = who.id if who.is_pilot else f"{block_seed(study, who.laptop)} {who.group}"
        with study.change():
            study.insert(
                "runs",
                participant=who.id,
                protocol=store_protocol(study, self.protocol),
                version=None if who.is_pilot else freeze(study).id,
                allocated_in=who.group,
                design=design,
                slot=slot,
                plan=json.dumps(plan_for(self.protocol, seed, slot)),
                consented=now(),
            )
        self.participant = participant_named(study, who.id)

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
        who = self.participant.id
        with self.study.change():
            seal(self.study, who, task.number, writing.events, writing.milliseconds(), ended)
            if ended is Ended.STOPPED:
                self.stop()
            self._end_if_complete()

    def answer(self, task: Task, answers: Mapping[str, int]) -> None:
        body = json.dumps(dict(answers))
        with self.study.change():
            self.study.insert(
                "answers", participant=self.participant.id, trial=task.number, body=body
            )
            self._end_if_complete()

    def stop(self) -> None:
        end_run(self.study, self.participant.id, State.STOPPED)

    def _end_if_complete(self) -> None:
        who = self.participant.id
        has_ended = self.study.column("SELECT how FROM endings WHERE participant = ?", who)
        if len(self.steps()) == 1 and not has_ended:
            end_run(self.study, who, State.FINISHED)

    def _trials_in(self, table: str) -> set[int]:
        query = f"SELECT trial FROM {table} WHERE participant = ?"
        return set(self.study.column(query, self.participant.id))


def start_pilot(study: Records) -> Run:
    return Run(study, enrol(study, Details(current_protocol(study).groups[0], {}), as_pilot=True))


def start_preview(protocol: Protocol, sound_files: Mapping[str, bytes]) -> Run:
    """A pilot in a study that exists only in memory. It needs no corpus."""
    scratch = Records()
    scratch.set_facts(laptop=MASTER)
    keep_sounds(scratch, protocol, sound_files)
    set_draft(scratch, protocol)
    return start_pilot(scratch)


def drop_out(study: Records, participant: str, reason: str) -> None:
    """Frees the slot of someone who will not come, or not come back."""
    _check_is_here(study, participant)
    with study.change():
        log_with_reason(study, participant, Logged.DROPPED_OUT, reason)
        end_run(study, participant, State.DROPPED_OUT)


def _check_is_here(study: Records, participant: str) -> None:
    laptop = int(participant[1:3])
    if laptop != study.fact("laptop"):
        raise UserError(
            f"{participant} was enrolled on {laptop_names(study)[laptop]}, which has their slot. "
            "Do this there."
        )
