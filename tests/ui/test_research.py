"""The Score files, Corpora and Models screens, on a real worker."""

import os

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from cnstudio.corpora import listing
from cnstudio.corpora.sharing import import_corpus
from cnstudio.files.tables import read_table
from cnstudio.inference import installed, prepared
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.scoring.scores import Scores, Status
from cnstudio.ui.corpora.dialogs import PeriodDialog, SourcesDialog
from cnstudio.write.report import draft_report
from tests.released.support import OWN
from tests.support import SHORT_STORY, little_stories, write_csv
from tests.ui.driving import PATIENCE_MS, answer, cells, drop, press, save_to, settled

pytestmark = pytest.mark.usefixtures("own_home")


def shown(view, name):
    rows = view.rows
    return [rows.index(row, rows.columns.index(name)).data() for row in range(rows.rowCount())]


def pick(choice, text):
    choice.box.setCurrentText(text)
    choice.box.activated.emit(choice.box.currentIndex())


def test_a_dropped_table_is_scored_ranked_filtered_and_exported(
    start, qtbot, tmp_path, monkeypatch, score
):
    texts = [*little_stories(20), f"<b>{SHORT_STORY}", ""]
    rows = [[f"{number % 21:03}", text, f"{number},5"] for number, text in enumerate(texts)]
    file = write_csv(tmp_path / "class.csv", ["id", "Essay", "age"], rows)
    window = start()
    screen = window.score_files
    drop(window.write.editor.viewport(), file)
    qtbot.waitUntil(screen.view.isVisible, timeout=PATIENCE_MS)
    assert (screen.isVisible(), screen.picker.text_column.value) == (True, "Essay")
    press(screen, "Score")
    qtbot.waitUntil(lambda: screen.batch.done > 2, timeout=PATIENCE_MS)
    psutil.Process(window.jobs.worker.pid).suspend()
    press(screen, "Pause")
    assert (screen.score_button.text(), screen.view.export_button.isEnabled()) == ("Resume", False)

    window = start()
    screen, view = window.score_files, window.score_files.view
    window.go_to(screen)
    press(screen, "Go on with class.csv")
    qtbot.waitUntil(
        lambda: bool(screen.batch and screen.batch.is_finished and not screen.slot.busy),
        timeout=PATIENCE_MS,
    )
    assert screen.batch.is_resumed
    best = max(texts[:-1], key=lambda text: score(text).guarded_cn)
    assert shown(view.table, "rank") == [*map(str, range(1, 22)), ""]
    assert (shown(view.table, "Essay")[0], view.text.toPlainText()) == (best, best)
    qtbot.waitUntil(lambda: len(view.plane.batch.points()) == 21)

    view.table.sortByColumn(view.table.rows.columns.index("age"), Qt.SortOrder.DescendingOrder)
    assert shown(view.table, "age")[:2] == ["21,5", "20,5"]
    view.plane.picked.emit(20)
    assert view.text.toPlainText() == f"<b>{SHORT_STORY}"
    pick(view.verdicts, "Not scored")
    assert (shown(view.table, "status"), view.count.text()) == (["empty"], "1 of 22")
    pick(view.verdicts, "Every text")
    view.search.setText("GULLS")
    qtbot.waitUntil(lambda: shown(view.table, "id") == ["020"])

    for suffix in (".xlsx", ".csv", ".jsonl"):
        save_to(monkeypatch, tmp_path / f"out{suffix}")
        press(view, "Export…")
        exported = read_table(tmp_path / f"out{suffix}", "essay")
        assert [row[:3] for row in exported.rows] == rows
        assert exported.column("rank")[texts.index(best)] == "1"
    press(screen, "Clear")
    assert (screen.empty.isVisible(), screen.reopen_button.isVisible()) == (True, False)


def test_a_batch_with_no_guarded_scores_is_shown_and_ranked_by_cn(start, qtbot, tmp_path):
    window = start()
    window.open_files([write_csv(tmp_path / "class.csv", ["text"], [["One."], ["Two."]])])
    screen, view = window.score_files, window.score_files.view
    qtbot.waitUntil(screen.view.isVisible, timeout=PATIENCE_MS)
    # Simulated, as a corpus on a masked model gives them.
    screen.batch.scores[:] = [
        Scores(Status.OK, 50, cn=cn, surprise=0.5, coherence=0.1) for cn in (0.1, 0.2)
    ]
    screen.slot.done.emit(None)
    assert view.table.rows.columns[:4] == ["rank", "text", "cn", "dsi"]
    assert (shown(view.table, "text"), shown(view.table, "rank")) == (["Two.", "One."], ["1", "2"])
    pick(screen.corpus, "tales")
    assert (view.table.rows.columns[2], view.rank_by.value) == ("guarded_cn", "guarded_cn")


def test_the_plane_shows_the_chosen_corpus_before_any_text_is_scored(start, qtbot, tmp_path):
    window = start()
    window.open_files([write_csv(tmp_path / "class.csv", ["text"], [[SHORT_STORY]])])
    screen, plane = window.score_files, window.score_files.view.plane
    qtbot.waitUntil(screen.view.isVisible, timeout=PATIENCE_MS)

    def reference_texts():
        drawn = plane.listDataItems()[3:]  # after the batch, the trail and the marker
        return len(drawn[-2].getData()[0]) if drawn else 0  # they come before the median

    qtbot.waitUntil(lambda: reference_texts() > 60)
    pick(screen.corpus, "tales")
    qtbot.waitUntil(lambda: 2 < reference_texts() <= 60)
    pick(screen.corpus, "These texts themselves")
    assert not plane.isVisible()


