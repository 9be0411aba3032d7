"""Who a study's analysed participants are, and how alike the groups."""

import math
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from cnstudio.analysis.cells import plain_number, tidy
from cnstudio.analysis.groups.design import joined
from cnstudio.analysis.groups.fitting import Sample
from cnstudio.analysis.study_record import StudyRecord
from cnstudio.reports import apa
from cnstudio.reports.document import Report, ReportTable
from cnstudio.study.protocol.definition import Field, Protocol
from cnstudio.study.protocol.questionnaires import occasions
from cnstudio.study.running.balance import NOTABLE_DIFFERENCE, Line, compare
from cnstudio.study.running.roster import Value

_FORMS = f"{apa.M} ± {apa.SD}, or {apa.N} (%) of those for whom it is known."
_DIFFERENCE = "The difference is the largest between two groups, in standard deviations."


def add_demographics(report: Report, record: StudyRecord, sample: Sample) -> None:
    groups = [[record.details[code] for code in codes] for codes in _members(sample)]
    fields = [each for each in record.protocol.enrolment_fields if each.kind != "text"]
    given = {name for group in groups for values in group for name in values}
    lines = [line for field in fields if field.name in given for line in compare(field, groups)]
    unknown = {
        tidy(field.title): count
        for field in fields
        if (count := sum(field.name not in values for group in groups for values in group))
    }
    note = "; ".join(f"{title} for {count:,}" for title, count in unknown.items())
    note = f"{_FORMS}{f' Not known: {note}.' if note else ''}"
    if apart := [tidy(line.title) for line in lines if (line.difference or 0) > NOTABLE_DIFFERENCE]:
        report.say(
            f"The groups are more than {NOTABLE_DIFFERENCE} {apa.SD} apart on {apa.listed(apart)}."
        )
    lines.insert(0, Line(apa.N, [f"{len(group):,}" for group in groups]))
    _add_table(report, "The analysed participants", sample, lines, note)
    if lines := list(_recorded(record.protocol, sample)):
        note = f"{_FORMS} Someone with several values in a row's place counts with their mean."
        _add_table(report, "Questionnaires, and details of the visits", sample, lines, note)


def _members(sample: Sample) -> list[list[str]]:
    return [[w.code for w in sample.participants if w.group == g] for g in sample.design.groups]


def _add_table(report: Report, title: str, sample: Sample, lines: list[Line], note: str) -> None:
    header, rows = ["", *sample.design.groups], []
    for line in lines:
        rows.append([line.title if line.title == apa.N else tidy(line.title), *line.cells])
    if sample.design.between:
        header.append("Difference")
        note += f" {_DIFFERENCE}"
        for row, line in zip(rows, lines, strict=True):
            found = line.difference
            row.append("" if found is None else "total" if math.isinf(found) else apa.number(found))
    report.add(ReportTable(title, header, rows, note))


def _recorded(protocol: Protocol, sample: Sample) -> Iterator[Line]:
    visit = ["visit"] if protocol.visits else []
    for field in protocol.visit_fields:
        yield from _by_place(sample, field, visit)
    for occasion in occasions(protocol):
        places = [] if occasion.is_once else visit
        places = [*places, "condition"] if occasion.when == "trial" else places
        for score in occasion.questionnaire.scores:
            title = f"{occasion.title}: {score.name}"
            yield from _by_place(
                sample, Field(occasion.column(score.name), title, "number"), places
            )
            if score.cutoff is not None:
                met = f"{score.cutoff:g} or more"
                cutoff = Field(occasion.cutoff_column(score), title, "choice", (met,))
                yield from _by_place(sample, cutoff, places, {"1": met})


def _by_place(
    sample: Sample, field: Field, columns: list[str], meanings: dict[str, str] | None = None
) -> Iterator[Line]:
    """Lines for each combination of the columns, such as each visit."""
    design, dataset = sample.design, sample.design.dataset
    cells, places = dataset.cells(field.name), list(map(dataset.cells, columns))
    excluded = dataset.exclusions() if "condition" in columns else [False] * len(cells)
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for code, rows in design.rows_of.items():
        for row in (row for row in rows if cells[row] and not excluded[row]):
            found[joined(each[row] for each in places)][code].append(cells[row])

    def value(own: list[str]) -> Value:
        if field.kind != "number":
            return (meanings or {}).get(own[0], own[0])
        mean = fmean(map(plain_number, own))  # an earlier version may have had it as text
        return None if math.isnan(mean) else mean

    for place, given in sorted(found.items()) if field.kind != "text" else ():
        groups = [
            [{field.name: value(given[code])} for code in codes if code in given]
            for codes in _members(sample)
        ]
        for line in compare(field, groups):
            yield Line(
                f"{line.title} ({place})" if place else line.title, line.cells, line.difference
            )
