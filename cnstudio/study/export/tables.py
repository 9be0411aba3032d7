"""A study as tables. Pilots are never in them, and a trial that was not reached still has a row."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from difflib import SequenceMatcher

from cnstudio.files.cells import Cell
from cnstudio.files.export import distinct_name
from cnstudio.scoring.columns import provenance_cells, rounded, score_cells
from cnstudio.scoring.scores import Scores
from cnstudio.study.keystrokes import FLAGS, flags_of, timings
from cnstudio.study.protocol import codebook
from cnstudio.study.protocol.codebook import Variable
from cnstudio.study.running.responses import Response, responses_of
from cnstudio.study.running.roster import Logged, Participant, roster
from cnstudio.study.running.tasks import BASELINE, Task, tasks_of
from cnstudio.study.scoring import stored_scores
from cnstudio.study.storage.laptops import laptop_names
from cnstudio.study.storage.sounds import sound_title
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import current_protocol, versions

_Cells = dict[str, Cell]


@dataclass(frozen=True)
class StudyTable:
    variables: list[Variable]
    rows: list[list[Cell]]

    @property
    def columns(self) -> list[str]:
        return [variable.name for variable in self.variables]


def long_table(study: Study, *, with_text: bool = True) -> StudyTable:
    """A row for each trial of each run that has begun."""
    about, of_a_trial = _variables(study, with_text)
    rows = [person | trial for person, trials in _gather(study) for trial in trials]
    return _table([*about, *of_a_trial], rows)


def wide_table(study: Study, *, with_text: bool = True) -> StudyTable:
    """A row for each participant, with a trial's columns once for each condition."""
    variables, of_a_trial = _variables(study, with_text)
    names: dict[tuple[str, int, str], str] = {}
    for protocol in [each.protocol for each in versions(study)] or [current_protocol(study)]:
        for condition in protocol.conditions:
            for turn in range(1, protocol.trials_per_condition + 1):
                title = f"{condition.name} {turn}" if turn > 1 else condition.name
                suffix = re.sub(r"[^a-z0-9]+", "_", title.lower())[-30:].strip("_") or "condition"
                for each in of_a_trial:
                    if each.name != "condition" and (condition.name, turn, each.name) not in names:
                        name = distinct_name(f"{each.name}_{suffix}", (v.name for v in variables))
                        names[condition.name, turn, each.name] = name
                        variables.append(replace(each, name=name, label=f"{title}: {each.label}"))
    rows = []
    for person, trials in _gather(study):
        turns: Counter[str] = Counter()
        for trial in trials:
            turns[condition_name := str(trial.pop("condition"))] += 1
            for name, cell in trial.items():
                if column := names.get((condition_name, turns[condition_name], name)):
                    person[column] = cell
        rows.append(person)
    return _table(variables, rows)


def _table(variables: list[Variable], rows: Sequence[_Cells]) -> StudyTable:
    return StudyTable(variables, [[row.get(each.name) for each in variables] for row in rows])


def _variables(study: Study, with_text: bool) -> tuple[list[Variable], list[Variable]]:
    """Those of a participant and those of a trial, from every version. The newest label wins."""
    protocols = [each.protocol for each in versions(study)] or [current_protocol(study)]
    fields = {each.name: codebook.of_a_field(each) for p in protocols for each in p.fields}
    asked = {each.name: codebook.of_a_question(each) for p in protocols for each in p.questions}
    categories = {
        "group": protocols[-1].groups,
        "condition": tuple(each.name for each in protocols[-1].conditions),
    }
    about, design = (
        [replace(each, categories=categories.get(each.name, ())) for each in variables]
        for variables in (codebook.OF_A_PARTICIPANT, codebook.OF_THE_DESIGN)
    )
    return [*about, *fields.values()], [
        *design,
        *([codebook.TEXT] if with_text else []),
        *codebook.OF_THE_SCORES,
        *asked.values(),
        *codebook.OF_THE_TYPING,
    ]


def _gather(study: Study) -> Iterator[tuple[_Cells, list[_Cells]]]:
    laptops, scores = laptop_names(study), stored_scores(study)
    answers = {
        (row["participant"], row["trial"]): json.loads(row["body"])
        for row in study.rows("SELECT * FROM answers")
    }
    for who in roster(study):
        if who.is_pilot:
            continue
        responses = responses_of(study, who.id)
        tasks = (
            [task for task in tasks_of(who.allocation) if task.number > 0] if who.allocation else []
        )
        trials = [
            _of_a_trial(who, task, responses.get(task.number), scores.get((who.id, task.number)))
            | answers.get((who.id, task.number), {})
            for task in tasks
        ]
        known: _Cells = {"study": study.name, "laptop": laptops[who.laptop]}
        yield known | _of_a_participant(who, responses.get(BASELINE)), trials


def _of_a_participant(who: Participant, baseline: Response | None) -> _Cells:
    cells: _Cells = {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in who.values.items()
    }
    cells |= {
        "participant": who.id,
        "group": who.group,
        "state": str(who.state),
        "excluded": int(bool(who.exclusion)),
        "exclusion_reason": who.exclusion or None,
        "deviations": " | ".join(each["reason"] for each in who.logged(Logged.DEVIATION)) or None,
        "interruptions": len(who.logged(Logged.INTERRUPTED)),
    }
    if run := who.allocation:
        cells |= {"order": run.order, "protocol_version": run.version, "consented": run.consented}
        if baseline and baseline.is_whole:
            speed = timings(baseline.events)
            original, copy = (
                " ".join(each.split()) for each in (run.protocol.baseline_text, baseline.text)
            )
            likeness = SequenceMatcher(None, original, copy, autojunk=False).ratio()
            cells["baseline_interval_ms"] = speed.key_interval_ms
            cells["baseline_per_minute"] = rounded(speed.characters_per_minute)
            cells["baseline_accuracy"] = rounded(likeness)
    return cells


def _of_a_trial(
    who: Participant, task: Task, response: Response | None, scores: Scores | None
) -> _Cells:
    cells: _Cells = {
        "condition": task.condition,
        "topic": task.topic,
        "position": task.number,
        "time_limit": task.seconds or None,
        "sound": sound_title(task.sound),
        "status": "not_written",
    }
    if not response:
        return cells
    checks = [
        each["decibels"]
        for each in who.logged(Logged.SOUND_CHECK)
        if each["time"] <= response.onset and each["reason"].startswith(f"{cells['sound']}, ")
    ]
    flags = flags_of(response.events)
    cells |= {
        "decibels": checks[-1] if checks else None,
        "onset": response.onset,
        "ended": str(response.ended),
        "seconds": response.seconds,
        "text": response.text,
        "status": "not_scored" if response.is_whole else "unfinished",
    }
    cells |= {name: rounded(value) for name, value in asdict(timings(response.events)).items()}
    cells |= {str(flag): int(flag in flags) for flag in FLAGS}
    if scores:
        names = (each.name for each in codebook.OF_THE_SCORES)
        values = [*score_cells(scores), rounded(scores.rating_basis), *provenance_cells(scores)]
        cells |= zip(names, values, strict=True)
    return cells