def test_a_corpus_is_built_through_a_crash_browsed_and_used_for_writing(start, qtbot, tmp_path):
    (folder := tmp_path / "My tales").mkdir()
    markup = "&lt;" if os.name == "nt" else "<b>"  # Windows allows no "<" in a name
    for number, story in enumerate(little_stories(50, seed=2)):
        (folder / f"{markup}{number}.txt").write_text(story)
    window = start()
    screen = window.corpora
    window.go_to(screen)
    drop(screen, folder)
    qtbot.waitUntil(lambda: screen.findChild(SourcesDialog) is not None)
    dialog = screen.findChild(SourcesDialog)
    qtbot.waitUntil(dialog.build_button.isEnabled, timeout=PATIENCE_MS)
    assert shown(dialog.preview, "text") == little_stories(50, seed=2)
    dialog.name.setText("TALES")
    press(dialog, "Build")
    assert "already" in dialog.problem.text()
    dialog.name.setText("My tales")
    press(dialog, "Build")

    qtbot.waitUntil(lambda: "Calibrating" in screen.bar.status.text(), timeout=PATIENCE_MS)
    press(screen.bar, "Stop")
    assert ["My tales", "unfinished"] in cells(screen.list)
    press(screen, "Resume")
    qtbot.waitUntil(lambda: "Calibrating" in screen.bar.status.text(), timeout=PATIENCE_MS)
    psutil.Process(window.jobs.worker.pid).kill()
    qtbot.waitUntil(screen.bar.isHidden, timeout=PATIENCE_MS)
    assert ["My tales", "50"] in cells(screen.list)
    assert "calibrated on 50 documents" in screen.details.warning.text()

    topics = screen.details.topics
    qtbot.waitUntil(lambda: bool(topics.topics), timeout=PATIENCE_MS)
    assert sum(len(topic.points) for topic in topics.map.built.topics) == 50
    assert f"· {markup}" in topics.typical.text()
    assert "The openings of 50 documents" in screen.details.distributions.content.summary.text()

    press(screen, "Use for writing")
    window = start()
    window.write.editor.insertPlainText(SHORT_STORY)
    assert settled(qtbot, window).provenance.corpus.startswith("My tales@")
    window.go_to(window.corpora)
    answer("Delete it")
    press(window.corpora, "Remove…")
    assert settled(qtbot, window).provenance.corpus.startswith(f"{DEFAULT_CORPUS}@")
    assert (
        f"Scores now compare with {DEFAULT_CORPUS}" in window.write.open_draft.notice.message.text()
    )


def test_an_old_corpus_without_text_gives_what_it_can_and_says_what_it_lacks(start, qtbot):
    import_corpus(OWN / "fables-without-text.cncorpus", "old")
    window = start()
    window.write.use_corpus("old")
    window.write.editor.insertPlainText(SHORT_STORY)
    scores, panel = settled(qtbot, window), window.write.sidebar.panel
    assert (scores.guarded_cn, scores.status) == (None, "ok")
    assert "no guarded CN" in panel.sentence.text()
    assert "ideas" in window.write.why.reading.text()
    panel.tabs.setCurrentWidget(panel.scores_tab)
    qtbot.waitUntil(lambda: list(panel.plane.marker.getData()[0]) == [scores.surprise])
    assert draft_report("A draft", scores, window.write.live.corpus).figures


def test_periods_and_sharing(start, qtbot, tmp_path, monkeypatch):
    window = start()
    screen, over_time = window.corpora, window.corpora.details.over_time.content
    window.write.editor.insertPlainText(SHORT_STORY)
    window.go_to(screen)
    screen.refresh("ml-abstracts")
    screen.details.tabs.setCurrentWidget(screen.details.over_time)
    press(over_time, "Use my draft")
    press(over_time, "Plot")
    qtbot.waitUntil(over_time.trend.isVisible, timeout=PATIENCE_MS)
    assert over_time.trend.periods[-1].period == "2019"

    screen.refresh("tales")
    press(screen, "One period…")
    dialog = screen.findChild(PeriodDialog)
    dialog.last.setText("2010")
    dialog.name.setText("early")
    press(dialog, "Build")
    qtbot.waitUntil(lambda: ["early", "55"] in cells(screen.list), timeout=PATIENCE_MS)
    save_to(monkeypatch, file := tmp_path / "early.cncorpus")
    answer("Without the texts")
    press(screen, "Export…")
    qtbot.waitUntil(screen.bar.isHidden, timeout=PATIENCE_MS)
    answer("theirs")
    window.open_files([file])
    qtbot.waitUntil(lambda: ["theirs", "55"] in cells(screen.list), timeout=PATIENCE_MS)
    assert not listing.summary_of("theirs").has_text


def test_a_damaged_gguf_gives_a_message_and_a_whole_one_offers_recalibration(
    start, qtbot, tmp_path, monkeypatch, own_models
):
    whole = installed.named_model("smollm2-135m").folder / prepared.GGUF_FILE
    (damaged := tmp_path / "damaged.gguf").write_bytes(whole.read_bytes()[:9_000_000])
    window = start()
    screen = window.models
    window.go_to(screen)
    for file in (damaged, whole):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, file=file: (str(file), ""))
        press(screen, "Add a language model…")
        qtbot.waitUntil(screen.bar.isHidden, timeout=PATIENCE_MS)
        assert (
            screen.problem.isVisible()
            == (file is damaged)
            == ("is damaged" in screen.problem.text())
        )
    added = installed.installed_models()[-1]
    qtbot.waitUntil(screen.cards[added.name].isVisible)
    answer("Recalibrate")
    press(screen.cards[added.name], "Use for new corpora")
    assert (window.corpora.isVisible(), window.corpora.controller.current) == (True, "tales")
    qtbot.waitUntil(lambda: not window.corpora.controller.current, timeout=PATIENCE_MS)
    assert added.identity in listing.summary_of("tales").models.values()
