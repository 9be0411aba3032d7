"""The Temperature screen and the Ideas tab, on a real worker."""

import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage

from cnstudio.files.tables import read_table
from cnstudio.inference.catalogue import Role, catalogue, default_model
from cnstudio.temperature import store
from tests.support import SHORT_STORY
from tests.ui.driving import PATIENCE_MS, choose, press, save_to, settled

pytestmark = pytest.mark.usefixtures("own_home")


def run(window, temperatures, samples):
    form = window.temperature.form
    window.go_to(window.temperature)
    form.temperatures.setText(temperatures)
    form.samples.setValue(samples)
    form.max_tokens.setValue(22)
    press(window.temperature, "Run")


def finished(qtbot, window):
    qtbot.waitUntil(lambda: not window.sweeps.running, timeout=PATIENCE_MS)
    assert not window.sweeps.problem
    return window.sweeps.experiment


def test_a_sweep_is_stopped_resumed_read_refined_compared_and_exported(
    start, qtbot, tmp_path, monkeypatch
):
    window = start()
    run(window, "-1", 5)
    assert "cannot be negative" in window.temperature.problem.text()
    window.temperature.form.prompt.setPlainText("Tell a <b>story</b> about the sea.")
    run(window, "0.2, 0.7, 1", 5)
    assert window.temperature.summary.text().startswith("The model is writing.")
    qtbot.waitUntil(lambda: len(window.sweeps.experiment.samples) > 2, timeout=PATIENCE_MS)
    press(window.temperature, "Stop")
    kept = dict(window.sweeps.experiment.samples)
    assert len(kept) < 15

    window = start()
    screen = window.temperature
    window.go_to(screen)
    assert window.sweeps.experiment.samples == kept
    press(screen, "Resume")
    first = finished(qtbot, window)
    assert len(first.samples) == 15
    assert "freshest at a temperature of" in screen.summary.text()
    assert [panel.title for panel in screen.figure.chart.panels] == ["Fresh wording"]
    assert "▼" in screen.figure.chart.key[0][0]

    screen.figure.grab()
    qtbot.mouseClick(screen.figure, Qt.MouseButton.LeftButton, pos=QPoint(55, 60))
    cold = [each.text for each in first.samples.values() if each.key.temperature == 0.2]
    qtbot.waitUntil(lambda: set(screen.texts.marks) == set(cold), timeout=PATIENCE_MS)
    assert all(text.split()[-1] in screen.texts.toPlainText() for text in cold)
    qtbot.keyClick(screen.figure, Qt.Key.Key_Right)
    assert "The texts at 0.7," in screen.texts_title.text()

    press(screen, "Refine the peak")
    qtbot.waitUntil(lambda: len(first.samples) > 15, timeout=PATIENCE_MS)
    press(screen, "Stop")
    assert store.list_experiments()[0].sweep.refinements == first.sweep.refinements != ()

    screen.form.model.setCurrentText("SmolLM2-135M")
    run(window, "0.5, 1", 1)
    second = finished(qtbot, window)
    assert "too few samples" in screen.summary.text()
    assert "too few" not in screen.details.text()
    assert "▼" not in screen.figure.chart.key[0][0]
    screen.compared.box.setCurrentIndex(1)
    screen.compared.box.activated.emit(1)
    assert [name for name, _ in screen.figure.chart.key[1:]] == [
        f"● {second.title}",
        f"■ {first.title}",
    ]
    assert "&lt;b&gt;story" in screen.figure.key.text()
    for name in ("out.csv", "out.png", "out.svg"):
        save_to(monkeypatch, tmp_path / name)
        press(screen, "Export…")
        qtbot.waitUntil((tmp_path / name).exists, timeout=PATIENCE_MS)
    assert len(read_table(tmp_path / "out.csv").rows) == len(first.samples) + 2
    assert QImage(tmp_path / "out.png").width() == 1800
    assert "&lt;b&gt;story" in (tmp_path / "out.svg").read_text(encoding="utf-8")


