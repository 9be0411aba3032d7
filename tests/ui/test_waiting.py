"""Long work leaves the window painted, and has the window's data to itself."""

import threading

import pytest
from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtWidgets import QApplication, QPushButton

from cnstudio.errors import UserError
from cnstudio.files.documents.styled import ITALIC, Styled
from cnstudio.progress import Progress
from cnstudio.ui.widgets.jobs import JobSlot
from cnstudio.ui.widgets.waiting import waited_for, waited_with_progress
from cnstudio.ui.write.text.clipboard import copied
from cnstudio.worker.messages import Priority
from cnstudio.write.drafts.differences import Change, CompareTexts
from tests.support import long_text
from tests.ui.driving import PATIENCE_MS

pytestmark = pytest.mark.usefixtures("no_models")
BOOK = long_text(600).replace("\n\n", "\u2029")


def test_the_window_neither_closes_nor_gets_results_during_a_wait(start, qtbot):
    window, events, may_end = start(), [], threading.Event()
    slot = JobSlot(window.jobs, Priority.BRIEF)
    slot.done.connect(events.append)
    job = CompareTexts("Gulls", "Gulls")

    def meanwhile():
        slot.submit(job)
        events.append(window.close())
        qtbot.waitUntil(
            lambda: job not in [each.job for each in window.jobs.worker._open.values()],
            timeout=PATIENCE_MS,
        )
        qtbot.wait(20)
        may_end.set()

    QTimer.singleShot(0, meanwhile)
    events.append(waited_for(window, "Waiting", may_end.wait))
    qtbot.waitUntil(lambda: len(events) == 3)
    assert events == [False, True, [(Change.KEPT, "Gulls")]]


def test_work_that_reports_can_be_stopped(start):
    def work(report):
        while not threading.Event().wait(0.01):
            report(Progress("Rows", 1, 2))

    def stop():
        if dialog := QApplication.activeModalWidget():
            dialog.findChild(QPushButton).click()

    (looks := QTimer(window := start(), interval=20, timeout=stop)).start()
    with pytest.raises(UserError, match="Exporting was stopped"):
        waited_with_progress(window, "Exporting", work)
    looks.stop()
    assert QApplication.activeModalWidget() is None


def test_a_long_paste_is_saved_counted_searched_and_undone(start, qtbot):
    screen = start().write
    text = Styled.of([("Gulls ", ITALIC), (BOOK, 0), (" again", ITALIC)])
    screen.editor.insertFromMimeData(copied(text))
    assert screen.open_draft.autosave.flush()
    assert screen.open_draft.library.latest().styled == text
    words = f"{len(text.text.split()):,} words"
    qtbot.waitUntil(lambda: screen.header.summary.text().startswith(words), timeout=PATIENCE_MS)
    screen.editor.go_to(0)
    screen.find_bar.open("e")
    places = text.text.lower().count("e")
    assert places > 10_000
    qtbot.waitUntil(lambda: screen.find_bar.tally.text() == f"1 of {places:,}")
    screen.editor.undo()
    assert screen.editor.text() == ""


def test_a_long_text_is_wrapped_to_the_window_and_keeps_its_place(start, qtbot):
    (window := start()).resize(1280, 700)
    (data := QMimeData()).setText(BOOK)
    (editor := window.write.editor).insertFromMimeData(data)
    editor.go_to(len(BOOK) // 2)
    top, wide = editor.visible_span()[0], editor.document().pageSize().width()
    window.resize(680, 700)
    qtbot.waitUntil(lambda: editor.document().pageSize().width() < wide)
    assert editor.document().pageSize().width() <= editor.viewport().width()
    assert abs(editor.visible_span()[0] - top) < 200
