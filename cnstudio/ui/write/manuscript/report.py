"""A draft's report as one HTML page, in the subset that Qt can also print."""

from collections.abc import Iterable, Sequence
from datetime import date
from html import escape

from PySide6.QtCore import QBuffer, QSize
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QApplication

from cnstudio import __version__
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.reports import wording
from cnstudio.scoring.scores import SENSELESS, Scores
from cnstudio.ui.widgets.plane import Plane
from cnstudio.ui.widgets.theme import LIGHT
from cnstudio.ui.write.manuscript.chapters import chapter_rows
from cnstudio.ui.write.manuscript.curve import outline_plot
from cnstudio.ui.write.text.shading import shaded_markup
from cnstudio.write import explanations
from cnstudio.write.notes.results import Marks, Outline, ReportData

_CURVE_SIZE = QSize(620, 170)
_PLANE_SIZE = QSize(440, 270)
_QUOTED_PASSAGES = 2
_STYLE = f"""
body {{ font-family: sans-serif; color: {LIGHT.text}; background: white; }}
h2 {{ margin-top: 22px; margin-bottom: 6px; font-size: large; }}
table {{ border-collapse: collapse; }}
td, th {{ padding: 3px 8px 3px 0; border-bottom: 1px solid {LIGHT.line}; vertical-align: top; }}
img {{ max-width: 100%; }}
.note {{ color: {LIGHT.muted}; font-size: small; }}
.text {{ font-family: Charter, Georgia, serif; }}
"""
_BROWSER_STYLE = "body { max-width: 44em; margin: 2em auto; padding: 0 1em; line-height: 1.45; }"


def report_html(title: str, data: ReportData, corpus: ReferenceCorpus, *, for_print: bool) -> str:
    """For a dossier whose scores have a verdict."""
    scores = data.scores
    verdict, sentence = wording.reading(scores)
    words = wording.counted(scores.words or 0, "word")
    parts = [
        _element("h1", title),
        _note(f"{words} · {date.today():%d %B %Y} · CN Studio {__version__}"),
        _element("h2", verdict),
        _element("p", " ".join([sentence, *explanations.plain_reading(scores)])),
        _scores_table(scores),
        _note(
            f"Percentiles are among {corpus.description}, at this text's length or at "
            f"{corpus.norms.longest} words if it is longer. {wording.CAUTION}"
        ),
        _element("h2", "Surprise and likeness"),
        _plane(scores, corpus),
    ]
    if data.reasons:
        for heading, lines in explanations.of_reasons(data.reasons).items():
            parts += [_element("h2", heading), f"<p>{'<br>'.join(map(escape, lines))}</p>"]
    if data.marks:
        parts += _shaded_text(data.text, data.marks)
    if data.outline:
        parts += _along_the_text(data.text, data.outline)
    if scores.provenance:
        parts.append(_element("h2", "Made with"))
        parts += (_note(f"{name}: {value}") for name, value in vars(scores.provenance).items())
    body, style = "\n".join(parts), _STYLE if for_print else _STYLE + _BROWSER_STYLE
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">"
        f"{_element('title', title)}<style>{style}</style></head><body>\n{body}\n</body></html>\n"
    )


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"


def _note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'


def _prose(markup: str) -> str:
    paragraphs = markup.replace("\u2028", "<br>").split("\u2029")
    return "".join(f'<p class="text">{paragraph}</p>' for paragraph in paragraphs)


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        inner = "".join(f'<{tag} align="left">{escape(cell)}</{tag}>' for cell in cells)
        return f"<tr>{inner}</tr>"

    body = "\n".join(line("td", cells) for cells in rows)
    return f'<table width="100%" cellspacing="0"><thead>{line("th", headers)}</thead>{body}</table>'


def _picture(picture: QPixmap, size: QSize, description: str) -> str:
    buffer = QBuffer()
    picture.save(buffer, "PNG")
    data = bytes(buffer.data().toBase64().data()).decode()
    source = f"data:image/png;base64,{data}"
    return f'<p><img src="{source}" width="{size.width()}" alt="{escape(description)}"></p>'


def _scores_table(scores: Scores) -> str:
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
    return _table(["Score", "Value", "Percentile", "Meaning"], rows)


def _plane(scores: Scores, corpus: ReferenceCorpus) -> str:
    plane = Plane(corpus.norms, LIGHT)
    plane.show_scores(scores, is_draft=True)
    picture = plane.picture(_PLANE_SIZE)
    plane.deleteLater()
    return _picture(picture, _PLANE_SIZE, plane.accessibleDescription()) + _note(
        "The large dot is this text, and the small ones are reference texts. The curves join "
        "points of equal guarded CN; the solid one is the reference median."
    )


def _shaded_text(text: str, marks: Marks) -> list[str]:
    return [
        _element("h2", "The text"),
        _note("Shaded words are those that the model did not expect, deeper for rarer."),
        _prose(shaded_markup(text, marks.words, LIGHT)),
    ]


def _along_the_text(text: str, outline: Outline) -> list[str]:
    picture = outline_plot(outline, text).picture(_CURVE_SIZE, 2, QApplication.font(), LIGHT)
    parts = [
        _element("h2", "Along the text"),
        _picture(picture, _CURVE_SIZE, "Percentiles of guarded CN and DSI, passage by passage"),
    ]
    if outline.chapters:
        parts.append(_table(["Chapter", *wording.SUMMARY_TITLES], chapter_rows(outline.chapters)))
    scored = (point for point in outline.points if point.guarded_cn is not None)
    ranked = sorted(scored, key=lambda point: point.guarded_cn or 0)
    quoted = min(_QUOTED_PASSAGES, len(ranked) // 2)
    for heading, points in (("highest", ranked[::-1]), ("lowest", ranked)) if quoted else ():
        parts.append(_element("h2", f"The passages with the {heading} guarded CN"))
        for point in points[:quoted]:
            rank = wording.ordinal(point.guarded_cn or 0)
            parts.append(_note(f"{rank} percentile, {point.start / len(text):.0%} of the way in"))
            parts.append(_prose(escape(text[point.start : point.end])))
    return parts