def test_the_rest_is_under_a_switch_that_is_remembered(start, qtbot):
    window = start()
    screen = window.temperature
    screen.form.top_k.setValue(40)
    run(window, "0.5", 1)
    finished(qtbot, window)

    def shown():
        details = (screen.details, screen.all_figures, screen.form.top_k)
        return [each.isVisible() for each in (screen.figure, screen.form.cuts_note, *details)]

    assert shown() == [True, True, False, False, False]
    press(screen, "Details")
    window = start()
    window.go_to(screen := window.temperature)
    assert shown() == [False, False, True, True, True]
    assert len(screen.all_figures.chart.panels) == 6
    assert "The paper's claim" in screen.details.text()


def test_ideas_are_inserted_by_choice_and_following_yields_to_typing(start, qtbot):
    window = start()
    editor, ideas, sweeps = window.write.editor, window.ideas, window.sweeps
    editor.insertPlainText(original := f"😀 {SHORT_STORY} \u2029The end.")
    editor.go_to(original.index("\u2029"))
    settled(qtbot, window)
    choose(window, "Ideas")
    random.seed(0)  # from which each request takes its own
    press(ideas, "Go on from the cursor")
    qtbot.waitUntil(lambda: bool(ideas.ideas), timeout=PATIENCE_MS)
    assert editor.text() == original
    assert "most predictable" in ideas.note.text()
    words = "".join(ideas.ideas[0].split())
    press(ideas, "Insert")
    assert "".join(editor.text().split()) == "".join(original.replace("\u2029", words).split())
    editor.undo()
    assert editor.text() == original

    run(window, "0.3, 1.6", 2)
    finished(qtbot, window)
    window.go_to(window.write)
    press(window.write.sidebar, "Details")
    press(ideas, "Follow my draft")
    qtbot.waitUntil(lambda: sweeps.running, timeout=PATIENCE_MS)
    qtbot.keyClicks(editor, "x")
    assert not sweeps.running
    qtbot.waitUntil(lambda: sweeps.experiment.sweep.continues, timeout=PATIENCE_MS)
    assert finished(qtbot, window).sweep.prompt == sweeps.draft()
    qtbot.waitUntil(lambda: "Your draft" in ideas.curve.note.text())
    assert len(store.list_experiments()) == 1  # pieces of the draft are not kept


def test_the_draft_has_its_place_on_the_curve_after_a_study_run(start, qtbot):
    window = start()
    window.write.editor.insertPlainText(SHORT_STORY)
    run(window, "0.3, 1.6", 2)
    finished(qtbot, window)
    window.go_to(window.study)
    window.study.run_began.emit()
    assert window.sweeps.draft_scores() is None
    window.go_to(screen := window.temperature)
    qtbot.waitUntil(lambda: "Your draft" in screen.summary.text(), timeout=PATIENCE_MS)


def test_the_missing_generator_is_offered_and_named(start, qtbot, own_models):
    (own_models / default_model(Role.GENERATOR).name).unlink()
    window = start()
    run(window, "1", 1)
    assert window.temperature.setup.button.text() == "Download (726 MB)"
    qtbot.waitUntil(window.temperature.problem.isVisible, timeout=PATIENCE_MS)
    assert "SmolLM2-360M-Instruct has not been prepared" in window.temperature.problem.text()


def test_the_larger_model_is_only_offered_and_the_choice_is_remembered(start, qtbot, own_models):
    (larger,) = [spec for spec in catalogue() if spec.is_optional]
    (own_models / larger.name).unlink()
    window = start()
    choose(window, "Ideas")
    qtbot.waitUntil(window.ideas.isVisible)
    assert not window.ideas.setup.isVisible()
    qtbot.keyClick(window.ideas.writer.box, Qt.Key.Key_Down)

    window = start()
    choose(window, "Ideas")
    qtbot.waitUntil(window.ideas.setup.isVisible)
    assert window.ideas.writer.value == larger.identity
    assert window.ideas.setup.button.text() == "Download (3,425 MB)"
    assert not window.sweeps.download.running
