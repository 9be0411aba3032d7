"""A code for a missing value, on the Analysis screen and in the command. The data are simulated."""

import pytest

from tests.analysis.tables import expected_rows
from tests.support import cnstudio, write_csv
from tests.ui.driving import PATIENCE_MS, press


@pytest.fixture
def table(tmp_path):
    columns = ["participant", "group", "condition", "cn"]
    rows = [[*map(row.get, columns[:3]), row["coherence"]] for row in expected_rows("two-by-two")]
    rows[0][3] = -99
    return write_csv(tmp_path / "pilot.csv", columns, rows)


def test_the_screen_asks_what_it_is(start, qtbot, table):
    window = start()
    window.go_to(screen := window.analysis)
    screen.open_files([table])
    qtbot.waitUntil(lambda: "has -99" in screen.results.problem.text(), timeout=PATIENCE_MS)
    press(screen, "It is missing")
    told = "Read as missing"
    qtbot.waitUntil(lambda: told in screen.results.view.toPlainText(), timeout=PATIENCE_MS)
    assert screen.codes_question.isHidden()


def test_the_command_stops_until_it_is_told(table):
    stopped = cnstudio("analyze", table)
    assert (stopped.returncode, stopped.stdout) == (1, "")
    assert "--missing -99 or --real -99" in stopped.stderr
    assert "-99 in 1 cell of 'cn'" in cnstudio("analyze", table, "--missing", "-99").stderr
