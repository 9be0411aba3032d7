"""A paper's Procedure, from a study's protocol and from what happened in its runs."""

from collections.abc import Iterator

import numpy as np

from cnstudio.analysis.cells import tidy
from cnstudio.analysis.dataset import Dataset
from cnstudio.metrics import Floats
from cnstudio.reports import apa
from cnstudio.reports.document import Paragraph, Report
from cnstudio.study.export.variables import CONSENT_BY
from cnstudio.study.protocol.definition import Condition, Protocol, Questionnaire
from cnstudio.study.storage.sounds import sound_title

_WHEN = {
    "before": "before the writing",
    "after": "after the writing",
    "both": "before and after the writing",
    "trial": "after each text",
}


def add_procedure(report: Report, protocol: Protocol, dataset: Dataset) -> None:
    for sentences in (_design, _tasks, _conduct):
        if text := " ".join(map(tidy, sentences(protocol, dataset))):
            report.add(Paragraph(text))


def _design(protocol: Protocol, dataset: Dataset) -> Iterator[str]:
    names = [each.name for each in protocol.conditions]
    drawn = "in shuffled blocks within their group and laptop"
    if protocol.arms:
        yield f"Participants were allocated to an arm ({apa.listed(protocol.arms)}) {drawn}."
    if protocol.visits:
        order = "in that order" if protocol.visit_order == "fixed" else "in counterbalanced order"
        gaps = _span(dataset.numbers("days_since_visit"), "days")
        yield (
            f"Each participant had {len(protocol.visits)} visits "
            f"({apa.listed(protocol.visits)}), {order}"
            f"{f', which were {gaps} apart' if gaps else ''}."
        )
    texts = apa.counted(protocol.trials_per_condition, "text")
    wrote = "At each visit they wrote" if protocol.visits else "Each participant wrote"
    if protocol.conditions_between:
        yield f"{wrote} {texts} in one of {apa.listed(names)}, allocated {drawn}."
    elif names[1:]:
        yield f"{wrote} {texts} in each condition ({apa.listed(names)}), in counterbalanced order."
    else:
        yield f"{wrote} {texts}."
    yield f"The {len(protocol.topics)} topics were counterbalanced, and nobody had one twice."
    for condition in protocol.conditions:
        yield _condition(condition, dataset)


def _condition(condition: Condition, dataset: Dataset) -> str:
    time = f"a limit of {condition.seconds} s" if condition.seconds else "no time limit"
    sound = "no sound"
    if condition.sound:
        is_own = np.array(dataset.cells("condition")) == condition.name
        level = _span(dataset.numbers("decibels")[is_own], "dB")
        sound = f"sound ({sound_title(condition.sound)}, {level or 'of a level not measured'})"
    prompt = f"the prompt “{condition.prompt}”"
    return f"The condition {condition.name} had {time}, {sound}, and {prompt}"


def _tasks(protocol: Protocol, dataset: Dataset) -> Iterator[str]:
    warm_up = {"a text to copy": protocol.baseline_text, "a practice": protocol.practice_prompt}
    if first := [name for name, text in warm_up.items() if text.strip()]:
        yield f"The trials came after {apa.listed(first)}."
    if protocol.break_seconds and protocol.trials_per_visit > 1:
        yield f"Breaks between them lasted at least {protocol.break_seconds} s."
    yield from map(_questionnaire, protocol.questionnaires)
    yield (
        "Participants could not paste, and saw no spell check and no score. Every key was logged, "
        f"and a pause was a gap of {protocol.pause_milliseconds:,} ms or more."
    )


def _questionnaire(questionnaire: Questionnaire) -> str:
    points, count = questionnaire.points, len(questionnaire.reversed)
    items = apa.counted(len(questionnaire.items), "item") + (f", {count} reversed" if count else "")
    return (
        f"The questionnaire “{questionnaire.title or questionnaire.name}” "
        f"({items}, each from {min(points)} to {max(points)}) came {_WHEN[questionnaire.when]}."
    )


def _conduct(protocol: Protocol, dataset: Dataset) -> Iterator[str]:
    def ours(name: str) -> str:
        """A lab's own detail of that name keeps it."""
        return f"{name}_2" if dataset.has(f"{name}_2") else name

    codes = np.array(dataset.cells("participant"))
    for did, rows in (
        (
            "A parent consented, and the child assented, for",
            [each == CONSENT_BY[True] for each in dataset.cells("consent_by")],
        ),
        ("Larger type was given to", dataset.numbers(ours("type_size")) > 100),
        ("Extra time was given to", dataset.numbers(ours("extra_time")) > 0),
        (
            "An assistant, to whom the app showed no group, arm or kind of visit, ran all or "
            "part of the study for",
            [each.endswith("(assistant)") for each in dataset.cells(ours("run_by"))],
        ),
    ):
        if count := len(set(codes[rows])):
            yield f"{did} {apa.counted(count, 'participant')}."


def _span(values: Floats, unit: str) -> str:
    if not len(known := values[~np.isnan(values)]):
        return ""
    low, middle, high = (f"{round(each, 1):g}" for each in np.quantile(known, [0, 0.5, 1]))
    return f"{low} {unit}" if low == high else f"{low} to {high} {unit} (median {middle})"
