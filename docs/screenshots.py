"""Use a real window and photograph it:  python docs/screenshots.py MANUSCRIPT

MANUSCRIPT is any long text with chapters. Only the sample story, put at its start, is in view.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPoint, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from cnstudio.drafts.library import Library
from cnstudio.files.documents import read_document
from cnstudio.locations import SAMPLE_STORY
from cnstudio.ui.app import set_up
from cnstudio.ui.theme import DARK, LIGHT, apply_theme
from cnstudio.ui.window import Window

FOLDER = Path(__file__).parent
WORDS_TYPED_LAST = 20  # one by one, so that the plane shows a trail


def wait_until(condition: Callable[[], object], milliseconds: int = 20) -> None:
    loop, poll = QEventLoop(), QTimer(interval=milliseconds)
    poll.timeout.connect(lambda: loop.quit() if condition() else None)
    poll.start()
    loop.exec()


def photograph(window: Window, name: str) -> None:
    wait_until(lambda: True, 1500)
    picture, popup = window.grab(), window.write.alternatives
    if popup.isVisible():
        with QPainter(picture) as painter:
            painter.drawPixmap(window.mapFromGlobal(popup.mapToGlobal(QPoint())), popup.grab())
    picture.save(str(FOLDER / f"{name}.png"))


def main() -> None:
    app = QApplication([])
    set_up(app)
    apply_theme(app, LIGHT)
    story = read_document(SAMPLE_STORY)
    opening, *last_words = story.rsplit(" ", WORDS_TYPED_LAST)
    with tempfile.TemporaryDirectory() as home, closing(Library(Path(home))) as library:
        os.environ["CNSTUDIO_HOME"] = home
        library.create(opening, "The keeper")
        window = Window(library)
        window.resize(1280, 730)
        window.show()
        screen, panel = window.write, window.write.side.panel
        screen.editor.go_to(len(opening))
        for word in last_words:
            screen.editor.insertPlainText(f" {word}")
            wait_until(lambda: panel.scores)
        photograph(window, "write")

        screen.layers.switches["surprise"].setChecked(True)
        panel.tabs.setCurrentWidget(screen.why)
        screen.editor.go_to(story.index("built"), story.index(" their"))
        screen.offer_words.trigger()
        wait_until(lambda: not screen.alternatives.lane.busy)
        photograph(window, "write-why")

        screen.layers.switches["surprise"].setChecked(False)
        book = f"# The keeper\u2029{story}\u2029{read_document(Path(sys.argv[1]))}"
        screen.editor.replace([(0, len(story), book)])
        screen.editor.go_to(0)
        apply_theme(app, DARK)
        panel.tabs.setCurrentWidget(screen.chapters)
        wait_until(lambda: screen.live.draft and screen.live.draft.is_whole)
        photograph(window, "write-manuscript")

        apply_theme(app, LIGHT)
        window.go_to(window.corpora)
        window.corpora.refresh("ml-abstracts")
        wait_until(lambda: window.corpora.details.topics.map.topics)
        photograph(window, "corpora")
        window.close()


if __name__ == "__main__":
    main()
