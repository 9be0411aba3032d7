"""Use a real window and photograph it:  python docs/screenshots.py MANUSCRIPT

MANUSCRIPT is any long text with chapters. Only the sample story, put at its start, is in view.
"""

import os
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPoint, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from cnstudio.files.documents import read_document, write_document
from cnstudio.files.export import export_table
from cnstudio.locations import SAMPLE_STORY, home_folder
from cnstudio.ui.shell.app import set_up
from cnstudio.ui.shell.window import Window
from cnstudio.ui.widgets.theme import DARK, LIGHT, Theme, apply_theme
from cnstudio.write.drafts.library import Library

FOLDER = Path(__file__).parent
STORY = read_document(SAMPLE_STORY)
# The sample story leaves an editor too little to say.
DRAFT = "\u2029".join(
    [
        "The ferry was late again. Ines stood at the end of the pier with her father's ashes in a "
        "tin, and the gulls queued along the rail like creditors.",
        "When the boat came at last, her heart skipped a beat. The skipper was as white as a "
        "sheet. Ines took a deep breath, and tried to find the right words.",
        "“You'll be wanting the far side,” he said. He took the tin while she climbed down, and "
        "held it level, the way you carry soup.",
        "Halfway over he cut the engine without being asked. She took off the lid, and the wind "
        "carried her father the wrong way, back towards the pub.",
    ]
)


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


@contextmanager
def fresh_window() -> Iterator[Window]:
    set_up(app := QApplication([]))
    apply_theme(app, LIGHT)
    with tempfile.TemporaryDirectory() as home, closing(Library(Path(home))) as library:
        os.environ["CNSTUDIO_HOME"] = home
        library.remember("spelling", "en_GB")  # as the sample story has it
        window = Window(library)
        window.resize(1280, 730)
        window.show()
        yield window
        window.close()


def set_theme(theme: Theme) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    apply_theme(app, theme)


def writing(window: Window, manuscript: Path) -> None:
    screen, panel = window.write, window.write.sidebar.panel
    library = screen.open_draft.library
    screen.open_draft.switch_to(library.create(DRAFT, "The crossing").id)
    wait_until(lambda: panel.scores and screen.notes.is_current)
    photograph(window, "write")

    screen.open_draft.switch_to(library.create(STORY, "The keeper").id)
    wait_until(lambda: panel.scores and screen.notes.is_current)
    screen.layers.switches["surprise"].setChecked(True)
    panel.tabs.setCurrentWidget(screen.why)
    screen.editor.go_to(STORY.index("built"), STORY.index(" their comb"))
    screen.offer_words.trigger()
    wait_until(lambda: not screen.alternatives.slot.busy)
    photograph(window, "write-why")

    screen.layers.switches["surprise"].setChecked(False)
    book = f"# The keeper\u2029{STORY}\u2029{read_document(manuscript)}"
    screen.editor.replace([(0, len(STORY), book)])
    screen.editor.go_to(0)
    set_theme(DARK)
    panel.tabs.setCurrentWidget(screen.chapters)
    wait_until(lambda: screen.live.draft and screen.live.draft.is_whole)
    photograph(window, "write-manuscript")
    set_theme(LIGHT)


def linked_file(window: Window) -> None:
    screen, usual = window.write, window.size()
    write_document(file := home_folder() / "The crossing.docx", f"# The crossing\u2029{DRAFT}")
    screen.open_draft.open_file(file, link=True)
    screen.open_draft.announce("")
    screen.sidebar.panel.tabs.setCurrentWidget(screen.notes_tab)
    window.resize(680, usual.height())
    wait_until(lambda: screen.notes.is_current)
    photograph(window, "write-linked")
    window.resize(usual)


def scoring_files(window: Window) -> None:
    rows = []
    for number, paragraph in enumerate(STORY.split("\u2029"), 1):
        words = paragraph.split()
        shuffled = " ".join(random.Random(number).sample(words, len(words)))
        rows += [[f"part {number}", paragraph], [f"part {number}, shuffled", shuffled]]
    rows += [["whole", STORY.replace("\u2029", "\n\n")], ["title", "The keeper"]]
    export_table(table := home_folder() / "sample.csv", ["id", "text"], rows)
    window.open_files([table])
    screen = window.score_files
    wait_until(screen.view.isVisible)
    screen.score_button.click()
    wait_until(lambda: not screen.slot.busy)
    photograph(window, "score-files")


def corpora(window: Window) -> None:
    window.go_to(window.corpora)
    window.corpora.refresh("ml-abstracts")
    wait_until(lambda: window.corpora.details.topics.topics)
    photograph(window, "corpora")


def analysis(window: Window) -> None:
    window.go_to(screen := window.analysis)
    screen.example_button.click()
    wait_until(lambda: screen.results.view.pictures and not screen.is_busy)
    photograph(window, "analysis")


if __name__ == "__main__":
    with fresh_window() as opened:
        writing(opened, Path(sys.argv[1]))
        for take in (linked_file, scoring_files, corpora, analysis):
            take(opened)
