"""Real widgets, a real worker and the real models."""

import random

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QHeaderView,
    QLineEdit,
    QTextEdit,
)

from cnstudio.inference import prepared
from cnstudio.inference.catalogue import Role, scoring_models
from cnstudio.locations import SAMPLE_STORY
from cnstudio.metrics import cn
from cnstudio.reports import wording
from cnstudio.reports.wording import NO_SCORE
from cnstudio.scoring.scores import Status
from cnstudio.ui.widgets import theme
from cnstudio.ui.write.scores.score_panel import UP_TO_DATE, UPDATING
from tests.hub import serving
from tests.support import SHORT_STORY, STORY, shuffled
from tests.ui.driving import PATIENCE_MS, assert_same, settled


def test_scores_follow_the_typing(start, qtbot, score):
    window = start()
    editor, panel = window.write.editor, window.write.sidebar.panel
    assert editor.hasFocus()
    assert settled(qtbot, window).status is Status.EMPTY

    qtbot.keyClicks(editor, SHORT_STORY[:24])
    settled(qtbot, window)
    assert panel.sentence.text() == "Scores appear after 5 more words."
    assert {readout.value.text() for readout in panel.headlines.values()} == {NO_SCORE}

    qtbot.keyClicks(editor, SHORT_STORY[24:])
    scores = settled(qtbot, window)
    assert_same(scores, score(SHORT_STORY))
    assert panel.freshness.text() == UP_TO_DATE
    assert panel.sentence.text() == wording.reading(scores)[1]
    for name, headline in panel.headlines.items():
        assert headline.value.text() == wording.ordinal(scores.percentiles[name])
    assert not any(readout.value.isVisible() for readout in panel.details.values())
    qtbot.keyClick(editor, Qt.Key.Key_F4)
    assert all(readout.value.isVisible() for readout in panel.details.values())
    details = dict(panel.details)
    assert details.pop("predicted_rating").value.text() == f"{scores.predicted_rating:.1f}"
    assert f"{scores.predicted_rating_low:.1f} to " in panel.rating_note.text()
    for readout in details.values():
        assert float(readout.value.text()) == pytest.approx(
            getattr(scores, readout.name), abs=0.005
        )
        assert bool(readout.rank.text()) == (readout.name != "sense")
    place = [scores.surprise_rank], [cn.squash(scores.coherence)]
    qtbot.waitUntil(lambda: tuple(map(list, panel.plane.marker.getData())) == place)
    panel.published_switch.click()
    qtbot.waitUntil(lambda: panel.plane.marker.getData()[0] == [scores.surprise])

    qtbot.keyClicks(editor, " Twice")
    settled(qtbot, window)
    qtbot.waitUntil(lambda: len(panel.plane.trail.getData()[0]) == 2)

    editor.selectAll()
    editor.insertPlainText(shuffled(SHORT_STORY, random.Random(0)))
    noise = settled(qtbot, window)
    assert "does not read as connected English" in panel.sentence.text()
    assert {readout.value.text() for readout in panel.headlines.values()} == {NO_SCORE}
    assert panel.details["dsi"].value.isVisible()
    assert panel.details["dsi"].value.text() == f"{noise.dsi:.3f}"
    assert start().write.sidebar.panel.details_switch.isChecked()


def test_random_edits_in_the_editor_end_at_the_cold_scores(start, qtbot, score):
    window, rng = start(), random.Random(0)
    editor = window.write.editor
    editor.insertPlainText(f"😀 {SHORT_STORY}\n{SHORT_STORY[::-1][:20]} 👩‍👩‍👧")
    settled(qtbot, window)
    keys = [Qt.Key.Key_Backspace, Qt.Key.Key_Delete, Qt.Key.Key_Return, Qt.Key.Key_Space]
    edits = [
        lambda: qtbot.keyClick(editor, rng.choice(keys)),
        lambda: editor.insertPlainText(rng.choice([" 🐝", "é", " and so", "’", ". "])),
        editor.undo,
    ]
    for _ in range(40):
        editor.moveCursor(QTextCursor.MoveOperation.End)
        for _ in range(rng.randrange(120)):
            editor.moveCursor(QTextCursor.MoveOperation.Left)
        rng.choice(edits)()
        qtbot.wait(rng.choice([0, 0, 80, 150]))
    assert_same(settled(qtbot, window), score(editor.text()))


def test_typing_goes_on_while_the_worker_is_stuck_or_killed(start, qtbot, score):
    window = start()
    editor, panel = window.write.editor, window.write.sidebar.panel
    editor.insertPlainText(SHORT_STORY)
    settled(qtbot, window)
    headline = panel.headlines["guarded_cn"]
    fresh_look = headline.value.grab().toImage()

    worker = psutil.Process(window.jobs.worker.pid)
    worker.suspend()
    qtbot.keyClicks(editor, " She paid.")
    assert editor.text() == f"{SHORT_STORY} She paid."
    assert (panel.freshness.text(), panel.scores) == (UPDATING, None)
    qtbot.waitUntil(lambda: headline.stale)
    assert headline.value.grab().toImage() != fresh_look
    assert "out of date" in headline.value.accessibleName()

    worker.kill()
    assert_same(settled(qtbot, window), score(f"{SHORT_STORY} She paid."))
    assert not headline.stale
    assert start().write.editor.text() == f"{SHORT_STORY} She paid."


