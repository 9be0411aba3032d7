"""Testing again on the first words of each text, since a timed text is shorter."""

from collections.abc import Mapping

import numpy as np

from cnstudio.analysis.cells import natural_order
from cnstudio.analysis.groups.design import Design
from cnstudio.analysis.groups.effects import EFFECT_HEADER, P_PERMUTED, effect_cells, record_effect
from cnstudio.analysis.groups.fitting import Fit, Sample
from cnstudio.analysis.session import ScoringSession, Work
from cnstudio.errors import UserError
from cnstudio.metrics import Floats
from cnstudio.reports import apa
from cnstudio.reports.document import Paragraph, Report, ReportTable
from cnstudio.scoring.openings import opening
from cnstudio.scoring.scores import MIN_WORDS, Status
from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words

_WORDS_FOR_STABLE_DSI = 30


def check_openings(
    report: Report,
    fits: Mapping[str, Fit],
    scores: Mapping[str, str],
    length: int | None,
    session: ScoringSession,
) -> Work[dict[str, Sample]]:
    """`fits` and `scores` are by each measure's column in the exported data."""
    design = next(iter(fits.values())).design
    not_run = "The check on first words was not run."
    if not (scores and design.dataset.text_column):
        message = f"{not_run} It needs the texts, and one of CN Studio's scores as a measure."
        if length:
            report.caution(message)
        else:
            report.add(Paragraph(message))
        return {}
    yield report  # to be read during the wait
    try:
        length, cut = yield from _first_words(design, scores, length, session)
    except UserError as problem:
        report.caution(f"{not_run} {problem}")
        return {}
    samples = {key: Sample(design, values, []) for key, values in cut.items()}
    _add_tests(report, fits, samples, length)
    return samples


def _first_words(
    design: Design, scores: Mapping[str, str], length: int | None, session: ScoringSession
) -> Work[tuple[int, dict[str, Floats]]]:
    """These scores, by key, on openings of one length. A shorter text gets none."""
    dataset = design.dataset
    corpus = yield from session.corpus_behind(dataset.provenance())
    typed, statuses = dataset.texts, dataset.statuses()
    texts = {
        row: normalise(typed[row]).text
        for each in design.participants
        for rows in each.rows.values()
        for row in rows
        if statuses[row] == Status.OK
    }
    counts = {row: count_words(text) for row, text in texts.items()}
    if length is None:  # the shortest text's, unless a few stragglers would make that tiny
        scored = [max(count, MIN_WORDS) for count in counts.values()] or [MIN_WORDS]
        length = max(min(scored), min(_WORDS_FOR_STABLE_DSI, int(np.quantile(scored, 0.1))))
    rows = [row for row, count in counts.items() if count >= length]
    openings = [opening(texts[row], length) for row in rows]
    found = yield from session.scores(openings, corpus, f"Scoring the first {length} words")
    values = {key: np.full(len(typed), np.nan) for key in scores}
    for key, score in scores.items():
        values[key][rows] = np.array([getattr(each, score) for each in found], float)
    return length, values


def _add_tests(
    report: Report, fits: Mapping[str, Fit], samples: Mapping[str, Sample], length: int
) -> None:
    rows, changed, dropped = [], [], set[str]()
    for key, sample in samples.items():
        whole = fits[key]
        dropped |= set(sample.left_out) - set(whole.sample.left_out)
        try:
            fit = Fit(sample, whole.title)
        except UserError as problem:
            report.caution(f"On the first {length} words: {problem}")
            continue
        for number, (term, effect) in enumerate(fit.effects.items()):
            title, before = fit.design.title_of(term), whole.effects[term]
            record_effect(report, effect, f"{key}_opening", fit.design.name_of(term))
            cells = map(apa.p_value, (fit.permutation_p[term], before.p))
            rows.append([fit.title if not number else "", title, *effect_cells(effect), *cells])
            if effect.is_significant != before.is_significant:
                now = "becomes" if effect.is_significant else "is no longer"
                changed.append(f"{title} on {fit.title} {now} significant")
    if changed:
        report.caution(f"On the first {length} words of each text, {apa.listed(changed)}.")
    elif rows:
        report.say(f"On the first {length} words of each text, the same effects are significant.")
    if dropped:
        codes = apa.listed(sorted(dropped, key=natural_order))
        report.say(f"Left out of this check, for a text of under {length} words: {codes}.")
    if rows:
        header = ["Measure", "Effect", *EFFECT_HEADER, P_PERMUTED, f"{apa.P}, whole texts"]
        note = "Each text was cut to the same length and scored again, as timed texts are shorter."
        report.add(
            ReportTable(f"The ANOVAs on the first {length} words", header, rows, note, labels=2)
        )
