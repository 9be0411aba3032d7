"""A report as HTML, in the part of it that Qt shows too."""

import base64
import html
from collections.abc import Callable, Sequence

from cnstudio.reports import apa
from cnstudio.reports.charts import Chart
from cnstudio.reports.document import (
    Figure,
    Heading,
    Palette,
    Paragraph,
    Prose,
    Report,
    ReportTable,
)

PIXELS_PER_INCH = 96
_STYLE = """
h1 {{ font-size: x-large; margin: 0; }}
h2 {{ font-size: large; margin: 30px 0 6px 0; }}
p {{ margin: 8px 0; }}
p.subtitle {{ color: {muted}; margin-top: 2px; }}
p.caution {{ color: {second}; }}
p.caption {{ margin: 20px 0 0 0; }}
p.prose {{ font-family: Charter, Georgia, serif; }}
p.note {{ color: {muted}; font-size: small; margin-top: 5px; }}
table {{ border-collapse: collapse; margin-top: 6px; }}
th, td {{ padding: 3px 7px; vertical-align: top; }}
td.figure {{ white-space: nowrap; }}
"""
_APA_STYLE = """
th {{ font-weight: normal; vertical-align: bottom; }}
th {{ border-top: 1px solid {text}; border-bottom: 1px solid {text}; }}
td.last {{ border-bottom: 1px solid {text}; }}
"""
_PLAIN_STYLE = """
html body {{ font-family: sans-serif; color: {text}; }}
th, td {{ padding-left: 0; border-bottom: 1px solid {line}; }}
"""
_BROWSER_STYLE = """
body { font: 15px/1.45 Georgia, "Times New Roman", serif; color: #111; background: #fff; }
body { max-width: 54em; margin: 3em auto; padding: 0 1em; font-variant-numeric: tabular-nums; }
table { font-size: 93%; break-inside: avoid; }
img { max-width: 100%; }
img:not([width]) { width: 46em; }
h2, p.caption { break-after: avoid; }
"""
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def embedded(pictures: Sequence[bytes]) -> Callable[[int], str]:
    """A `source` that puts each figure's PNG into the page itself."""
    return lambda number: f"data:image/png;base64,{base64.b64encode(pictures[number - 1]).decode()}"


def web_page(report: Report, palette: Palette, source: Callable[[int], str], *, alone: bool) -> str:
    """`source` gives the address of each figure by its number. `alone` is for a browser."""
    style = (_STYLE + (_APA_STYLE if report.is_apa else _PLAIN_STYLE)).format(**palette._asdict())
    parts = [
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{html.escape(report.title)}</title>",
        f"<style>{style}{_BROWSER_STYLE if alone else ''}</style></head><body>",
        f"<h1>{_text(report.title)}</h1>",
        f'<p class="subtitle">{_text(report.subtitle)}</p>',
    ]
    for number, block in report.numbered():
        match block:
            case Heading():
                parts.append(f'<h2 id="part-{number}">{_text(block.text)}</h2>')
            case Paragraph(is_caution=True):
                parts.append(f'<p class="caution"><b>Caution.</b> {_text(block.text)}</p>')
            case Paragraph(is_note=True):
                parts.append(_note(block.text))
            case Paragraph():
                parts.append(f"<p>{_text(block.text)}</p>")
            case Prose():
                paragraphs = shaded(block, palette).replace("\u2028", "<br>").split("\u2029")
                parts += (f'<p class="prose">{each}</p>' for each in paragraphs)
            case ReportTable():
                parts += _captioned(report, f"Table {number}", block, _table(block))
            case Figure():
                parts += _captioned(
                    report, f"Figure {number}", block, _image(block, source(number))
                )
    return "\n".join([*filter(None, parts), "</body></html>\n"])


def shaded(prose: Prose, palette: Palette) -> str:
    """HTML in which the text stays text."""
    colour = ", ".join(map(str, bytes.fromhex(palette.shade[1:])))
    pieces, written = [], 0
    for start, end, opacity in prose.shades:
        if start >= written:
            before, word = map(html.escape, (prose.text[written:start], prose.text[start:end]))
            pieces.append(f'{before}<span style="background-color: rgba({colour}, {opacity})">')
            pieces.append(f"{word}</span>")
            written = end
    return "".join(pieces) + html.escape(prose.text[written:])


def _text(text: str) -> str:
    def marked(run: apa.Run) -> str:
        tag = "i" if run.is_italic else "sub" if run.is_subscript else ""
        return f"<{tag}>{html.escape(run.text)}</{tag}>" if tag else html.escape(run.text)

    return "".join(map(marked, apa.runs(text))).replace("\u2028", "<br>")


def _captioned(report: Report, label: str, block: ReportTable | Figure, content: str) -> list[str]:
    if not report.is_apa:
        return [content, _note(block.note)]
    caption = f'<p class="caption"><b>{label}</b><br><i>{_text(block.title)}</i></p>'
    return [caption, content, _note(block.note and f"{apa.italic('Note.')} {block.note}")]


def _note(note: str) -> str:
    return note and f'<p class="note">{_text(note)}</p>'


def _image(figure: Figure, address: str) -> str:
    plot, described = figure.plot, html.escape(apa.plain(figure.title))
    width = f' width="{plot.inches[0] * PIXELS_PER_INCH:.0f}"' if isinstance(plot, Chart) else ""
    return f'<p><img src="{address}"{width} alt="{described}"></p>'


def _table(table: ReportTable) -> str:
    def line(tag: str, cells: list[str], is_last: bool = False) -> str:
        marked = []
        for place, cell in enumerate(cells):
            kind, side = ("label", "left") if place < table.labels else ("figure", "right")
            attributes = f'class="{kind}{" last" if is_last else ""}" align="{side}"'
            marked.append(f"<{tag} {attributes}>{_text(cell)}</{tag}>")
        return f"<tr>{''.join(marked)}</tr>"

    body = (line("td", row, place == len(table.rows)) for place, row in enumerate(table.rows, 1))
    head = f'<table width="99%"><thead>{line("th", table.header)}</thead><tbody>'
    return "\n".join([head, *body, "</tbody></table>"])
