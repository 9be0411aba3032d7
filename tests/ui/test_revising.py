"""Layers, reasons, selections, versions, manuscripts and reports, on a real worker."""

import html
import random
import re
import unicodedata
from html.parser import HTMLParser

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel, QMessageBox, QToolTip

from cnstudio.reports import wording
from cnstudio.ui.write.history.comparison import Comparison
from cnstudio.ui.write.scores.live_scores import Scope
from tests.files.stories import saved_every_way
from tests.support import SHORT_STORY, STORY, book, random_words
from tests.ui.driving import (
    PATIENCE_MS,
    answer,
    assert_same,
    cells,
    choose,
    click_row,
    press,
    save_to,
    settled,
)

MARKUP = '<script>alert(1)</script> <img src="x"> &amp;'


def marked(qtbot, window):
    qtbot.waitUntil(lambda: window.write.layers.marks is not None, timeout=PATIENCE_MS)
    return [each.cursor.selectedText() for each in window.write.editor.extraSelections()]


def hover(editor, index):
    place = editor.cursorRect(editor.cursor_over(index, index)).center() + QPoint(2, 0)
    event = QHelpEvent(QEvent.Type.ToolTip, place, editor.viewport().mapToGlobal(place))
    QApplication.sendEvent(editor.viewport(), event)
    return QToolTip.text()


def test_layers_stay_on_their_words_and_explain_them_as_text(start, qtbot):
    window, salad = start(), random_words(12, random.Random(0))
    editor = window.write.editor
    choose(window, "Notes in the text")
    editor.insertPlainText(
        "😀👩‍👩‍👧 “The  fe\u200brry’s late…” said Ines, and ate her souffle\u0301 🐝 "
        f"with a spade.\n{salad}\n𝒜 sign said <b>closed</b>, so she went home."
    )
    assert marked(qtbot, window) == [salad[:-1]]
    choose(window, "No sense")
    choose(window, "Surprise")
    shaded = marked(qtbot, window)
    assert len(shaded) > 1
    words = [editor.text()[word.start : word.end] for word in window.write.layers.marks.words]
    assert words[:4] == ["The", "fe\u200brry’s", "late", "said"]
    assert set(shaded) <= set(words)

    editor.go_to(0)
    editor.insertPlainText("🐝🐝 ")
    assert [each.cursor.selectedText() for each in editor.extraSelections()] == shaded
    assert set(marked(qtbot, window)) & set(shaded)

    tip = hover(editor, editor.text().index("spade") + 3)
    assert re.search(r"“spade” here: 1 in [\d,]+.*expected instead: “", tip)
    # Before "</b>" the model expects the tag's own letters, and after "<" a slash.
    tips = [hover(editor, editor.text().index(part)) for part in ("b>closed", "b>,")]
    shown = [QTextDocumentFragment.fromHtml(tip).toPlainText() for tip in tips]
    assert shown == [
        "\n".join(window.write.layers.explain(editor.text().index(part)))
        for part in ("b>closed", "b>,")
    ]

    choose(window, "Surprise")
    choose(window, "Range")
    widening = marked(qtbot, window)[0]
    assert "widens the draft's" in html.unescape(hover(editor, editor.text().index(widening) + 12))
    QToolTip.hideText()


def test_a_selection_is_scored_alone_and_explained(start, qtbot, score):
    window = start()
    screen, panel = window.write, window.write.sidebar.panel
    screen.editor.insertPlainText(f"😀 {SHORT_STORY}\n{STORY[:170]}")
    whole = settled(qtbot, window)
    choose(window, "Why")
    qtbot.waitUntil(lambda: screen.why.reasons is not None, timeout=PATIENCE_MS)
    shown = [each.text() for each in screen.why.findChildren(QLabel) if each.isVisible()]
    assert f"{screen.why.reasons.most_expected.text}." in shown  # with its own punctuation
    qtbot.mouseClick(screen.why.quotes[0], Qt.MouseButton.LeftButton)
    assert screen.editor.selection()[0] == screen.why.reasons.freshest.start

    screen.editor.go_to(2, 2 + len(SHORT_STORY))
    qtbot.waitUntil(lambda: panel.scope is Scope.SELECTION, timeout=PATIENCE_MS)
    assert_same(settled(qtbot, window), score(SHORT_STORY))
    assert panel.comparison.text().startswith("The selection")
    assert screen.header.summary.text().startswith(f"26 of {whole.words} words")
    qtbot.waitUntil(lambda: screen.why.reasons is not None, timeout=PATIENCE_MS)
    assert screen.why.reasons.freshest is None  # two sentences are too few to choose among

    screen.editor.go_to(2, 11)  # too short to score
    qtbot.waitUntil(lambda: panel.scope is Scope.DRAFT)
    assert panel.scores == whole

    choose(window, "Surprise")
    assert marked(qtbot, window)
    qtbot.keyClick(screen.editor, Qt.Key.Key_F11)
    assert not any(
        part.isVisible() for part in (screen.sidebar, screen.tools, screen.curve, window.rail)
    )
    assert screen.editor.extraSelections() == []
    qtbot.keyClicks(screen.editor, "A ship")
    qtbot.keyClick(screen.editor, Qt.Key.Key_Escape)
    assert screen.sidebar.isVisible()
    assert_same(settled(qtbot, window), score(screen.editor.text()))


