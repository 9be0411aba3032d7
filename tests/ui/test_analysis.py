"""The Analysis screen, on a real worker. The data are simulated."""

import threading

import psutil
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFileDialog

from cnstudio.analysis.rating.blinding import code_of
from cnstudio.analysis.study_source import StudySource
from cnstudio.metrics.cn import coherent_novelty
from cnstudio.study.storage.erasure import erase
from tests.analysis.tables import expected_rows
from tests.study.simulation import enrolled, new_study, quiet_protocol, take_part
from tests.support import SHORT_STORY, little_stories, write_csv
from tests.ui.driving import PATIENCE_MS, drop, press, settled


def shown(qtbot, screen):
    results = screen.results
    qtbot.waitUntil(lambda: not (screen.is_busy or results.view.drawing.busy), timeout=PATIENCE_MS)
    return results.view.toPlainText() + results.message.text() + results.problem.text()


def tick(qtbot, several, name):
    """By keyboard."""
    qtbot.keyClick(several, Qt.Key.Key_Space)
    several.ticks.setCurrentItem(several.ticks.findItems(name, Qt.MatchFlag.MatchExactly)[0])
    qtbot.keyClick(several.ticks, Qt.Key.Key_Space)
    qtbot.keyClick(several.ticks, Qt.Key.Key_Return)
    assert not several.ticks.isVisible()


def test_a_table_is_analysed_saved_rated_and_validated(start, qtbot, tmp_path, monkeypatch):
    monkeypatch.setenv("CNSTUDIO_HOME", str(tmp_path / "home"))
    window = start()
    window.go_to(screen := window.analysis)
    assert "Drop a table here" in shown(qtbot, screen)
    rows, texts = expected_rows("two-by-two"), little_stories(80)
    columns = ["participant", "group", "condition", "age", "y", "text"]
    cells = [
        [*map(row.get, columns[:4]), row["coherence"], text]
        for row, text in zip(rows, texts, strict=True)
    ]
    drop(window, write_csv(tmp_path / "pilot.csv", columns, cells))
    qtbot.waitUntil(screen.results.bar.isVisible, timeout=PATIENCE_MS)
    press(screen, "Stop")  # it had begun to score the texts
    assert "Stopped" in shown(qtbot, screen)

    tick(qtbot, screen.form.measures, "y")
    assert not screen.results.save_button.isEnabled()
    assert "F(1, 38) = 21.87, p < .001" in shown(qtbot, screen)
    (picture, *_), document = screen.results.view.pictures, screen.results.view.document()
    place = document.documentLayout().blockBoundingRect(document.find("\ufffc").block())
    assert (picture.width() > 500, place.height() >= picture.height()) == (True, True)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    (tmp_path / "pilot - Group by condition").mkdir()
    press(screen, "Save report…")
    shown(qtbot, screen)
    saved = {path.name for path in (tmp_path / "pilot - Group by condition 2").iterdir()}
    assert saved >= {"report.html", "report.docx", "analysis.R", "data.csv"}
    tick(qtbot, screen.form.covariates, "y")
    assert "more than one value of 'y'" in shown(qtbot, screen)
    assert not screen.results.save_button.isEnabled()

    screen.tabs.setCurrentIndex(2)
    assert "Nobody has rated" in shown(qtbot, screen)
    screen.form.judge.setText("Ann")
    seen = []
    for count in (5, 7):  # she stops, and goes on where she was
        press(screen, "Rate here…")
        qtbot.waitUntil((dialog := screen.form.dialog).isActiveWindow)
        for _ in range(count):
            seen.append(dialog.text.toPlainText())
            qtbot.keyClicks(dialog.focusWidget(), f"{len(seen) % 7 + 1}9215")
            qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Backspace)
            qtbot.keyClicks(dialog.focusWidget(), "3")
            qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
        press(dialog, "Stop for now")
    assert len(set(seen)) == 12
    ratings = screen.source.ratings()
    assert [
        ratings[code_of(seen[8]), "Ann", each] for each in ("creativity", "novelty", "coherence")
    ] == [3, 2, 3]
    assert "12 of 80" in shown(qtbot, screen)

    screen.tabs.setCurrentIndex(1)
    assert "Choose the ratings" in shown(qtbot, screen)
    screen.form.only.setCurrentText("None")
    tick(qtbot, screen.form.criteria, "creativity (all judges)")
    tick(qtbot, screen.form.scores, "y")
    assert "pilot.csv. 12 texts by 10 participants." in shown(qtbot, screen)

    screen.tabs.setCurrentIndex(3)
    assert "80% needs 17 complete participants" in shown(qtbot, screen)
    screen.form.unsupported.setValue(0)
    assert "80% needs 64 complete participants" in shown(qtbot, screen)


