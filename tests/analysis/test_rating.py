"""Blind rating by spreadsheet."""

import openpyxl
import pytest

from cnstudio.analysis.dataset import read_dataset
from cnstudio.analysis.rating.blinding import Mark, texts_for
from cnstudio.analysis.rating.scales import Assignment, scales_for
from cnstudio.analysis.requests import RaterAgreement, Validation
from cnstudio.analysis.sources import Source
from cnstudio.errors import UserError
from tests.analysis.tables import expected_rows
from tests.support import little_stories, write_csv

TEXTS = ["=1+1, said the teacher", *little_stories(59)]
RATED = expected_rows("one-prompt")


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setenv("CNSTUDIO_HOME", str(tmp_path / "home"))
    rows = [
        [row["participant"], "ADHD", row["first"], text]
        for row, text in zip(RATED, TEXTS, strict=True)
    ]
    path = write_csv(tmp_path / "texts.csv", ["participant", "group", "first", "text"], rows)
    return Source(path, read_dataset(path))


def filled(source, judge, rating):
    """A judge's workbook, with creativity filled in."""
    path = source.path.with_name(f"{judge}.xlsx")
    source.write_sheet(path, Assignment(judge, scales_for()))
    book = openpyxl.load_workbook(path)
    for _, _, text, creativity, *_ in book.active.iter_rows(min_row=2):
        creativity.value = rating(TEXTS.index(text.value))
    book.save(path)
    return path


def test_a_sheet_shows_the_texts_alone_in_an_order_of_the_judges_own(source, tmp_path):
    source.write_sheet(
        path := tmp_path / "ann.xlsx", Assignment("Ann", scales_for(5, torrance=True))
    )
    header, *rows = openpyxl.load_workbook(path, data_only=True).active.values
    assert header[:4] == ("judge", "code", "text", "creativity (1-5)")
    assert header[-1] == "elaboration (1-5)"
    order = [row[2] for row in rows]
    assert sorted(order) == sorted(TEXTS)
    assert order not in (TEXTS, list(texts_for(source.unrated, "Bo").values()))
    assert {cell for row in rows for cell in (row[0], *row[3:])} == {"Ann", None}
    with pytest.raises(UserError, match="may hold ratings"):
        source.write_sheet(path, Assignment("Ann", scales_for()))


def test_sheets_come_back_to_their_texts_and_give_the_icc_of_r(source, run, tmp_path):
    sheets = [
        filled(source, judge, lambda row, judge=judge: int(RATED[row][judge] or 0) or None)
        for judge in ("rater1", "rater2", "rater3")
    ]
    assert "Read 60 ratings by rater1" in source.read_sheets(sheets)[0]
    in_r = {row["statistic"]: float(row["value"]) for row in expected_rows("one-prompt-in-r")}
    # The table has been sorted and saved under another name meanwhile.
    moved = write_csv(tmp_path / "moved.csv", source.unrated.columns, source.unrated.rows[::-1])
    rated = Source(moved, read_dataset(moved)).dataset()
    assert rated.cells("creativity_by_rater1") == [row["rater1"] for row in RATED[::-1]]
    found = run(rated, RaterAgreement()).statistics
    assert found["creativity/absolute_mean"] == pytest.approx(in_r["icc/absolute_mean"])
    validated = run(rated, Validation(("creativity",), ("first",), only="columns")).statistics
    assert validated["first/pearson"] == pytest.approx(in_r["first/pearson"])
    assert TEXTS[5].encode() not in (tmp_path / "home" / "ratings.sqlite").read_bytes()
    assert source.remove_judge("RATER3") == 60
    assert {mark.judge for mark in source.ratings()} == {"rater1", "rater2"}


def test_judges_coherence_is_not_confused_with_the_score(source, run):
    source.keep({Mark(code, "Ann", "coherence"): n % 7 + 1 for n, code in enumerate(source.codes)})
    scored = source.dataset().adding({"cn": range(60), "coherence": range(0, -60, -1)})
    report = run(scored, Validation(("coherence",), ("first",), only="columns"))
    assert [row[report.data.columns.index("criterion")] for row in report.data.rows[:3]] == [
        1,
        2,
        3,
    ]


@pytest.mark.parametrize(
    ("given", "cause"),
    [(8, "has 8 for creativity"), (4.5, "whole number"), ("good", "'good' in data row")],
)
def test_one_bad_rating_stops_all_the_sheets(source, given, cause):
    good, bad = (
        filled(source, "Ann", lambda _: 3),
        filled(source, "Bo", lambda n: given if n == 7 else 3),
    )
    with pytest.raises(UserError, match=cause):
        source.read_sheets([good, bad])
    assert source.ratings() == {}


def test_a_sheet_read_again_changes_only_what_it_fills_in(source, tmp_path):
    first, second = source.codes[:2]
    source.keep({Mark(first, "Ann", "creativity"): 2, Mark(first, "Ann", "novelty"): 6})
    lines = [
        "Judge;Code;Creativity (1-7);novelty (1-7)",
        f"ANN;{first.lower()} ;5,0;",
        f";{second};1;2",
        ";GONE;3;3",
    ]
    (path := tmp_path / "typed.csv").write_text("\n".join(lines))
    notes = " ".join(source.read_sheets([path]))
    assert "replace 1 earlier rating" in notes
    assert "'GONE'" in notes
    assert source.ratings() == {
        Mark(first, "Ann", "creativity"): 5,
        Mark(first, "Ann", "novelty"): 6,
        Mark(second, "Ann", "creativity"): 1,
        Mark(second, "Ann", "novelty"): 2,
    }
    with pytest.raises(UserError, match="not a rating sheet"):
        source.read_sheets([source.path])
