"""Who was left out, and how well the texts of each cell could be scored."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from cnstudio.analysis.cells import fold
from cnstudio.analysis.groups.design import Design, names_of
from cnstudio.analysis.groups.fitting import Sample
from cnstudio.analysis.lexical import describe
from cnstudio.analysis.stats.correlation import complete
from cnstudio.metrics import Floats
from cnstudio.progress import Steps
from cnstudio.reports import apa
from cnstudio.reports.document import Paragraph, Report, ReportTable
from cnstudio.scoring.scores import SENSELESS, Status, Verdict

_OFF_CORPUS_WORTH_A_CAUTION = 0.25
_CEILING_WORTH_A_CAUTION = 0.2


def add_left_out(report: Report, design: Design, samples: Mapping[str, Sample]) -> None:
    """`samples` is by the title of each measure."""
    if design.unplaced:
        wanted = " or ".join(["a participant", *(f"a {each.name}" for each in design.within)])
        report.caution(f"Left out for want of {wanted}: {apa.data_rows(design.unplaced)}.")
    rows = []
    for participant in design.participants:
        measures = defaultdict(list)
        for title, sample in samples.items():
            if reason := sample.left_out.get(participant.code):
                measures[reason].append(title)
        for reason, titles in measures.items():
            which = "All measures" if len(titles) == len(samples) else ", ".join(titles)
            rows.append([participant.code, participant.group or apa.NONE, which, reason])
            report.messages.append(
                f"Left out{f' of {which}' if len(titles) < len(samples) else ''}: participant "
                f"{participant.code}, {reason}."
            )
    if rows:
        header = ["Participant", names_of(design.between) or "Group", "Left out of", "Reason"]
        report.add(ReportTable("Participants who were left out", header, rows, labels=4))
    else:
        report.add(Paragraph("Every participant has every measure in every condition."))


def add_cell_quality(report: Report, design: Design) -> Steps[None]:
    dataset, scores = design.dataset, design.dataset.score_columns()
    if not (dataset.text_column or dataset.is_scored):
        return
    unknown = np.full(len(dataset.rows), np.nan)
    words, typos, fit = (
        dataset.numbers(scores[name]) if name in scores and dataset.is_scored else unknown.copy()
        for name in ("words", "", "coherence_percentile")
    )
    for row, text in enumerate(dataset.texts if dataset.text_column else ()):
        words[row], *_, typos[row] = describe(text)
        yield None
    statuses, verdicts = (
        [fold(cell) for cell in dataset.cells(scores[name])]
        if name in scores and dataset.is_scored
        else []
        for name in ("status", "verdict")
    )
    rows, judged = [], Counter[str]()
    for group in design.groups:
        for condition in design.conditions:
            own = design.cell_rows(group, condition)
            found = Counter(verdicts[row] for row in own if verdicts and verdicts[row])
            judged += found
            unscored = Counter(statuses[row] or "not scored" for row in own if statuses)
            del unscored[Status.OK]
            causes = ", ".join(
                f"{count} {why.replace('_', ' ')}" for why, count in unscored.items()
            )
            rows.append(
                [
                    *design.labels(group, condition),
                    f"{len(own):,}",
                    causes or ("0" if statuses else apa.NONE),
                    apa.number(_median(words[own]), 0),
                    apa.percent(
                        *map(float, complete(typos[own], words[own]).sum(axis=1)), decimals=1
                    ),
                    apa.number(_median(fit[own]), 0),
                    apa.percent(found[Verdict.OFF_CORPUS], found.total()),
                    apa.percent(sum(found[each] for each in SENSELESS), found.total()),
                ]
            )
    header = [*design.header, "Texts", "Unscored", "Words", "Typos"]
    header += ["Corpus fit", "Off corpus", "Nonsense"]
    note = (
        "All texts that are not excluded, including those of incomplete participants. Words and "
        "corpus fit are medians. Corpus fit is the percentile of Δ among reference texts of the "
        "same length, where 50 is typical. Typos are the share of words, names apart, that are "
        "not in the lexicon. Off corpus and nonsense are shares of the scored texts, by verdict."
    )
    report.add(ReportTable("The texts in each cell", header, rows, note, len(design.factors)))
    if senseless := sum(judged[each] for each in SENSELESS):
        report.caution(
            f"The analysis includes {apa.counted(senseless, 'text')} judged to be nonsense, which "
            "raises S, published CN and DSI. Guarded CN discounts it."
        )
    if judged[Verdict.OFF_CORPUS] > _OFF_CORPUS_WORTH_A_CAUTION * judged.total():
        report.caution(
            f"{apa.percent(judged[Verdict.OFF_CORPUS], judged.total())} of the texts are unlike "
            "nearly all of the corpus, so Δ and CN say little about them. Use a closer corpus."
        )


def add_ceiling(report: Report, design: Design) -> None:
    """Short texts often reach it, and it limits published CN as well as S."""
    if not (column := design.dataset.score_columns().get("surprise")):
        return
    rows = [row for who in design.participants for own in who.rows.values() for row in own]
    (known,) = complete(design.dataset.numbers(column)[rows])
    if count := int(np.sum(known == 1)):
        tell = report.caution if count >= _CEILING_WORTH_A_CAUTION * len(known) else report.say
        tell(
            f"Surprise S is at its ceiling of 1 for {count:,} of "
            f"{apa.counted(len(known), 'text')}. It cannot tell those apart, and their published "
            "CN differs only by Δ."
        )


def _median(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(np.median(known)) if len(known) else np.nan
