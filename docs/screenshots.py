"""Type the sample story into a real window and photograph it:  python docs/screenshots.py"""

import tempfile
from contextlib import closing
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cnstudio.drafts.library import Library
from cnstudio.files.documents import read_document
from cnstudio.locations import SAMPLE_STORY
from cnstudio.ui.app import set_up
from cnstudio.ui.theme import DARK, LIGHT, apply_theme
from cnstudio.ui.window import Window
from cnstudio.ui.write.editor import editor_text

FOLDER = Path(__file__).parent
WORDS_TYPED_LAST = 20  # one by one, so that the plane shows a trail


def main() -> None:
    app = QApplication([])
    set_up(app)
    words = editor_text(read_document(SAMPLE_STORY)).split(" ")
    edits = [
        " ".join(words[:-WORDS_TYPED_LAST]),
        *(f" {word}" for word in words[-WORDS_TYPED_LAST:]),
    ]
    with tempfile.TemporaryDirectory() as home, closing(Library(Path(home))) as library:
        window = Window(library)
        window.resize(1280, 730)
        window.show()
        for edit in edits:
            window.write.desk.editor.insertPlainText(edit)
            while window.write.live.panel.scores is None:
                QTest.qWait(20)
        for name, theme in (("light", LIGHT), ("dark", DARK)):
            apply_theme(app, theme)
            QTest.qWait(1000)
            window.grab().save(str(FOLDER / f"write-{name}.png"))
        window.close()


if __name__ == "__main__":
    main()
