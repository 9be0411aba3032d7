"""A draft's report. After the notes comes a short text whole, or a long one in outline."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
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
from cnstudio.write.notes.results import Kind, Note, Outline, Reasons

_QUOTED_PASSAGES = 2
_MOST_NOTES = 300
_NOTES_IN_A_TABLE = 50  # for a PDF, Qt lays a table out in one step, and the window waits
_SHADE = 0.25


def draft_report(title: str, scores: Scores, corpus: ReferenceCorpus, *details: Block) -> Report:
    """For finished scores."""
    words = wording.counted(scores.words or 0, "word")
    subtitle = f"{words} · {date.today():%d %B %Y} · CN Studio {__version__}"
    report = Report(plain(title), subtitle, is_apa=False)
    report.add(
        Paragraph(" ".join([wording.reading(scores)[1], _percentiles(scores)])),
        *details,
        Heading("Scores"),
        Paragraph(" ".join(explanations.plain_reading(scores))),
        _scores_table(scores, corpus),
        _plane(scores, corpus),
    )
    if scores.provenance:
        made_with = (f"{name}: {value}" for name, value in vars(scores.provenance).items())
        report.add(Heading("Made with"), *map(_note, made_with))
    return report


def short_text(
    text: str, notes: Sequence[Note], kinds: Collection[Kind], reasons: Reasons
) -> Iterator[Block]:
    yield from _notes(notes, kinds, lambda note: "")
    yield Heading("The text")
    faults = [note for note in notes if note.kind in kinds and note.kind is not Kind.FRESH]
    if faults:
        yield _note("The words that a note queries are shaded.")
    yield Prose(text, [(note.start, note.end, _SHADE) for note in faults])
    for title, quote, advice in explanations.of_quotes(reasons):
        yield from (Heading(title), Prose(quote.text), _note(advice))


def long_text(
    text: str, notes: Sequence[Note], kinds: Collection[Kind], outline: Outline
) -> Iterator[Block]:
    def place(note: Note) -> str:
        titles = [each.title for each in outline.chapters if each.start <= note.start < each.end]
        return titles[0] if titles else f"{note.start / len(text):.0%} of the way in"

    yield from _notes(notes, kinds, place)
    chart = percentile_chart(outline_points(outline, text), chapter_starts(outline))
    yield Heading("Along the text")
    yield Figure("Fresh wording and range of ideas, passage by passage", chart)
    if outline.chapters:
        rows = [[*map(plain, row)] for row in explanations.of_chapters(outline.chapters)]
        yield ReportTable("Chapters", ["Chapter", *wording.SUMMARY_TITLES], rows)
    scored = (point for point in outline.points if point.guarded_cn is not None)
    ranked = sorted(scored, key=lambda point: point.guarded_cn or 0)
    quoted = min(_QUOTED_PASSAGES, len(ranked) // 2)
    for heading, points in (("most", ranked[::-1]), ("least", ranked)) if quoted else ():
        yield Heading(f"The passages with the {heading} fresh wording")
        for point in points[:quoted]:
            rank = wording.ordinal(point.guarded_cn or 0)
            yield _note(f"{rank} percentile, {point.start / len(text):.0%} of the way in")
            yield Prose(text[point.start : point.end])


def _notes(
    found: Sequence[Note], kinds: Collection[Kind], place: Callable[[Note], str]
) -> Iterator[Block]:
    """A kind that is left out is named, or the reader would take it that there are none."""
    yield Heading("Notes")
    if not found:
        yield Paragraph(explanations.NO_NOTES)
        return
    counts = Counter(note.kind for note in found)
    tally = (
        f"{title}: {counts[kind]:,}" if kind in kinds else f"{title}: not shown"
        for kind, title in explanations.KINDS.items()
    )
    yield _note(" · ".join(tally))
    if not (notes := [note for note in found if note.kind in kinds]):
        return
    rows = []
    for note in notes[:_MOST_NOTES]:
        kind = "\u2028".join(filter(None, [explanations.KINDS[note.kind], place(note)]))
        rows.append([*map(plain, (kind, f"“{' '.join(note.text.split())}”", note.message))])
    more = f"These are the first {_MOST_NOTES}. The command `cnstudio notes` lists them all."
    footnote = more if len(notes) > _MOST_NOTES else ""
    while rows:
        part, rows = rows[:_NOTES_IN_A_TABLE], rows[_NOTES_IN_A_TABLE:]
        yield ReportTable(
            "Notes", ["Note", "Words", "Why"], part, "" if rows else footnote, labels=3
        )


def _percentiles(scores: Scores) -> str:
    return " ".join(
        f"{title}: {wording.ordinal(scores.percentiles[name])} percentile."
        for name, title in wording.HEADLINES.items()
        if name in scores.percentiles and scores.verdict not in SENSELESS
    )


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
        meaning = measure.meaning
        if name == "predicted_rating":
            meaning += f" Here it is {wording.rating_note(scores)}."
        if name in wording.HEADLINES:
            meaning = f"{wording.HEADLINES[name]}. {meaning}"
        rank = wording.rank(value, scores.percentiles.get(name))
        rows.append([measure.title.replace(" ", "\xa0"), figure, rank, meaning])
    note = (
        f"Percentiles are among {plain(corpus.description)}, at this text's length, or passage by "
        f"passage if it is long. {wording.CAUTION}"
    )
    return ReportTable("Scores", ["Score", "Value", "Percentile", "Meaning"], rows, note, labels=4)


def _plane(scores: Scores, corpus: ReferenceCorpus) -> Figure:
    published = scores.surprise_rank is None
    xs, ys = places([scores], published=published)
    panel = plane(corpus.norms, scores.words or 0, max(ys), published=published, is_plain=True)
    panel = replace(panel, series=[*panel.series, Series(xs, ys, "second", "", "o", size=12)])
    note = "The large dot is this text, and the small ones are other people's."
    return Figure(describe_place(scores, published=published), Chart([panel], (4.6, 2.5)), note)
