from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QMessageBox

from cnstudio.ui.write.text.editor import Editor


def test_a_paste_that_would_make_typing_lag_is_refused(qtbot):
    qtbot.addWidget(editor := Editor())
    for text in ("A ferry.", "a" * 200_000):
        (data := QMimeData()).setText(text)
        editor.insertFromMimeData(data)
    assert editor.text() == "A ferry."
    assert "200,000 characters with no space" in editor.findChild(QMessageBox).text()
