"""Tables as people save and type them."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnstudio.analysis.cells import read_labels, read_numbers
from cnstudio.analysis.dataset import read_dataset
from cnstudio.analysis.lexical import describe, mtld, syllables
from cnstudio.analysis.requests import GroupByCondition
from cnstudio.errors import UserError
from cnstudio.files.export import export_table
from tests.analysis.tables import COLUMNS, dataset, simulated_rows

pytestmark = pytest.mark.usefixtures("few_permutations")


def numbers(*cells):
    values = read_numbers("x", cells, range(1, len(cells) + 1))
    return [None if math.isnan(each) else each for each in values]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0,5", "1,234", " −2 ", "NA", "", "#N/A", "."], [0.5, 1.234, -2, *[None] * 4]),
        (["1,234.5", "1,234", "1e-3"], [1234.5, 1234, 0.001]),
        (["1.234,5", "1.234", "1,5E-03"], [1234.5, 1234, 0.0015]),
        (["1.234", "2.000", "3"], [1.234, 2, 3]),
        (["0,812", "1,234"], [0.812, 1.234]),
        (["1 234", "1'234", "1,234,567", "2,000"], [1234, 1234, 1234567, 2000]),
        (["3.5", "3,5"], [3.5, 3.5]),
        (["45%", "7.5 %"], [45, 7.5]),
    ],
)
def test_numbers_are_read_by_what_their_column_shows(cells, values):
    assert numbers(*cells) == values


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["12", "1,234"], "'1,234' in data row 2, which could be 1.234 or 1234"),
        (["560", "12", "1.234"], "could be 1.234 or 1234"),
        (["0.5", "0,5", "1.234"], "could be"),
        (["1", "inf"], "not a number"),
        (["1e999"], "not a number"),
        (["3 or 4"], "not a number"),
        (["1_000"], "not a number"),
        (["0.4", "45%"], "not percentages"),
    ],
)
def test_a_number_in_doubt_is_refused(cells, cause):
    with pytest.raises(UserError, match=cause):
        numbers(*cells)


@given(st.lists(st.floats(-1e9, 1e9), min_size=1), st.sampled_from(".,"))
def test_any_numbers_come_back_with_either_decimal_mark(values, mark):
    assert numbers(*(repr(each).replace(".", mark) for each in [*values, 0.5]))[:-1] == values


def test_labels_are_one_whatever_their_case_and_spacing():
    cells = ["adhd ", "ADHD", "AD\u200bHD", "n/a", "1.0", "1", "01", "none"]
    assert read_labels(cells) == [*["ADHD"] * 3, None, "1", "1", "01", "none"]


@pytest.mark.parametrize("names", [COLUMNS, ["who", "arm", "phase", "y", "a", "b"]])
def test_a_table_gives_one_result_however_it_was_saved(run, tmp_path, names):
    rows = simulated_rows(cn=(1, 0, 0, 0))
    request = GroupByCondition(*names[:3], measures=(names[3].upper(),))
    lines = [";".join(["", *names])]  # as R writes it, with a first column that has no name
    for number, row in enumerate(rows[::-1]):
        labels = [f" {cell.upper()}" if number % 5 == 0 else cell for cell in row[:3]]
        lines.append(";".join([str(number), *labels, *(str(n).replace(".", ",") for n in row[3:])]))
    (tmp_path / "german.csv").write_text("\r\n".join(["Pilot, second try", "", *lines]), "utf-16")
    export_table(tmp_path / "book.xlsx", names, rows)
    expected = run(dataset(rows, names), request).statistics
    for name in ("german.csv", "book.xlsx"):
        assert run(tmp_path / name, request).statistics == expected


def test_totals_are_not_data_and_points_beside_decimal_commas_are_in_doubt(tmp_path):
    lines = ["id;y;cited", "1;0,25;1.204", "2;0,75;3.310", "Total;1;4.514", "Mean:;0,5;2.257"]
    (tmp_path / "table.csv").write_text("\n".join(lines))
    data = read_dataset(tmp_path / "table.csv")
    assert data.numbers("y").tolist() == [0.25, 0.75]
    assert "'total', 'mean:'" in data.notes[0]
    with pytest.raises(UserError, match=r"could be 1\.204 or 1204"):
        data.numbers("cited")


def test_a_judges_coherence_is_not_taken_for_the_score(tmp_path):
    columns = ["coherence", "status", "coherence_2", "models", "corpus", "method", "coherence_3"]
    export_table(tmp_path / "scored.csv", columns, [[5, "ok", 0.1, "m", "c", "v", 6]])
    assert read_dataset(tmp_path / "scored.csv").score_columns()["coherence"] == "coherence_2"
    unscored = dataset([[5, "0,2"]], ["Coherence", "Surprise"])
    assert unscored.score_columns() == {"surprise": "Surprise"}


def test_lexical_measures_follow_their_definitions():
    words = ["the", "table", "walked", "wanted", "boxes", "makes", "little", "idle", "creativity"]
    assert [*map(syllables, words)] == [1, 2, 1, 2, 2, 1, 2, 2, 4]
    assert mtld(list("abaaba")) == 3  # each "aba" brings the share of types down to 2/3
    assert mtld(list("abcda")) == pytest.approx(5 / (0.2 / 0.28))
    found = describe("The cat sat on Zorblat's mat. It was qzxvk.")
    assert (found.words, found.typos) == (9, 1)
    assert found.readability == pytest.approx(0.39 * 4.5 + 11.8 * 10 / 9 - 15.59)
    assert describe("the").frequency == pytest.approx(7.73, abs=0.01)
