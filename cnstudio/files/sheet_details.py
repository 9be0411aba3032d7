"""What calamine does not tell of a zipped workbook, or tells only after taking the memory."""

import html
import io
import re
import zipfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.package import Element, Package, attribute, name

_UNPACKED_LIMIT_MEGABYTES = 300
_MOST_CELLS = 10_000_000  # calamine takes 32 bytes for each, empty or not
_ZEROS = re.compile(r"0+\.0+|00+")
_BUILT_IN_FORMATS = {"2": "0.00"}
# Its attributes, and any formula that has no result. A cell with only formatting has no content.
_FILLED_CELL = re.compile(
    rb"<(?:\w+:)?c ([^<>]*+)(?<!/)>\s*<(?!/)"
    rb"(?:(?:\w+:)?f>([^<]+)</[\w:]+>\s*(?:<[\w:]+ ?/>|<[\w:]+></[\w:]+>)?\s*</)?"
)
_PLACE = re.compile(rb'\br="([A-Z]{1,3})([1-9]\d{0,8})"')
_STYLE = re.compile(rb'\bs="(\d+)"')

Place = tuple[int, int]  # row and column, from 0


@dataclass
class Details:
    extent: tuple[int, int] = (0, 0)  # the rows and columns up to the last cell with content
    zeros: dict[Place, str] = field(default_factory=dict)  # formats such as 000 and 0.00
    # A script's text that starts with "=" is saved as a formula that has no result.
    formulas: dict[Place, str] = field(default_factory=dict)
    merged: list[tuple[Place, Place]] | None = None  # None if calamine knows them

    def reach(self, row: int, column: int) -> None:
        if row >= self.extent[0] or column >= self.extent[1]:
            self.extent = max(self.extent[0], row + 1), max(self.extent[1], column + 1)


def read_details(path: Path, data: bytes) -> dict[str, Details]:
    """By the title of each sheet."""
    if not data.startswith(b"PK"):
        return {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
    if unpacked > _UNPACKED_LIMIT_MEGABYTES * 1_000_000:
        raise UserError(
            f"{path} unpacks to over the limit of {_UNPACKED_LIMIT_MEGABYTES} MB. "
            "Split it into parts."
        )
    package = Package(path, data, "spreadsheet program")
    if "content.xml" in package:
        tables = package.xml("content.xml").iterfind("*/*/{*}table")
        return {attribute(table, "name"): _of_open_document(table) for table in tables}
    main = package.related("", "officeDocument") or ""
    zeros, parts = _zeros_by_style(package, main), package.links(main)
    return {
        sheet.get("name", ""): _of_sheet(package.read(parts[attribute(sheet, "id")][1]), zeros)
        for sheet in package.xml(main).iterfind("{*}sheets/{*}sheet")
        if sheet.get("state", "visible") == "visible"
    }


def check_extent(path: Path, title: str, rows: int, columns: int) -> None:
    if rows * columns > _MOST_CELLS:
        raise UserError(
            f"The sheet '{title}' of {path} reaches to row {rows:,} and column {columns:,}, which "
            f"is over the limit of {_MOST_CELLS:,} cells. Delete what stands far from the table, "
            "or copy the table into a new workbook."
        )


def _zeros_by_style(package: Package, main: str) -> dict[bytes, str]:
    if not (part := package.related(main, "styles")):
        return {}
    styles = package.xml(part)
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = _BUILT_IN_FORMATS | {each.get("numFmtId"): each.get("formatCode", "") for each in own}
    used = (codes.get(each.get("numFmtId"), "") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % number: code for number, code in enumerate(used) if _ZEROS.fullmatch(code)}


def _of_sheet(source: bytes, zeros: dict[bytes, str]) -> Details:
    details = Details()
    for cell in _FILLED_CELL.finditer(source):
        if not (found := _PLACE.search(cell[1])):
            continue
        place = int(found[2]) - 1, _column(found[1])
        details.reach(*place)
        if cell[2] and b't="str"' not in cell[1]:  # or else its result is an empty text
            details.formulas[place] = f"={html.unescape(cell[2].decode())}"
        elif zeros and (style := _STYLE.search(cell[1])) and style[1] in zeros:
            details.zeros[place] = zeros[style[1]]
    return details


@cache
def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _of_open_document(table: Element) -> Details:
    def count(element: Element, what: str) -> int:
        return int(attribute(element, f"number-{what}") or 1)

    details, merged, top = Details(), [], 0
    for row in table.iter("{*}table-row"):
        left, height = 0, count(row, "rows-repeated")
        for cell in row:
            width = count(cell, "columns-repeated")
            if len(cell) and name(cell) == "table-cell":
                details.reach(top + height - 1, left + width - 1)
                if (spanned := count(cell, "rows-spanned")) > 1:
                    merged.append(((top, left), (top + spanned - 1, left)))
            left += width
        top += height
    details.merged = merged
    return details