def test_after_an_edit_in_the_middle_dsi_and_coherence_come_first(start, qtbot):
    window = start()
    window.write.open_draft.open_file(SAMPLE_STORY)
    editor, live = window.write.editor, window.write.live
    before = settled(qtbot, window)
    seen = []
    shown = {**window.write.sidebar.panel.details, **window.write.sidebar.panel.headlines}
    live._typing.updated.connect(
        lambda _: seen.append({name for name, readout in shown.items() if not readout.stale})
    )
    worker = psutil.Process(window.jobs.worker.pid)
    worker.suspend()
    editor.find("bees")
    editor.insertPlainText("tax inspectors")
    qtbot.waitUntil(lambda: shown["dsi"].stale)
    worker.resume()
    assert settled(qtbot, window).dsi != before.dsi
    # The edited sentence comes before any score. DSI alone is shown only if Δ keeps it waiting.
    assert seen[0] == set()
    assert seen[1] <= {"dsi"}
    assert seen[2:] == [{"dsi", "retention", "alignment", "generativity", "coherence"}]


def test_the_first_start_offers_the_models_and_takes_text(start, qtbot, tmp_path, monkeypatch):
    ready = {spec: prepared.model_folder(spec) for spec in scoring_models()}
    folder = tmp_path / "models"
    monkeypatch.setenv("CNSTUDIO_MODELS", str(folder))
    with serving(b"") as hub:
        hub.status = 503
        monkeypatch.setenv("HF_ENDPOINT", hub.address)
        window = start()
        setup = window.write.sidebar.setup
        qtbot.keyClicks(window.write.editor, SHORT_STORY)
        qtbot.waitUntil(setup.isVisible, timeout=PATIENCE_MS)
        assert setup.button.text() == "Download (843 MB)"
        assert not hub.asked

        setup.button.click()
        assert (setup.bar.isVisible(), setup.button.text()) == (True, "Pause")
        qtbot.waitUntil(setup.problem.isVisible, timeout=PATIENCE_MS)
        assert "answered 503" in setup.problem.text()

        # All but one model arrive by other means, and that one's download is already complete.
        for spec, source in ready.items():
            if spec.role is Role.ENCODER:
                prepared.download_folder(spec).mkdir(parents=True)
                for name in (prepared.ONNX_FILE, prepared.TOKENIZER_FILE):
                    (prepared.download_folder(spec) / name).write_bytes(
                        (source / name).read_bytes()
                    )
            else:
                (folder / spec.name).symlink_to(source)
        setup.button.click()
        assert settled(qtbot, window).status is Status.OK
    assert not setup.isVisible()
    qtbot.keyClick(window, "7", Qt.KeyboardModifier.ControlModifier)
    assert window.models.isVisible()
    states = [shown.text() for shown in window.models.states.values()]
    assert states == [*["✓ Ready"] * 3, *["Not downloaded"] * 2]


def test_it_fits_a_small_laptop_in_both_themes_and_everything_is_named(start, qtbot, app):
    window = start()
    window.resize(1366, 700)
    window.write.editor.insertPlainText(STORY)
    settled(qtbot, window)
    assert (window.width(), window.height()) == (1366, 700)
    window.write.show_drafts.trigger()
    window.write.find_bar.open()
    QApplication.processEvents()
    assert (window.width(), window.write.sidebar.area.verticalScrollBar().maximum()) == (1366, 0)
    tabs, plane = window.write.sidebar.panel.tabs, window.write.sidebar.panel.plane
    tabs.setCurrentWidget(plane.parentWidget())
    for chosen in (theme.DARK, theme.LIGHT):
        theme.apply_theme(app, chosen)
        qtbot.waitUntil(
            lambda chosen=chosen: plane.backgroundBrush().color().name() == chosen.panel
        )
    for tab in range(tabs.count()):
        tabs.setCurrentIndex(tab)
        for kind in (QAbstractButton, QTextEdit, QLineEdit, QAbstractItemView):
            for widget in window.findChildren(kind):
                if widget.isVisible() and not isinstance(widget, QHeaderView):
                    assert widget.accessibleName() or widget.text()
                    assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus


@pytest.mark.parametrize(
    ("percentile", "shown"),
    [(0.2, "<1st"), (1, "1st"), (12, "12th"), (22.4, "22nd"), (63, "63rd"), (99.5, ">99th")],
)
def test_ordinals(percentile, shown):
    assert wording.ordinal(percentile) == shown


def test_a_tiny_score_is_not_shown_as_zero():
    assert [wording.figure(value, 3) for value in (0, 1e-5, 0.0421)] == ["0.000", "<0.001", "0.042"]
