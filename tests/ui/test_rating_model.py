"""A researcher fits the rating model on Analysis, and uses it on Score files and from Python."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from cnstudio import api
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.jobs import FitRatingModel
from cnstudio.errors import UserError
from cnstudio.progress import finish
from cnstudio.worker.state import WorkerState
from tests.support import SHORT_STORY, little_stories, write_csv
from tests.ui.driving import PATIENCE_MS, press

STORIES = sorted(little_stories(56))  # so that neighbours share an opening, which is read once


def test_a_rating_model_is_fitted_saved_and_used(start, qtbot, tmp_path, monkeypatch):
    # These simulated raters mark out of 100, and reward length alone.
    rows = [[story, 5 * len(story.split())] for story in STORIES]
    rows += [["Too short.", 10], [SHORT_STORY, ""]]
    window = start()
    screen = window.analysis
    window.go_to(screen)
    screen.open_files([write_csv(tmp_path / "rated.csv", ["text", "Judge"], rows)])
    qtbot.waitUntil(lambda: screen.source is not None, timeout=PATIENCE_MS)
    screen.tabs.setCurrentIndex(screen.tabs.count() - 1)
    screen.prediction.criteria.ticks.item(0).setCheckState(Qt.CheckState.Checked)
    qtbot.waitUntil(lambda: not screen.is_busy, timeout=PATIENCE_MS)
    report = screen.results.view.report
    said = " ".join(report.messages)
    # A story at the edge of making sense is in or out by the processor's rounding.
    assert re.fullmatch(r"5[3-6] texts of rated\.csv\.", report.subtitle)
    assert re.search(r"data rows? [\d, and]*57", said)
    assert "no better than" in said

    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    press(screen, "Save report…")
    qtbot.waitUntil(lambda: not screen.is_busy, timeout=PATIENCE_MS)
    (file,) = tmp_path.glob("*/*.cnrating")
    assert "sailor" not in file.read_text("utf-8")

    scoring = window.score_files
    window.go_to(scoring)
    scoring.open_files([write_csv(tmp_path / "new.csv", ["text"], [[STORIES[0]], [SHORT_STORY]])])
    qtbot.waitUntil(lambda: scoring.batch is not None, timeout=PATIENCE_MS)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(file), ""))
    press(scoring, "Add rating model…")
    press(scoring, "Score")
    qtbot.waitUntil(lambda: not scoring.slot.busy, timeout=PATIENCE_MS)
    rated, too_long = scoring.batch.scores
    assert rated.predicted_rating == pytest.approx(np.mean([row[1] for row in rows[:56]]), abs=10)
    assert (rated.rating_basis[:8], too_long.rating_basis) == ("ratings@", "too_long")
    (row,) = api.score(STORIES[0], rating_model=file)
    assert row["predicted_rating"] == pytest.approx(rated.predicted_rating, abs=0.05)
    assert row["rating_basis"] == rated.rating_basis


def test_too_few_texts_are_refused_before_any_is_measured(model_runs):
    rows = [[story, number] for number, story in enumerate(STORIES[:20])]
    job = FitRatingModel(Dataset.of("few.csv", ["text", "mark"], rows, "text"), ("mark",))
    with pytest.raises(UserError, match=r"needs from 50 .* there are 20"):
        finish(job.run(WorkerState()))
    assert not model_runs
