from PySide6.QtCore import Qt

from tests.ui.driving import PATIENCE_MS, choose, press


def test_another_word_is_applied_only_on_request_and_can_be_undone(start, qtbot):
    window, text = start(), "🌙 A huge wave broke over the small boat, and she gave up the search."
    editor, popup = window.write.editor, window.write.alternatives
    editor.insertPlainText(text)

    def ask(words):
        popup.hide()
        editor.go_to(text.index(words), text.index(words) + len(words))
        choose(window, "Other words…")
        qtbot.waitUntil(lambda: not popup.slot.busy, timeout=PATIENCE_MS)
        return [popup.list.item(number).text() for number in range(popup.list.count())]

    assert ask("small boat") == []
    assert "single word" in popup.heading.text()
    assert ask("gave") == []
    assert "No other word for “gave”" in popup.heading.text()
    sure = ask("small")
    press(popup, "Show looser matches")
    assert popup.list.count() > len(sure)
    assert "would change your meaning" in popup.heading.text()

    sure = ask("huge")
    for _ in range(sure.index("immense")):
        qtbot.keyClick(popup.list, Qt.Key.Key_Down)
    assert popup.meaning.text().startswith("immense: ")
    assert editor.text() == text
    qtbot.keyClick(popup.list, Qt.Key.Key_Return)
    assert (editor.text(), popup.isVisible()) == (text.replace("A huge", "An immense"), False)
    assert editor.selection() == (len("🌙 An immense"),) * 2
    editor.undo()
    assert editor.text() == text
