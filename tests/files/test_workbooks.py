"""Workbooks and SPSS files, as other programs write them."""

import io
import random
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from openpyxl.styles import PatternFill

from cnstudio.errors import UserError
from cnstudio.files.tables import read_columns, read_table
from tests.files.stories import ods_file, ods_row, zipped

ROWS = [["p1", "a", "One"], ["p1", "b", "Two"]]


def xlsx(change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in [["id", "part", "text"], *ROWS]:
        book.active.append(row)
    change(book.active)
    book.save(data := io.BytesIO())
    return data.getvalue()


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(*changes):
    def changed(content):
        for old, new in changes:
            content = content.replace(old, new)
        return content

    return zipped({changed(n.encode()).decode(): changed(c) for n, c in parts_of(xlsx()).items()})


def coloured(sheet):
    for cell in ("XFD1", "XFD3", "XFD1048576"):
        sheet[cell].fill = PatternFill("solid", "FFFF00")


def ods(*more):
    rows = [["id", "part", "text"], [("p1", 'table:number-rows-spanned="2"'), "a", "One"]]
    return ods_file("".join([*(ods_row(*row) for row in [*rows, [None, "b", "Two"]]), *more]))


TRANSITIONAL, STRICT = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
EMPTY_ROWS = (
    '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>'
)
SAVED = {
    "strict.xlsx": rewritten(
        (TRANSITIONAL + b"spreadsheetml/2006/", STRICT + b"spreadsheetml/"),
        (TRANSITIONAL + b"officeDocument/2006/", STRICT + b"officeDocument/"),
    ),
    "styles elsewhere.xlsx": rewritten((b"styles.xml", b"looks.xml")),
    "coloured far away.xlsx": xlsx(coloured),
    "a space far away.xlsx": xlsx(lambda sheet: sheet.cell(2, 16_384, " ")),
    "merged.xlsx": xlsx(lambda sheet: sheet.merge_cells("A2:A9")),
    "merged.ods": ods(EMPTY_ROWS),
}


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", SAVED)
def test_a_workbook_reads_the_same_however_it_was_saved(saved, name):
    table = read_table(saved(name, SAVED[name]))
    assert (table.columns, table.rows, table.notes) == (["id", "part", "text"], ROWS, [])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xlsx", xlsx(lambda sheet: sheet.cell(5000, 16_384, "x"))),
        ("a.ods", ods(EMPTY_ROWS, ods_row(*"abcdefghijkl"))),
    ],
    ids=["xlsx", "ods"],
)
def test_a_value_far_from_the_table_is_refused_with_its_place(saved, name, content):
    with pytest.raises(UserError, match=r"reaches to row [\d,]+ and column .* 10,000,000 cells"):
        read_table(saved(name, content))


def test_an_error_in_a_cell_is_read_as_it_shows(saved):
    content = xlsx(lambda sheet: sheet.cell(2, 2, "#REF!"))
    assert read_table(saved("a.xlsx", content)).rows[0][1] == "#REF!"


def test_it_says_which_of_several_sheets_it_read(saved):
    content = xlsx(lambda sheet: sheet.parent.create_sheet("Notes").append(["By", "Ann"]))
    assert read_table(saved("a.xlsx", content)).notes == ["Only the sheet 'Sheet' was read."]


@pytest.fixture
def sav(tmp_path):
    columns = {
        "group": [1, 2],
        "liking": [1, 2],
        "iq": [101.5, -99],
        "Q1": ["Café " * 99 + ".", ""],
    }
    pyreadstat.write_sav(
        pd.DataFrame(columns),
        path := tmp_path / "a.sav",
        column_labels={"Q1": "Your story"},
        variable_value_labels={"group": {1: "ADHD", 2: "control"}, "liking": {1: "low", 2: "high"}},
        variable_measure={"liking": "ordinal"},
        missing_ranges={"iq": [-99]},
    )
    return path


def test_spss_gives_categories_their_labels_and_leaves_missing_values_empty(sav):
    story = "Café " * 99 + "."
    assert read_columns(sav, []).rows == [["ADHD", "1", "101.5", story], ["control", "2", "", ""]]
    assert read_table(sav, "your story").texts == [story, ""]


@pytest.mark.parametrize("name", ["merged.xlsx", "merged.ods", "a.sav"])
def test_random_damage_gives_a_table_or_a_message(saved, sav, name):
    rng, refusals = random.Random(0), 0

    def damaged(data):
        data = bytearray(data)
        data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
        return bytes(data)

    whole = SAVED.get(name) or sav.read_bytes()
    for turn in range(150):
        content = damaged(whole)
        if name in SAVED and turn % 2:  # within a part, where no checksum tells
            parts = parts_of(whole)
            part = rng.choice([each for each in parts if "sheet" in each or "content" in each])
            content = zipped(parts | {part: damaged(parts[part])})
        try:
            table = read_columns(saved(name, content), ["text"])
        except UserError:
            refusals += 1
        else:
            assert all(len(row) == len(table.columns) for row in table.rows)
    assert refusals
