"""Workbooks, JSON Lines, survey exports, folders, dates and word vectors."""

import gzip
from datetime import date

import numpy as np
import openpyxl
import pytest

from cnstudio.errors import UserError
from cnstudio.files.dates import in_period, read_dates
from cnstudio.files.inputs import read_inputs
from cnstudio.files.tables import read_table
from cnstudio.files.word_vectors import read_word_vectors
from cnstudio.progress import finish
from tests.files.stories import zipped
from tests.support import write_csv

NAMES = ["StartDate", "ResponseId", "Q1"]
LABELS = ["Start Date", "Response ID", "Write a\nstory"]
IMPORT_IDS = ['{"ImportId":"startDate"}', '{"ImportId":"_recordId"}', '{"ImportId":"QID1_TEXT"}']
ANSWERS = [["2024-01-02", "R_1", "Once,\nupon"], ["2024-01-03", "R_1", ""]]


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize("extra", [[], [LABELS], [LABELS, IMPORT_IDS], [IMPORT_IDS]], ids=len)
def test_qualtrics_exports_lose_their_extra_header_rows(tmp_path, kind, extra):
    path = tmp_path / f"survey.{kind}"
    if kind == "csv":
        write_csv(path, NAMES, extra + ANSWERS)
    else:
        workbook(path, [NAMES, *extra, *ANSWERS])
    for column in ["q1", *["write a story"] * (LABELS in extra)]:
        table = read_table(path, column)
        assert (table.columns, table.rows, table.texts) == (NAMES, ANSWERS, ["Once,\nupon", ""])
    with pytest.raises(UserError, match="'StartDate', 'ResponseId', 'Q1'"):
        read_table(path)


def test_an_answer_that_looks_like_a_label_is_not_dropped(tmp_path):
    rows = [["1", "Start date"], ["2", "b"]]
    assert read_table(write_csv(tmp_path / "a.csv", ["id", "text"], rows)).rows == rows


def test_a_workbook_reads_as_it_looks(tmp_path):
    rows = [["My study"], [], ["ID", "When", "Text"], [7, date(2020, 1, 2), "=1+1 she said", 0.5]]
    book = openpyxl.load_workbook(
        path := workbook(tmp_path / "a.xlsx", [["Notes"]], [*rows, [], ["1E5"]])
    )
    book.worksheets[-1]["A4"].number_format = "000"
    book.save(path)
    assert read_table(path).rows == [
        ["007", "2020-01-02", "=1+1 she said", "0.5"],
        ["1E5", "", "", ""],
    ]


def test_the_window_may_guess_the_wordiest_column(tmp_path):
    path = write_csv(tmp_path / "a.csv", ["id", "essay"], [["a b", "c d e"]])
    assert read_table(path, guess=True).text_column == "essay"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xlsx", b"id,text", "not really an .xlsx"),
        ("a.xlsx", bytes(50_000_001), "limit of 50 MB"),
        ("a.jsonl", b'{"text": "a"}\n\n["b"]', "Line 3 .* JSON object"),
        ("a.jsonl", b'{"text": "a', "Line 1 .* JSON object"),
        ("a.jsonl", b'{"essay": "a"}', "Its columns are 'essay'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_tables_name_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=cause):
        read_table(tmp_path / name)


def test_limits_are_checked_before_anything_is_parsed(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(zipped({"sheet.xml": bytes(300_000_001)}))
    with (tmp_path / "a.csv").open("wb") as sparse:
        sparse.truncate(200_000_001)
    for name, limit in (("a.xlsx", 300), ("a.csv", 200)):
        with pytest.raises(UserError, match=f"limit of {limit} MB"):
            read_table(tmp_path / name)


def test_texts_in_two_sheets_are_not_half_read(tmp_path):
    with pytest.raises(UserError, match="more than one sheet"):
        read_table(workbook(tmp_path / "a.xlsx", [["text"], ["a"]], [["text"], ["b"]]))


def test_a_folder_is_read_in_natural_order_and_says_what_it_left_out(tmp_path):
    (tmp_path / "part").mkdir()
    for name in ("10.txt", "2.TXT", "part/1.md", ".hidden.txt", "~$2.docx", "scan.pdf"):
        (tmp_path / name).write_text(name)
    table = read_inputs([tmp_path], None)
    assert table.texts == ["2.TXT", "10.txt", "part/1.md"]
    assert table.notes[0].endswith("not documents: scan.pdf.")


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        (
            ["2015", "2015.0", " 2015-3", "2015/03/02 10:00", ""],
            ["2015", "2015", "2015-03", "2015-03-02", None],
        ),
        (["01.02.2015", "13.02.2015"], ["2015-02-01", "2015-02-13"]),
        (["01/02/2015", "02/13/2015 9:05"], ["2015-01-02", "2015-02-13"]),
        (["March 2015", "2 Mar 2015"], ["2015-03", "2015-03-02"]),
    ],
)
def test_dates(cells, dates):
    assert read_dates(cells) == dates


@pytest.mark.parametrize(
    ("cells", "cause"),
    [(["01/02/2015"], "day or the month"), (["2015-13"], "not a date"), (["soon"], "not a date")],
)
def test_unclear_dates_are_refused(cells, cause):
    with pytest.raises(UserError, match=cause):
        read_dates(cells)


def test_a_period_includes_both_its_ends():
    dates = ["2014-12-31", "2015", "2015-01-01", "2016-06-30", "2016-07", None]
    assert [date for date in dates if in_period(date, "2015", "2016-06")] == dates[1:4]
    assert [date for date in dates if in_period(date, "2016", "")] == dates[3:5]


VECTORS = {
    "Sea": [9, 9, 9],
    "sea": [1, 0.5, -2],
    "Paris": [0, 1, 0],
    "café": [10, 32, 3],
    "x": [1, 1, 1],
}
GLOVE = "".join(f"{word} {' '.join(map(str, each))}\n" for word, each in VECTORS.items()).encode()
BINARY = b"5 3\n" + b"".join(
    f"{word} ".encode() + np.array(each, "<f4").tobytes() + b"\n" for word, each in VECTORS.items()
)


def vectors_in(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    found = finish(read_word_vectors(tmp_path / name, {"sea", "paris", "café", "absent"}))
    return {word: vector.tolist() for word, vector in found.items()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE + b". . . 1 2 3\n"),
        ("word2vec.vec", b"\xef\xbb\xbf5 3\r\n" + GLOVE.replace(b"\n", b" \r\n")),
        ("lsa.txt.gz", gzip.compress(GLOVE.replace(b" ", b"\t"))),
        ("news.bin", BINARY),
        ("news.bin.gz", gzip.compress(BINARY)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_word_vectors(tmp_path, name, content):
    expected = {"sea": [1, 0.5, -2], "paris": [0, 1, 0], "café": [10, 32, 3]}
    assert vectors_in(tmp_path, name, content) == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"Once upon a time", "a word and its numbers"),
        ("a.txt", GLOVE[:-4], "too few numbers"),
        ("a.vec", b"9 3\n" + GLOVE, "cut short"),
        ("a.bin", BINARY[:-5], "cut short"),
        ("a.bin", GLOVE, "first line"),
        ("a.txt", b"sea 1 nan 2", "not finite"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_word_vectors_name_the_cause(tmp_path, name, content, cause):
    with pytest.raises(UserError, match=cause):
        vectors_in(tmp_path, name, content)
