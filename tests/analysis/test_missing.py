"""Missing values, and the numbers that stand for them."""

import math

import pytest

from cnstudio.analysis.cells import read_labels, read_numbers
from cnstudio.analysis.dataset import read_dataset
from cnstudio.analysis.missing_codes import Codes, likely_codes
from cnstudio.errors import UserError
from tests.support import write_csv


@pytest.mark.parametrize("cell", ["", " ", "NA", "n/a", "#N/A", "#NULL!", "NaN", "<NA>", "."])
def test_what_programs_write_is_missing_as_a_number_and_as_a_label(cell):
    assert math.isnan(read_numbers("x", [cell], [1])[0])
    assert read_labels([cell]) == [None]


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([1, 4, 7, -99, -98], [-99, -98]),
        ([1, 4, 7, 99, -9, -1], [-9, -1, 99]),
        ([210, 900, 5000, -99], [-99]),
        ([-0.4, 0.1, 0.6, -999], [-999]),
        ([85, 104, 130, 999, math.nan], [999]),
        ([85, 104, 130, 99, 88], []),
        ([-12, 3, 20, -9], []),
        ([0, 1, 0, -1], []),
        ([0, 12, 400, 999], []),
        ([1, 2, 3, 250], []),
    ],
)
def test_a_code_is_a_usual_one_that_stands_outside_its_column(values, codes):
    assert likely_codes(values) == codes


@pytest.fixture
def table(tmp_path):
    rows = [[1, 99, 4], [2, 85, 99], [3, 104, 5], [4, 130, "99.0"], [5, 110, 6]]
    return write_csv(tmp_path / "a.csv", ["id", "iq", "score"], rows)


def test_a_code_stops_only_an_analysis_that_would_use_it(table):
    dataset = read_dataset(table)
    with pytest.raises(
        UserError, match=r"'score' has 99 in data row 2.* --missing 99 or --real 99"
    ):
        dataset.numbers("Score")
    assert dataset.numbers("iq")[0] == 99
    assert dataset.keeping([True, False, True, False, True]).numbers("score").tolist() == [4, 5, 6]


@pytest.mark.parametrize("said", ["99", "Score=99"])
def test_the_user_says_what_a_code_is(table, said):
    assert read_dataset(table, codes=Codes(real=(said,))).numbers("score")[1] == 99
    dataset = read_dataset(table, codes=Codes(missing=(said,)))
    assert dataset.cells("score") == ["4", "", "5", "", "6"]
    assert dataset.numbers("iq")[0] == 99
    assert dataset.notes == ["Read as missing: 99 in 2 cells of 'score'."]


@pytest.mark.parametrize(("said", "cause"), [("5", "Name its column"), ("none", "no code")])
def test_a_code_that_would_do_nothing_is_refused(table, said, cause):
    with pytest.raises(UserError, match=cause):
        read_dataset(table, codes=Codes(missing=(said,)))


@pytest.mark.parametrize("named", [None, "response"])
def test_an_analysis_reads_jspsych_answers_and_says_what_it_passed_over(tmp_path, named):
    story = "The ferry left at dawn and the keeper counted all the gulls."
    rows = [["Participant number", "Story"], [1, f'{{"Q0": "{story}"}}']]
    dataset = read_dataset(write_csv(tmp_path / "a.csv", ["id", "response"], rows), named)
    assert dataset.texts == [story]
    assert "passed over" in dataset.notes[0]
