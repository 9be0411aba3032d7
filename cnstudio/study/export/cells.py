"""What a study's tables say of one participant, of each of their visits and of each trial."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from difflib import SequenceMatcher
from typing import NamedTuple

from cnstudio.progress import Progress, Reporter
from cnstudio.scoring.columns import provenance_cells, rounded, score_cells
from cnstudio.scoring.scores import Scores
from cnstudio.study.export.variables import (
    CONSENT_BY,
    NOT_SCORED,
    NOT_WRITTEN,
    UNFINISHED,
    Cells,
    Columns,
)
from cnstudio.study.keystrokes import FLAGS
from cnstudio.study.protocol import codebook
from cnstudio.study.protocol.counterbalance import order_name
from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.protocol.questionnaires import occasions, scores_of
from cnstudio.study.running.flags import trial_exclusion, trial_flags
from cnstudio.study.running.responses import Response, answers_of, responses_of
from cnstudio.study.running.roster import Logged, Participant, Value, roster
from cnstudio.study.running.sound_levels import readings_during
from cnstudio.study.running.tasks import Task, baseline_number, tasks_of
from cnstudio.study.scoring import stored_scores
from cnstudio.study.storage.laptops import laptop_names
from cnstudio.study.storage.sounds import sound_title
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import current_protocol
from cnstudio.study.writing_process import process_measures

_SECONDS_IN_A_DAY = 86_400


class VisitCells(NamedTuple):
    name: str
    cells: Cells
    trials: list[Cells]


def gather(
    study: Study, columns: Columns, pause: int, report: Reporter
) -> Iterator[tuple[Cells, list[VisitCells]]]:
    """For each real participant who has consented."""
    study.require_administrator()
    laptops, scores = laptop_names(study), stored_scores(study)
    rule = current_protocol(study).exclude_flagged
    for done, who in enumerate(everyone := roster(study)):
        report(Progress("Participants", done, len(everyone)))
        if not (who.is_exported and who.allocation):
            continue
        protocol, tasks = who.allocation.protocol, tasks_of(who)
        responses, answers = responses_of(study, who.id), answers_of(study, who.id)
        once, visits = _whole(who.values), []
        for number in range(1, protocol.visit_count + 1):
            trials = []
            for task in (each for each in tasks if each.visit == number and each.number > 0):
                given, ours = answers[0, task.number], _of_the_design(task)
                if response := responses.get(task.number):
                    ours |= _of_a_response(who, task, response, given, rule, pause)
                    ours |= _of_the_scores(scores.get((who.id, task.number)))
                trials.append(columns.cells(ours, _with_scores(protocol, given)))
            answered = _with_scores(protocol, answers[number, 0])
            once |= answered
            ours = _of_a_visit(who, number)
            ours |= _of_a_baseline(protocol, responses.get(baseline_number(number)), pause)
            cells = columns.cells(ours, _whole(who.visit_values.get(number, {})) | answered)
            name = who.allocation.visit_name(number)
            visits.append(VisitCells(name, _only(cells, columns.visit), trials))
        ours = {"study": study.name, "laptop": laptops[who.laptop], **_of_a_participant(who)}
        yield _only(columns.cells(ours, once), columns.person), visits


def _only(cells: Cells, variables: list[codebook.Variable]) -> Cells:
    return {each.name: cells[each.name] for each in variables if each.name in cells}


def _whole(values: Mapping[str, Value]) -> Cells:
    return {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in values.items()
    }


def _with_scores(protocol: Protocol, answers: Mapping[str, int]) -> Cells:
    cells: Cells = dict(answers)
    for occasion in occasions(protocol):
        scores = scores_of(occasion, answers)
        cells |= {name: rounded(cell) for name, cell in _whole(scores).items()}
    return cells


def _of_a_participant(who: Participant) -> Cells:
    assert who.allocation
    assert who.consent
    return {
        "participant": who.id,
        "group": who.group,
        "state": str(who.state),
        "excluded": int(bool(who.exclusion)),
        "exclusion_reason": who.exclusion or None,
        "deviations": " | ".join(each["reason"] for each in who.logged(Logged.DEVIATION)) or None,
        "interruptions": len(who.logged(Logged.INTERRUPTED)),
        "order": who.allocation.order,
        "arm": who.allocation.arm or None,
        "visit_order": order_name(who.allocation.visits) or None,
        "protocol_version": who.consent.version,
        "consented": who.consent.time,
        "consent_by": CONSENT_BY[who.consent.is_child],
    }


def _of_a_visit(who: Participant, number: int) -> Cells:
    assert who.allocation
    cells: Cells = {"visit": who.allocation.visit_name(number) or None, "visit_number": number}
    if visit := who.visits.get(number):
        cells |= {
            "visit_began": visit.began,
            "run_by": visit.run_by,
            "type_size": visit.type_size,
            "extra_time": visit.extra_time,
        }
        if (before := who.visits.get(number - 1)) and before.ended:
            gap = datetime.fromisoformat(visit.began) - datetime.fromisoformat(before.ended)
            cells["days_since_visit"] = round(gap.total_seconds() / _SECONDS_IN_A_DAY, 2)
    return cells


def _of_a_baseline(protocol: Protocol, baseline: Response | None, pause: int) -> Cells:
    if not (baseline and baseline.is_whole):
        return {}
    speed = process_measures(baseline.events, pause)
    original, copy = (" ".join(each.split()) for each in (protocol.baseline_text, baseline.text))
    return {
        "baseline_interval_ms": speed["key_interval_ms"],
        "baseline_per_minute": rounded(speed["characters_per_minute"]),
        "baseline_accuracy": rounded(SequenceMatcher(None, original, copy, autojunk=False).ratio()),
    }


def _of_the_design(task: Task) -> Cells:
    return {
        "condition": task.condition,
        "topic": task.topic,
        "position": task.number,
        "time_limit": task.seconds or None,
        "sound": sound_title(task.sound),
        "status": NOT_WRITTEN,
    }


def _of_a_response(
    who: Participant,
    task: Task,
    response: Response,
    answers: Mapping[str, int],
    rule: tuple[str, ...],
    pause: int,
) -> Cells:
    readings, flags = readings_during(who, task, response), trial_flags(response, answers)
    exclusion = trial_exclusion(who, task.number, flags, rule)
    return {
        "decibels": readings[-1] if readings else None,
        "decibels_highest": max(filter(None, readings), default=None),
        "onset": response.onset,
        "ended": str(response.ended),
        "seconds": response.seconds,
        "trial_excluded": int(bool(exclusion)),
        "trial_exclusion_reason": exclusion or None,
        "text": response.text,
        "status": NOT_SCORED if response.is_whole else UNFINISHED,
        **{name: rounded(each) for name, each in process_measures(response.events, pause).items()},
        **{str(flag): int(flag in flags) for flag in FLAGS},
    }


def _of_the_scores(scores: Scores | None) -> Cells:
    if not scores:
        return {}
    values = [*score_cells(scores), rounded(scores.rating_basis), *provenance_cells(scores)]
    return dict(zip((each.name for each in codebook.OF_THE_SCORES), values, strict=True))
