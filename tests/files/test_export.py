import errno
import json
import os

import openpyxl
import pytest

from cnstudio.errors import UserError
from cnstudio.files.export import export_table
from cnstudio.files.tables import read_table

COLUMNS = ["id", "text", "change", "score", "missing"]
ROWS = [["007", "=SUM(A1) café", "-0.02", -0.5, None], ["1E5", "- Go,\nnow", "-", 3, None]]


@pytest.mark.parametrize("name", ["out.csv", "out.TSV"])
def test_delimited_files_defuse_formulas_and_read_back(tmp_path, name):
    export_table(tmp_path / name, COLUMNS, ROWS)
    table = read_table(tmp_path / name)
    assert table.rows == [
        ["007", "'=SUM(A1) café", "-0.02", "-0.5", ""],
        ["1E5", "'- Go,\nnow", "-", "3", ""],
    ]
    assert table.texts == [row[1] for row in ROWS]


def test_a_workbook_keeps_text_as_text(tmp_path):
    export_table(tmp_path / "out.xlsx", COLUMNS, [*ROWS, ["bell\x07"]])
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [list(row) for row in sheet.values][:3] == [
        COLUMNS,
        ["007", "=SUM(A1) café", -0.02, -0.5, None],
        ROWS[1],
    ]
    assert [cell.data_type for cell in sheet[2]][:4] == ["s", "s", "n", "n"]


TYPED = [
    "007",
    "1E5",
    "123456789012345678",
    "1.50",
    "-0",
    "3,5",
    "+1",
    "12",
    "a_x000D_\r\nb\x0b",
    " =1",
]


@pytest.mark.parametrize("name", ["out.xlsx", "out.jsonl"])
def test_cells_come_back_as_typed(tmp_path, name):
    rows = [[cell, "-a text"] for cell in TYPED]
    export_table(tmp_path / name, ["id", "text"], rows)
    assert read_table(tmp_path / name).rows == rows


def test_json_values_keep_their_kind_and_spelling(tmp_path):
    line = '{"id": 1E5, "n": "12", "big": 123456789012345678, "x": [1.50, {"y": null}], '
    line += '"z": null, "text": "a"}\n'
    (tmp_path / "in.jsonl").write_text(line)
    table = read_table(tmp_path / "in.jsonl")
    export_table(tmp_path / "out.jsonl", table.columns, table.rows)
    assert (tmp_path / "out.jsonl").read_text() == line


def test_json_lines_keep_columns_of_one_name_apart(tmp_path):
    export_table(tmp_path / "out.jsonl", ["a", "a", "score"], [["=1", "2", None]])
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {
        "a": "=1",
        "a_2": "2",
        "score": None,
    }


@pytest.mark.parametrize(
    ("name", "cause"),
    [("out.pdf", r"\.csv"), ("absent/out.csv", "folder does not exist"), ("out.xlsx", "32,767")],
)
def test_what_cannot_be_written_whole_is_refused(tmp_path, name, cause):
    with pytest.raises(UserError, match=cause):
        export_table(tmp_path / name, ["text"], [["x" * 40_000]])


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "out.csv").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space left"):
        export_table(tmp_path / "out.csv", COLUMNS, ROWS)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
