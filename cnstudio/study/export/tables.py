"""A study as a long or a wide table. A trial that was not reached still has its row.

Pilots are never in them, and nor is anyone who has not consented.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cnstudio.files.export import distinct_name
from cnstudio.progress import Reporter, unreported
from cnstudio.study.export.cells import gather
from cnstudio.study.export.variables import Columns, StudyTable
from cnstudio.study.protocol.codebook import Variable
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import current_protocol

_Place = tuple[str, str, int]  # a visit, and perhaps a condition and a turn in it
_LONGEST_SUFFIX = 30
_LONGEST_NAME = 60  # which leaves room for a number in the 64 that SPSS allows


def long_table(
    study: Study, *, with_text: bool = True, pause: int | None = None, report: Reporter = unreported
) -> StudyTable:
    """A row for each trial. `pause` is a threshold in milliseconds, in place of the protocol's."""
    columns = Columns(study, with_text)
    rows = (
        person | visit.cells | trial
        for person, visits in gather(study, columns, pause_threshold(study, pause), report)
        for visit in visits
        for trial in visit.trials
    )
    variables = {each.name: each for each in (*columns.person, *columns.visit, *columns.trial)}
    return StudyTable.of(list(variables.values()), rows)


def wide_table(
    study: Study, *, with_text: bool = True, pause: int | None = None, report: Reporter = unreported
) -> StudyTable:
    """A row for each participant, with columns for each visit and for each condition in it."""
    columns = Columns(study, with_text)
    variables = list(columns.person)
    is_between = all(each.conditions_between for each in columns.protocols)
    variables += [each for each in columns.trial if is_between and each.name == "condition"]
    names: dict[tuple[_Place, str], str] = {}
    for place, repeated in _places(columns, is_between):
        visit, condition, turn = place
        title = " ".join(filter(None, [visit, condition, str(turn) if turn > 1 else ""]))
        suffix = re.sub(r"[^a-z0-9]+", "_", title.lower())[-_LONGEST_SUFFIX:].strip("_")
        ending = f"_{suffix or ('condition' if condition else 'visit')}" if title else ""
        for each in repeated:
            if (place, each.name) not in names:
                name = each.name[: _LONGEST_NAME - len(ending)] + ending
                names[place, each.name] = name = distinct_name(name, (v.name for v in variables))
                label = f"{title}: {each.label}" if title else each.label
                variables.append(replace(each, name=name, label=label))
    rows = []
    for person, visits in gather(study, columns, pause_threshold(study, pause), report):
        for visit, cells, trials in visits:
            placed, turns = {(visit, "", 0): cells}, Counter[str]()
            for trial in trials:
                person["condition"] = trial["condition"]
                turns[condition := "" if is_between else str(trial["condition"])] += 1
                placed[visit, condition, turns[condition]] = trial
            for place, own in placed.items():
                person |= {names[place, n]: cell for n, cell in own.items() if (place, n) in names}
        rows.append(person)
    return StudyTable.of(variables, rows)


def pause_threshold(study: Study, chosen: int | None) -> int:
    return chosen or current_protocol(study).pause_milliseconds


def _places(columns: Columns, is_between: bool) -> Iterator[tuple[_Place, Sequence[Variable]]]:
    of_a_visit = [each for each in columns.visit if each.name != columns.name_of("visit")]
    of_a_trial = [each for each in columns.trial if each.name != "condition"]
    for protocol in columns.protocols:
        for visit in protocol.visits or ("",):
            yield (visit, "", 0), of_a_visit
            for condition in [""] if is_between else [each.name for each in protocol.conditions]:
                for turn in range(1, protocol.trials_per_condition + 1):
                    yield (visit, condition, turn), of_a_trial
