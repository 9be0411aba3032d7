"""A draft's report. A short text is shown whole with its reasons, and a long one in outline."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from cnstudio import __version__
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.reports import wording
from cnstudio.reports.apa import plain
from cnstudio.reports.charts import Chart, Series
from cnstudio.reports.document import Block, Figure, Heading, Paragraph, Prose, Report, ReportTable
from cnstudio.reports.plane import describe_place, places, plane
from cnstudio.scoring.scores import SENSELESS, Scores
from cnstudio.write import explanations
from cnstudio.write.charts import chapter_starts, outline_points, percentile_chart
from cnstudio.write.notes.results import Marks, Outline, Reasons

_QUOTED_PASSAGES = 2


def draft_report(title: str, scores: Scores, corpus: ReferenceCorpus, *details: Block) -> Report:
    """For finished scores."""
    verdict, sentence = wording.reading(scores)
    words = wording.counted(scores.words or 0, "word")
    subtitle = f"{words} · {date.today():%d %B %Y} · CN Studio {__version__}"
    report = Report(plain(title), subtitle, is_apa=False)
    report.add(
        Heading(verdict),
        Paragraph(" ".join([sentence, *explanations.plain_reading(scores)])),
        _scores_table(scores, corpus),
        Heading("Surprise and likeness"),
        _plane(scores, corpus),
        *details,
    )
    if scores.provenance:
        made_with = (f"{name}: {value}" for name, value in vars(scores.provenance).items())
        report.add(Heading("Made with"), *map(_note, made_with))
    return report


def short_text(text: str, marks: Marks, reasons: Reasons) -> Iterator[Block]:
    for heading, lines in explanations.of_reasons(reasons).items():
        yield from (Heading(heading), Paragraph(plain("\u2028".join(lines))))
    yield Heading("The text")
    yield _note("Shaded words are those that the model did not expect, deeper for rarer.")
    yield Prose(text, marks.shades())


def long_text(text: str, outline: Outline) -> Iterator[Block]:
    chart = percentile_chart(outline_points(outline, text), chapter_starts(outline))
    yield Heading("Along the text")
    yield Figure("Percentiles of guarded CN and DSI, passage by passage", chart)
    if outline.chapters:
        rows = [[*map(plain, row)] for row in explanations.of_chapters(outline.chapters)]
        yield ReportTable("Chapters", ["Chapter", *wording.SUMMARY_TITLES], rows)
    scored = (point for point in outline.points if point.guarded_cn is not None)
    ranked = sorted(scored, key=lambda point: point.guarded_cn or 0)
    quoted = min(_QUOTED_PASSAGES, len(ranked) // 2)
    for heading, points in (("highest", ranked[::-1]), ("lowest", ranked)) if quoted else ():
        yield Heading(f"The passages with the {heading} guarded CN")
        for point in points[:quoted]:
            rank = wording.ordinal(point.guarded_cn or 0)
            yield _note(f"{rank} percentile, {point.start / len(text):.0%} of the way in")
            yield Prose(text[point.start : point.end])


def _note(text: str) -> Paragraph:
    return Paragraph(plain(text), is_note=True)


def _scores_table(scores: Scores, corpus: ReferenceCorpus) -> ReportTable:
    # For nonsense, the verdict is the result: its DSI and CN come last, as details.
    names = sorted(wording.MEASURES, key=lambda name: name == "dsi" and scores.verdict in SENSELESS)
    rows = []
    for name in names:
        measure, value = wording.MEASURES[name], getattr(scores, name)
        if value is None:  # a rating is for very short stories alone
            continue
        figure = wording.figure(value, measure.decimals)
        if name == "predicted_rating":
            figure += f" ({wording.rating_note(scores)})"
        rank = wording.rank(value, scores.percentiles.get(name))
        rows.append([measure.title.replace(" ", "\xa0"), figure, rank, measure.meaning])
    note = (
        f"Percentiles are among {plain(corpus.description)}, at this text's length, or passage by "
        f"passage if it is long. {wording.CAUTION}"
    )
    return ReportTable("Scores", ["Score", "Value", "Percentile", "Meaning"], rows, note, labels=4)


def _plane(scores: Scores, corpus: ReferenceCorpus) -> Figure:
    published = scores.surprise_rank is None
    xs, ys = places([scores], published=published)
    panel = plane(corpus.norms, scores.words or 0, max(ys), published=published)
    panel = replace(panel, series=[*panel.series, Series(xs, ys, "second", "", "o", size=12)])
    note = "The large dot is this text, and the small ones are reference texts."
    return Figure(describe_place(scores, published=published), Chart([panel], (4.6, 2.5)), note)
