"""The commands, and the files of a report."""

import io
import shutil
import subprocess

import docx
import pytest
from bs4 import BeautifulSoup

from cnstudio.reports import apa
from cnstudio.reports.document import Palette, Prose, Report
from cnstudio.reports.web_page import web_page
from cnstudio.reports.word_file import word_file
from tests.analysis.tables import EXPECTED, expected_rows
from tests.support import cnstudio, write_csv

AWKWARD = {"ADHD": "<b>ADHD</b> $\\frac$ é\x01", "control": '"); stop("control'}


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    """Groups of 17 and 23, under names that are markup, mathematics and R code."""
    folder = tmp_path_factory.mktemp("report é")
    rows = [
        [row["participant"], AWKWARD[row["group"]], row["condition"], row["coherence"]]
        for row in expected_rows("two-by-two")
    ]
    measure = 'if"); <i>Δ'
    file = write_csv(
        folder / "data.csv", ["ID", "Arm", "When", measure], [*rows, ["P99", *rows[0][1:]]]
    )
    options = ["--participant", "id", "--between", "arm", "--within", "when", "--measure", measure]
    command = ["analyze", file, *options, "--report", folder / "report"]
    return cnstudio(*command), command, folder / "report"


def test_analyze_gives_the_table_of_its_contract(analysed):
    result = analysed[0]
    assert result.stdout.splitlines()[0] == "effect,F,df1,df2,p,partial_eta_squared"
    assert [row["effect"] for row in result.rows] == ["between", "within", "interaction"]
    in_r = {row["statistic"]: float(row["value"]) for row in expected_rows("two-by-two-in-r")}
    for row in result.rows:
        expected = [in_r[f"coherence/{row['effect']}/{n}"] for n in ("F", "df1", "df2", "p", "eta")]
        assert [*map(float, [*row.values()][1:])] == pytest.approx(expected, rel=1e-6)
    assert "participant P99, no row for unsupported" in result.stderr


def test_the_page_and_the_document_hold_the_same_tables_with_names_as_text(analysed):
    folder = analysed[2]
    page = BeautifulSoup((folder / "report.html").read_text("utf-8"), "lxml")
    in_page = [
        [[cell.text for cell in row.find_all(["th", "td"])] for row in table.find_all("tr")]
        for table in page.find_all("table")
    ]
    document = docx.Document(folder / "report.docx")
    assert in_page == [[[c.text for c in row.cells] for row in t.rows] for t in document.tables]
    assert in_page[1][1][0] == "<b>ADHD</b> $\\frac$ é"
    assert in_page[2][3][:4] == ["Arm × When", "21.87", "1, 38", "< .001"]
    assert len(document.inline_shapes) == len(page.select("img[src^='data:image/png'][alt]")) == 1
    assert "$\\frac$" in (folder / "figure-1.svg").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_the_r_script_repeats_the_tests_from_the_exported_data(analysed):
    folder = analysed[2]
    ran = subprocess.run(["Rscript", "analysis.R"], cwd=folder, capture_output=True, text=True)
    if "there is no package called" in ran.stderr:
        pytest.skip("R lacks afex or emmeans")
    count = len((folder / "statistics.csv").read_text().splitlines()) - 1
    assert f"\n{count} of {count} statistics agree" in ran.stdout
    assert count > 80


def test_prose_keeps_its_paragraphs_and_shades_and_stays_text():
    report = Report(
        "Title", blocks=[Prose("A <b>rare</b> word\u2029ends\u2028here", [(5, 9, 0.5)])]
    )
    page = BeautifulSoup(web_page(report, Palette(), str, alone=True), "lxml")
    assert [each.text for each in page.select("p.prose")] == ["A <b>rare</b> word", "endshere"]
    assert [each.text for each in page.select("span[style]")] == ["rare"]
    first, second = docx.Document(io.BytesIO(word_file(report, []))).paragraphs[-2:]
    assert (first.text, second.text) == ("A <b>rare</b> word", "ends\nhere")


def test_a_report_is_never_written_over(analysed):
    again = cnstudio(*analysed[1])
    assert (again.returncode, again.stdout) == (1, "")
    assert "is there already" in again.stderr


def test_validate_gives_a_row_for_each_score():
    raters = ["rater1", "rater2", "rater3"]
    result = cnstudio(
        "validate", EXPECTED / "one-prompt.csv", "--criterion", *raters, "--score", "first"
    )
    assert [row["score"] for row in result.rows][:2] == ["first", "single_rater_average"]
    in_r = {row["statistic"]: float(row["value"]) for row in expected_rows("one-prompt-in-r")}
    for name in ("pearson", "spearman_low", "auc"):
        assert float(result.rows[0][name]) == pytest.approx(in_r[f"first/{name}"], rel=1e-6)


def test_figures_are_in_apa_style():
    assert [*map(apa.p_value, (0.0004, 0.04996, 0.05, 0.5, 1))] == [
        "< .001",
        ".04996",
        ".050",
        ".500",
        "> .999",
    ]
    assert [apa.bounded(-0.256), apa.bounded(-0.001), apa.number(0.5)] == ["−.26", ".00", "0.50"]
