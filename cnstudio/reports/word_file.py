"""A report as a Word document, with tables that can be pasted into a manuscript."""

import io
from collections.abc import Sequence
from typing import Any

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches, Pt, RGBColor

from cnstudio.reports import apa
from cnstudio.reports.charts import Chart
from cnstudio.reports.document import (
    Figure,
    Heading,
    Paragraph,
    Prose,
    Report,
    ReportTable,
)

_TEXT_INCHES = 6.5
_LONGEST_LABEL = 30  # in characters; a longer one wraps
_RULE = '<w:{side} w:val="single" w:sz="6" w:space="0" w:color="000000"/>'


def word_file(report: Report, pictures: Sequence[bytes]) -> bytes:
    document = _blank(report.title)
    document.add_heading(report.title, 1)
    _write(document.add_paragraph(), report.subtitle)
    for number, block in report.numbered():
        match block:
            case Heading():
                document.add_heading(block.text, 2)
            case Paragraph():
                paragraph = document.add_paragraph()
                if block.is_caution:
                    paragraph.add_run("Caution. ").bold = True
                _write(paragraph, block.text.replace("\u2028", "\n"), 9 if block.is_note else 0)
            case Prose():
                for text in block.text.replace("\u2028", "\n").split("\u2029"):
                    document.add_paragraph(text)
            case ReportTable():
                _caption(document, f"Table {number}", block.title)
                _table(document, block)
                _note(document, block.note)
            case Figure():
                _caption(document, f"Figure {number}", block.title)
                picture = io.BytesIO(pictures[number - 1])
                inches = block.plot.inches[0] if isinstance(block.plot, Chart) else _TEXT_INCHES
                document.add_picture(picture, width=Inches(inches))
                document.element.xpath("//wp:docPr")[-1].set("descr", apa.plain(block.title))
                document.paragraphs[-1].paragraph_format.keep_with_next = True
                _note(document, block.note)
    document.save(file := io.BytesIO())
    return file.getvalue()


def _blank(title: str) -> Document:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = title, "", ""
    document.sections[0].left_margin = document.sections[0].right_margin = Inches(1)
    for name, points in (("Normal", 11), ("Heading 1", 14), ("Heading 2", 12)):
        style: Any = document.styles[name]
        for fonts in style.element.xpath("w:rPr/w:rFonts"):  # the theme's font would win
            fonts.getparent().remove(fonts)
        style.font.name, style.font.size = "Times New Roman", Pt(points)
        style.font.color.rgb = RGBColor(0, 0, 0)
        style.paragraph_format.space_after = Pt(6)
    return document


def _write(paragraph: Any, text: str, points: float = 0, *, italic: bool = False) -> None:
    for part in apa.runs(text):
        run = paragraph.add_run(part.text)
        run.italic, run.font.subscript = italic or part.is_italic, part.is_subscript or None
        run.font.size = Pt(points) if points else None


def _caption(document: Document, label: str, title: str) -> None:
    paragraph = document.add_paragraph()
    paragraph.add_run(f"{label}\n").bold = True
    _write(paragraph, title, italic=True)
    paragraph.paragraph_format.keep_with_next = True
    paragraph.paragraph_format.space_before = Pt(12)


def _note(document: Document, note: str) -> None:
    paragraph = document.add_paragraph()
    paragraph.paragraph_format.space_before = Pt(4)
    _write(paragraph, note and f"{apa.italic('Note.')} {note}", 9)


def _table(document: Document, block: ReportTable) -> None:
    """Ruled above and below its header and at its foot, and kept on one page."""
    table = document.add_table(len(block.rows) + 1, len(block.header))
    table.autofit = False
    lengths = [
        2.5 + min(max(len(apa.plain(cell)) for cell in [*title.split(), *cells]), _LONGEST_LABEL)
        for title, *cells in zip(block.header, *block.rows, strict=True)
    ]
    widths = [Inches(_TEXT_INCHES * length / sum(lengths)) for length in lengths]
    points = 10 if sum(lengths) < 95 else 9 if sum(lengths) < 108 else 8
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    margins = "".join(f'<w:{side} w:w="50" w:type="dxa"/>' for side in ("left", "right"))
    xml = document.element.body.tbl_lst[-1]  # python-docx has no calls for margins or rules
    xml.tblPr.insert_element_before(_element("tblCellMar", margins), "w:tblLook")
    xml.tr_lst[0].get_or_add_trPr().append(_element("tblHeader"))
    for number, (row, texts) in enumerate(
        zip(table.rows, [block.header, *block.rows], strict=True)
    ):
        sides = {len(block.rows): ["bottom"], 0: ["top", "bottom"]}.get(number, [])
        for place, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.width = widths[place]
            rules = "".join(_RULE.format(side=side) for side in sides)
            xml.tr_lst[number].tc_lst[place].get_or_add_tcPr().append(_element("tcBorders", rules))
            paragraph = cell.paragraphs[0]
            _write(paragraph, text, points)
            layout = paragraph.paragraph_format
            layout.space_before = layout.space_after = Pt(2)
            layout.line_spacing, layout.keep_with_next = 1, True
            layout.alignment = WD_ALIGN_PARAGRAPH.RIGHT if place >= block.labels else None


def _element(name: str, content: str = "") -> Any:
    return parse_xml(f"<w:{name} {nsdecls('w')}>{content}</w:{name}>")