def test_the_simulated_example_gives_a_report_that_names_it(start, qtbot, no_models):
    window = start()
    window.go_to(screen := window.analysis)
    press(screen, "Try simulated data")
    report = shown(qtbot, screen)
    assert ("F(1, 38) = 21.87, p < .001" in report, "simulated-study" in report) == (True, True)
    assert "Not tested" not in " ".join(report.split())
    columns = map(screen.dataset.numbers, ("cn", "surprise", "coherence"))
    for cn, surprise, coherence in zip(*columns, strict=True):
        assert cn == pytest.approx(coherent_novelty(surprise, coherence), abs=1e-6)


def test_opening_a_draft_does_not_cancel_a_report_that_is_being_saved(
    start, qtbot, tmp_path, monkeypatch
):
    window = start()
    window.go_to(screen := window.analysis)
    press(screen, "Try simulated data")
    shown(qtbot, screen)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    (tmp_path / "story.txt").write_text(SHORT_STORY, encoding="utf-8")
    worker = psutil.Process(window.jobs.worker.pid)
    worker.suspend()  # so that the report cannot be finished before the draft opens
    try:
        press(screen, "Save report…")
        window.write.open_files([tmp_path / "story.txt"])
        assert (window.screen_in_view, screen.is_busy) == ("write", True)
    finally:
        worker.resume()
    assert settled(qtbot, window).words == len(SHORT_STORY.split())
    qtbot.waitUntil(lambda: not screen.is_busy, timeout=PATIENCE_MS)
    assert (tmp_path / "simulated-study - Group by condition" / "report.docx").exists()


def test_showing_the_window_again_does_not_put_a_second_thread_on_the_study(
    start, qtbot, tmp_path, monkeypatch, no_models
):
    take_part(study := new_study(tmp_path / "simulated.cnstudy", quiet_protocol()), enrolled(study))
    window, readings, may_end = start(), [], threading.Event()

    def read(study, report):
        readings.append(study)
        QTimer.singleShot(0, window, meanwhile)
        assert len(readings) > 1 or may_end.wait(60)
        return StudySource(study, report)

    def meanwhile():
        window.hide()
        window.show()
        QTimer.singleShot(10, may_end.set)

    (screen := window.analysis).use_study(study)
    with monkeypatch.context() as patch:
        patch.setattr("cnstudio.ui.analysis.screen.StudySource", read)
        window.go_to(screen)
        qtbot.waitUntil(lambda: "2 rows" in screen.summary.text(), timeout=PATIENCE_MS)
    assert len(readings) == 1
    screen.use_study(None)
    study.close()


def test_nothing_of_a_study_is_left_once_it_is_locked_or_erased_from(start, qtbot, tmp_path):
    study = new_study(tmp_path / "simulated.cnstudy", quiet_protocol())
    people = [enrolled(study), enrolled(study)]
    for who in people:
        take_part(study, who)
    window = start()
    screen = window.analysis
    screen.use_study(study)
    assert screen.source is None  # until it is looked at
    window.go_to(screen)
    qtbot.waitUntil(lambda: screen.summary.text() == "Simulated study: 4 rows", timeout=PATIENCE_MS)
    assert screen.form.between.value == "group"
    screen.tabs.setCurrentIndex(2)
    erase(study, people[0])
    screen.use_study(study)
    assert set(screen.dataset.cells("participant")) == {people[1]}
    screen.form.judge.setText("Ann")
    press(screen, "Rate here…")
    dialog = screen.form.dialog
    screen.use_study(None)
    study.close()
    assert (dialog.isVisible(), dialog.text.toPlainText()) == (False, "")
    screen.tabs.setCurrentIndex(0)
    assert (screen.source, screen.dataset.rows, screen.form.between.count()) == (None, [], 1)
    assert "unlock a study" in shown(qtbot, screen)