def test_snapshots_are_scored_compared_and_restored(start, qtbot, score):
    window = start()
    screen, history = window.write, window.write.history
    first, second = f"{SHORT_STORY} <b>Hm</b>", SHORT_STORY.replace("gulls", "tax inspectors")
    screen.editor.insertPlainText(first)
    choose(window, "History")
    answer("<i>Gulls")
    press(history, "Take a snapshot…")
    screen.editor.replace([(0, len(first), second)])
    settled(qtbot, window)
    expected = [wording.summary(score(text)) for text in (second, first)]
    qtbot.waitUntil(
        lambda: [row[1:] for row in cells(history.table)] == expected, timeout=PATIENCE_MS
    )
    assert cells(history.table)[1][0].startswith("<i>Gulls\nToday")
    assert [point.dsi for point in history.points] == pytest.approx(
        [score(text).percentiles["dsi"] for text in (first, second)], abs=0.1
    )

    press(history, "Compare…")
    dialog = history.findChild(Comparison)
    qtbot.waitUntil(lambda: dialog.text.is_whole, timeout=PATIENCE_MS)
    assert dialog.text.toPlainText() == first.replace("gulls", "gullstax inspectors")
    assert [row[:3] for row in cells(dialog.table)] == [
        [title, before, now]
        for title, now, before in zip(
            ["Words", "Fresh wording", "Range of ideas"], *expected, strict=True
        )
    ]
    dialog.findChild(QCheckBox).click()
    dsi = [score(text).dsi for text in (first, second)]
    assert ["DSI", *(f"{each:.3f}" for each in dsi), wording.change(*dsi, 3)] in cells(dialog.table)
    press(dialog, "Close")

    click_row(qtbot, history.table, 1)
    press(history, "Restore")
    assert screen.editor.text() == first
    assert screen.versions.body(screen.versions.all[1]) == second
    screen.editor.undo()
    assert screen.editor.text() == second


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.sources, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def report(qtbot, window, monkeypatch, path):
    save_to(monkeypatch, path)
    with qtbot.waitSignal(window.write.report.written, timeout=PATIENCE_MS):
        choose(window, "Export a report…")
    if path.suffix == ".pdf":
        text = " ".join(page.extract_text() for page in PdfReader(path).pages)
        return " ".join(unicodedata.normalize("NFKC", text).split())  # without its ligatures
    page = Page(path)
    assert not page.tags & {"script", "link", "b"}
    assert page.sources
    assert all(source.startswith("data:image/png") for source in page.sources)
    return page.text


def test_a_report_is_self_contained_and_the_draft_stays_text(start, qtbot, tmp_path, monkeypatch):
    window = start()
    save_to(monkeypatch, tmp_path / "empty.html")
    choose(window, "Export a report…")
    qtbot.waitUntil(lambda: window.findChild(QMessageBox) is not None, timeout=PATIENCE_MS)
    assert "No report was written" in window.findChild(QMessageBox).text()
    window.findChild(QMessageBox).close()
    assert not (tmp_path / "empty.html").exists()

    window.write.editor.insertPlainText(f"<b>Gulls</title>\n{SHORT_STORY} {MARKUP}")
    scores = settled(qtbot, window)
    for name in ("report.html", "report.pdf"):
        text = report(qtbot, window, monkeypatch, tmp_path / name)
        for part in ("<b>Gulls</title>", MARKUP, f"{scores.dsi:.3f}", scores.provenance.corpus):
            assert part.replace(" ", "") in text.replace(" ", "")


def test_one_story_gets_the_same_scores_from_every_file(start, qtbot, tmp_path):
    window, results = start(), []
    for name, content in saved_every_way().items():
        (tmp_path / name).write_bytes(content)
        window.write.open_draft.open_file(tmp_path / name)
        results.append(settled(qtbot, window))
    assert results[0].words == 157
    assert results == [results[0]] * 13


def test_a_manuscript_is_read_from_the_cursor_and_reopens_read(start, qtbot, tmp_path, monkeypatch):
    (tmp_path / "book.md").write_text(book(chapters=3).replace("Chapter 2", r"# Two \<b>&"))
    window = start()
    screen, panel = window.write, window.write.sidebar.panel
    screen.open_draft.open_file(tmp_path / "book.md")
    qtbot.waitUntil(lambda: "%" in screen.curve.status.text(), timeout=PATIENCE_MS)
    assert panel.comparison.text().startswith("This passage")
    known = [point.guarded_cn is not None for point in screen.curve.points]
    assert known[0]
    assert known == sorted(known, reverse=True)
    press(screen.curve, "Pause")
    press(screen.curve, "Resume")

    qtbot.waitUntil(lambda: panel.scope is Scope.DRAFT, timeout=PATIENCE_MS)
    whole = settled(qtbot, window)
    assert whole.words == screen.editor.word_count()
    choose(window, "Chapters")
    table = cells(screen.chapters.table)
    assert [row[0] for row in table] == ["Chapter 1", "Two <b>&", "Chapter 3"]
    click_row(qtbot, screen.chapters.table, 2)
    assert screen.editor.textCursor().block().text() == "Chapter 3"
    chart = screen.curve.chart
    qtbot.mouseClick(chart, Qt.MouseButton.LeftButton, pos=QPoint(round(chart.x_of(2)), 60))
    start_of_third = screen.curve.outline.points[2].start
    assert screen.editor.selection() == (start_of_third, start_of_third)
    assert screen.editor.viewport().rect().contains(screen.editor.cursorRect())
    assert "Two <b>&" in report(qtbot, window, monkeypatch, tmp_path / "book.html")

    with qtbot.waitSignal(
        screen.open_draft.background_writer.measurements_kept, timeout=PATIENCE_MS
    ):
        screen.live.start_afresh()
    window, scopes = start(), []
    window.write.live.scored.connect(lambda _, scope: scopes.append(scope))
    assert settled(qtbot, window) == whole
    assert set(scopes) == {Scope.DRAFT}
