"""A report as HTML, in the part of it that Qt shows too."""

import html
from collections.abc import Callable

from cnstudio.reports import apa
from cnstudio.reports.document import Figure, Heading, Palette, Paragraph, Report, ReportTable

_STYLE = """
h1 {{ font-size: x-large; margin: 0; }}
h2 {{ font-size: large; margin: 30px 0 6px 0; }}
p {{ margin: 8px 0; }}
p.subtitle {{ color: {muted}; margin-top: 2px; }}
p.caution {{ color: {second}; }}
p.caption {{ margin: 20px 0 0 0; }}
p.note {{ color: {muted}; font-size: small; margin-top: 5px; }}
table {{ border-collapse: collapse; margin-top: 6px; }}
th, td {{ padding: 3px 7px; vertical-align: top; }}
th {{ font-weight: normal; vertical-align: bottom; }}
th {{ border-top: 1px solid {text}; border-bottom: 1px solid {text}; }}
td.figure {{ white-space: nowrap; }}
td.last {{ border-bottom: 1px solid {text}; }}
"""
_PAGE_STYLE = """
body { font: 15px/1.45 Georgia, "Times New Roman", serif; color: #111; background: #fff; }
body { max-width: 54em; margin: 3em auto; padding: 0 1em; font-variant-numeric: tabular-nums; }
table { font-size: 93%; break-inside: avoid; }
img { width: 46em; max-width: 100%; }
h2, p.caption { break-after: avoid; }
"""


def web_page(report: Report, palette: Palette, source: Callable[[int], str], *, alone: bool) -> str:
    """`source` gives the address of each figure by its number. `alone` is for a browser."""
    parts = [
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{html.escape(report.title)}</title>",
        f"<style>{_STYLE.format(**palette._asdict())}{_PAGE_STYLE * alone}</style></head><body>",
        f"<h1>{_text(report.title)}</h1>",
        f'<p class="subtitle">{_text(report.subtitle)}</p>',
    ]
    for number, block in report.numbered():
        match block:
            case Heading():
                parts.append(f'<h2 id="part-{number}">{_text(block.text)}</h2>')
            case Paragraph(is_caution=True):
                parts.append(f'<p class="caution"><b>Caution.</b> {_text(block.text)}</p>')
            case Paragraph():
                parts.append(f"<p>{_text(block.text)}</p>")
            case ReportTable():
                parts += [_caption("Table", number, block.title), _table(block), _note(block.note)]
            case Figure():
                described = html.escape(apa.plain(block.title))
                picture = f'<p><img src="{source(number)}" alt="{described}"></p>'
                parts += [_caption("Figure", number, block.title), picture, _note(block.note)]
    return "\n".join([*filter(None, parts), "</body></html>\n"])


def _text(text: str) -> str:
    def marked(run: apa.Run) -> str:
        tag = "i" if run.is_italic else "sub" if run.is_subscript else ""
        return f"<{tag}>{html.escape(run.text)}</{tag}>" if tag else html.escape(run.text)

    return "".join(map(marked, apa.runs(text)))


def _caption(kind: str, number: int, title: str) -> str:
    return f'<p class="caption"><b>{kind} {number}</b><br><i>{_text(title)}</i></p>'


def _note(note: str) -> str:
    return note and f'<p class="note"><i>Note.</i> {_text(note)}</p>'


def _table(table: ReportTable) -> str:
    def line(tag: str, cells: list[str], is_last: bool = False) -> str:
        marked = []
        for place, cell in enumerate(cells):
            kind, side = ("label", "left") if place < table.labels else ("figure", "right")
            attributes = f'class="{kind}{" last" * is_last}" align="{side}"'
            marked.append(f"<{tag} {attributes}>{_text(cell)}</{tag}>")
        return f"<tr>{''.join(marked)}</tr>"

    body = (line("td", row, place == len(table.rows)) for place, row in enumerate(table.rows, 1))
    head = f'<table width="99%"><thead>{line("th", table.header)}</thead><tbody>'
    return "\n".join([head, *body, "</tbody></table>"])
