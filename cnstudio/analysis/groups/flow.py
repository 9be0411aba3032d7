"""A study's flow of participants, as CONSORT asks for it: a table, and a diagram."""

import math
import textwrap
from collections import Counter
from collections.abc import Collection

from cnstudio.analysis.groups.design import Participant
from cnstudio.analysis.groups.fitting import Sample
from cnstudio.reports import apa
from cnstudio.reports.charts import Axis, Box, Chart, Panel, Series
from cnstudio.reports.document import Figure, Paragraph, Report, ReportTable
from cnstudio.study.running.flow import Flow
from cnstudio.study.running.roster import State

_ANALYSED, _BY_THE_LAB, _UNFINISHED = "Analysed", "Excluded by the lab", "Not yet finished"
_TRIAL_EXCLUDED, _INCOMPLETE = "A trial was excluded", "A score or detail is missing"
_LEFT = {State.STOPPED: "Chose to stop", State.DROPPED_OUT: "Dropped out"}
_LOSSES = (*_LEFT.values(), _UNFINISHED, _BY_THE_LAB, _TRIAL_EXCLUDED, _INCOMPLETE)
_NO_GROUP = "Not allocated"  # as under a version of the protocol that had no arms
_MOST_DRAWN = 4  # groups side by side
_LINES_IN_AN_INCH, _WIDTH_INCHES, _CHARACTERS_ACROSS = 6, 6.5, 86
_GAP = 1.6  # lines between boxes


def add_flow(report: Report, flow: Flow, sample: Sample, measure: str) -> None:
    """`sample` is that of the measure whose title is given."""
    design, fates = sample.design, _fates(sample)
    totals = sum(fates.values(), Counter[str]())
    before = {title: count for title, count in flow.before_consent.items() if count}
    lost = {title: totals[title] for title in _LOSSES if totals[title]}
    report.add(
        Paragraph(
            f"Of {apa.counted(flow.enrolled, 'participant')} enrolled, {len(flow.consented):,} "
            f"consented and have data{_others(before)}. Of those, {totals[_ANALYSED]:,} were "
            f"analysed on {measure}{_others(lost)}."
        )
    )
    note = (
        f"Analysed is on {measure}. Everyone who was not is counted under one reason. Those who "
        "declined or withdrew were erased, and so have no group."
    )
    if len(fates) <= _MOST_DRAWN:
        report.add(Figure("Flow of participants", _diagram(flow, before, fates), note))
    blank = [""] * len(fates)
    rows = [[title, *blank, f"{n:,}"] for title, n in {"Enrolled": flow.enrolled, **before}.items()]
    by_group = {"Consented": [each.total() for each in fates.values()]} | _visits_begun(
        sample, fates
    )
    by_group |= {title: [each[title] for each in fates.values()] for title in (*lost, _ANALYSED)}
    rows += [[title, *(f"{n:,}" for n in (*row, sum(row)))] for title, row in by_group.items()]
    header = ["", *fates, "Total"]
    if not design.between:
        header, rows = ["", apa.N], [[row[0], row[-1]] for row in rows]
    report.add(ReportTable("Flow of participants", header, rows, note))


def _others(counts: dict[str, int]) -> str:
    listed = "; ".join(f"{title.lower()}: {count:,}" for title, count in counts.items())
    return f" ({listed})" if counts else ""


def _fates(sample: Sample) -> dict[str, Counter[str]]:
    design = sample.design
    states, excluded = design.dataset.cells("state"), design.dataset.marked("excluded")

    def fate(who: Participant) -> str:
        row = design.rows_of[who.code][0]
        if who.code not in sample.left_out:
            return _ANALYSED
        if excluded[row]:
            return _BY_THE_LAB
        if states[row] != State.FINISHED:
            return _LEFT.get(State(states[row]), _UNFINISHED)
        is_emptied = any(not who.rows.get(condition, [0]) for condition in who.excluded)
        return _TRIAL_EXCLUDED if is_emptied else _INCOMPLETE

    fates = {group: Counter[str]() for group in design.groups}
    for who in design.participants:
        fates.setdefault(who.group or _NO_GROUP, Counter())[fate(who)] += 1
    return fates


def _visits_begun(sample: Sample, groups: Collection[str]) -> dict[str, list[int]]:
    design, dataset = sample.design, sample.design.dataset
    if "visit" not in dataset.study_factors():
        return {}
    numbers, began = dataset.cells("visit_number"), dataset.cells("visit_began")
    begun = Counter(
        (int(number), who.group or _NO_GROUP)
        for who in design.participants
        for number in {numbers[row] for row in design.rows_of[who.code] if began[row]}
    )
    later = range(2, max(map(int, numbers)) + 1)
    return {f"Began visit {n}": [begun[n, group] for group in groups] for n in later}


def _diagram(flow: Flow, before: dict[str, int], fates: dict[str, Counter[str]]) -> Chart:
    """It is laid out in lines of text from the top, and in shares of the width."""
    boxes: list[Box] = []
    series: list[Series] = []
    width = min(0.96 / len(fates), 0.44)
    centres = [0.5 + (place - (len(fates) - 1) / 2) * width for place in range(len(fates))]

    def add_row(top: float, places: list[float], texts: list[list[str]], wide: float) -> float:
        room = int(wide * _CHARACTERS_ACROSS) - 2
        wrapped = [[part for line in text for part in textwrap.wrap(line, room)] for text in texts]
        bottom = top + max(map(len, wrapped)) + 0.8
        for x, lines in zip(places, wrapped, strict=True):
            boxes.append(Box("\n".join(lines), (x - wide / 2, x + wide / 2), (top, bottom)))
        return bottom

    def add_arrows(places: list[float], top: float, bottom: float) -> float:
        for x in places:
            series.append(Series([x, x], [top, bottom - 0.3], "muted"))
            series.append(Series([x], [bottom - 0.3], "muted", line="", marker="v", size=7))
        return bottom

    def counts(found: dict[str, int]) -> list[str]:
        return [f"{title}: {count:,}" for title, count in found.items() if count]

    y = top = add_row(0.2, [0.5], [[f"Enrolled: {flow.enrolled:,}"]], 0.3)
    if before:
        y = add_row(top + _GAP / 2, [0.78], [counts(before)], 0.4)
        series.append(Series([0.5, 0.58], [(top + _GAP / 2 + y) / 2] * 2, "muted"))
    y = add_arrows([0.5], top, y + _GAP)
    y = add_row(y, [0.5], [[f"Consented: {len(flow.consented):,}"]], 0.3)
    if len(fates) > 1:
        xs, fork = [0.5, 0.5, math.nan, centres[0], centres[-1]], y + _GAP / 2
        series.append(Series(xs, [y, fork, math.nan, fork, fork], "muted"))
        named = [[f"{group}: {each.total():,}"] for group, each in fates.items()]
        y = add_row(add_arrows(centres, fork, fork + _GAP), centres, named, width - 0.03)
    losses = [counts({title: each[title] for title in _LOSSES}) for each in fates.values()]
    analysed = [[f"{_ANALYSED}: {each[_ANALYSED]:,}"] for each in fates.values()]
    for texts in ([each or ["Nobody was left out"] for each in losses], analysed):
        y = add_row(add_arrows(centres, y, y + _GAP), centres, texts, width - 0.03)
    panel = Panel(Axis((0, 1)), Axis((y + 0.2, 0)), series, boxes=boxes)
    return Chart([panel], (_WIDTH_INCHES, y / _LINES_IN_AN_INCH + 0.2))
