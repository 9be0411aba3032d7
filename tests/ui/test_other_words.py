from PySide6.QtCore import Qt

from cnstudio.reports import wording
from tests.ui.driving import PATIENCE_MS, cells, choose, settled


def test_an_alternative_is_applied_only_on_request_and_can_be_undone(start, qtbot):
    window, text = (
        start(),
        "🌙 It was a cold night, and the old man walked slowly home along the river.",
    )
    editor, popup = window.write.editor, window.write.alternatives
    editor.insertPlainText(text)
    before = settled(qtbot, window)
    editor.go_to(text.index("cold"), text.index(" night"))
    choose(window, "Other words…")
    qtbot.waitUntil(lambda: not popup.slot.busy, timeout=PATIENCE_MS)
    assert editor.text() == text
    word, _, cn_effect, dsi_effect = cells(popup.table)[1]
    qtbot.keyClick(popup.table, Qt.Key.Key_Down)
    qtbot.keyClick(popup.table, Qt.Key.Key_Return)
    assert (editor.text(), popup.isVisible()) == (text.replace("cold", word), False)
    after = settled(qtbot, window)
    assert cn_effect == wording.change(before.guarded_cn, after.guarded_cn, 4)
    assert dsi_effect == wording.change(before.dsi, after.dsi, 4)
    editor.undo()
    assert editor.text() == text
