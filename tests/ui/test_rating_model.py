"""A simulated judge rates some texts on Analysis, and the model that learns it rates the rest."""

import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from tests.analysis.test_prediction import liking
from tests.support import little_stories, write_csv
from tests.ui.driving import PATIENCE_MS, press, save_to
from tests.ui.test_analysis import shown

STORIES = little_stories(44)


def rate_a_round(qtbot, screen):
    press(screen, "Rate here…")
    qtbot.waitUntil((dialog := screen.form.dialog).isActiveWindow)
    seen = []
    while screen.form.dialog:
        seen.append(dialog.text.toPlainText())
        qtbot.keyClicks(dialog.focusWidget(), f"1{liking(seen[-1])}")  # a slip, put right
        qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
    return seen


def test_some_are_rated_and_the_rest_predicted(start, qtbot, tmp_path, monkeypatch):
    monkeypatch.setenv("CNSTUDIO_HOME", str(tmp_path / "home"))
    window = start()
    window.go_to(screen := window.analysis)
    table = write_csv(tmp_path / "texts.csv", ["text"], [[each] for each in STORIES])
    screen.open_files([table])
    screen.tabs.setCurrentIndex(screen.tabs.count() - 1)
    assert "Rate some of the texts" in shown(qtbot, screen)
    form = screen.form
    form.judge.setText("Ann")
    form.points.setCurrentText("1 to 5")
    form.count.setValue(18)
    seen = rate_a_round(qtbot, screen)
    assert "Rate at least 12 more" in shown(qtbot, screen)
    assert not form.predict_button.isEnabled()

    form.points.setCurrentText("1 to 7")
    screen.open_files([table])  # as on another day
    shown(qtbot, screen)
    form.judge.setText("ann")
    seen += rate_a_round(qtbot, screen)
    assert len(set(seen)) == 36
    assert all(each in shown(qtbot, screen) for each in ("36 rated texts", "Keep rating"))

    save_to(monkeypatch, filled := tmp_path / "filled.csv")
    press(screen, "Export the table with predictions…")
    assert "a rating for 8 further texts" in shown(qtbot, screen)
    with filled.open(encoding="utf-8") as file:
        rest = [row for row in csv.DictReader(file) if row["text"] not in seen]
    predicted = [float(row["predicted_rating"]) for row in rest]
    assert predicted == pytest.approx([liking(row["text"]) for row in rest], abs=1)
    save_to(monkeypatch, model := tmp_path / "ann.cnrating")
    press(screen, "Save the model…")

    window.go_to(scoring := window.score_files)
    scoring.open_files([write_csv(tmp_path / "new.csv", ["text"], [[rest[0]["text"]]])])
    qtbot.waitUntil(scoring.view.isVisible, timeout=PATIENCE_MS)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(model), ""))
    press(scoring, "Add rating model…")
    press(scoring, "Score")
    qtbot.waitUntil(lambda: not scoring.slot.busy, timeout=PATIENCE_MS)
    assert scoring.batch.scores[0].predicted_rating == pytest.approx(predicted[0], abs=0.001)
