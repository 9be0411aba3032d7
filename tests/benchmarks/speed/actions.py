"""What is done to a story and to a book, while the worker reads them, and to tables."""

import random
from functools import partial

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from cnstudio.files.documents import write_document
from cnstudio.files.documents.styled import ITALIC, Styled
from cnstudio.locations import home_folder
from cnstudio.scoring.scores import Scores, Status, Verdict
from cnstudio.ui.widgets.theme import choose_theme
from cnstudio.ui.write.history.comparison import Comparison
from cnstudio.ui.write.text.clipboard import copied
from tests.benchmarks.speed.holds import held, saving_to
from tests.benchmarks.window import manuscript, opened, pause
from tests.support import data_file, data_rows

SIZES = (1000, 150_000)
TABLES = ("dsi-study1.csv", "personal-stories.csv")


def with_italics(text, rng):
    return Styled.of((f"{word} ", ITALIC * (rng.random() < 0.005)) for word in text.split(" "))


def revised(text, rng):
    """A word cut from every third paragraph, and one paragraph in fifty gone."""
    kept = (each for each in text.split("\u2029") if rng.random() > 0.02)
    return "\u2029".join(e.replace(" the ", " ", 1) if rng.random() < 0.33 else e for e in kept)


def measure(window, words):
    screen, rng, folder = window.write, random.Random(words), home_folder()
    draft, editor, finder = screen.open_draft, screen.editor, screen.find_bar
    text = with_italics(manuscript(words), rng)
    write_document(file := folder / f"{words}.docx", text)

    def do(work, act, until=lambda: True):
        held(f"  {work}", act, until)

    print(f"A text of {words:,} words")
    do("Open a Word file", partial(draft.open_file, file))
    book = draft.draft.id
    do("Go to its end", lambda: editor.go_to(len(editor.text())))
    do("Type there", partial(editor.insertPlainText, " Teh end."))
    do("Offer spellings", lambda: screen.spelling.offers(editor.context_menu()))
    do("Larger text", partial(screen.set_zoom, screen.zoom + 10))
    do("Narrow the window", partial(window.resize, 680, 700))
    do("Widen it", partial(window.resize, 1280, 700))
    do("Dark theme", partial(choose_theme, "dark"))
    do("Find “e”", partial(finder.open, "e"))
    do("Find “ and ”", partial(finder.open, " and "))
    finder.replacement.setText(" & ")
    do("Replace all", finder.replace_all)
    do("Undo that", editor.undo)
    finder.dismiss()
    do("Select all", editor.selectAll)
    do("Copy", editor.copy)
    do("New draft", draft.new_draft)
    QApplication.clipboard().setText(revised(text.text, rng).replace("\u2029", "\n\n"))
    do("Paste", editor.paste)
    draft.library.history.take(draft.draft.id, text, "Before")
    do("Show History", partial(screen.sidebar.panel.tabs.setCurrentWidget, screen.history))
    screen.versions.refresh()
    titles = [version.name for version in screen.versions.all]
    screen.history.table.choose(titles.index("Before"))

    def is_compared():
        return screen.history.findChild(Comparison).text.is_whole

    do("Compare two versions", screen.history.compare, is_compared)
    screen.history.findChild(Comparison).accept()
    do("Restore a version", screen.history.restore_button.click)
    screen.sidebar.panel.tabs.setCurrentIndex(0)
    do("Switch draft", partial(draft.switch_to, book))
    do("Duplicate", partial(draft.duplicate, book))
    do("List the drafts", screen.show_drafts.toggle)
    screen.draft_list.search.setText("zebra crossing")
    do("Search them", screen.draft_list.refresh)
    screen.draft_list.search.clear()
    screen.show_drafts.toggle()
    with saving_to(folder / f"{words} exported.docx"):
        do("Export as Word", draft.export)
    draft.new_draft()
    (formatted := QMimeData()).setText((source := copied(text)).text())
    formatted.setHtml(source.html())
    do("Paste with italics, from another program", partial(editor.insertFromMimeData, formatted))
    screen.set_zoom(100)
    choose_theme("light")
    draft.new_draft()


def measure_table(window, name):
    def do(work, act, until=lambda: True):
        held(f"  {work}", act, until)

    file, screen = data_file(name), window.score_files
    print(f"A table of {len(data_rows(name)):,} texts")
    window.go_to(screen)
    do("Open it on Score files", partial(screen.open_files, [file]), lambda: screen.batch)
    rng, scores = random.Random(0), screen.batch.scores
    for row in range(len(scores)):  # simulated, as scoring them would take an hour
        figures = {name: rng.random() for name in ("dsi", "cn", "guarded_cn", "coherence")}
        scores[row] = Scores(Status.OK, verdict=Verdict.CREATIVE, **figures)
        scores[row].percentiles["surprise_rank"] = 100 * rng.random()
    do("Rank it", screen.view.show_ranking)
    do("Filter it", partial(screen.view.search.setText, "river"))
    screen.view.search.clear()
    pause(300)
    with saving_to(home_folder() / f"{file.stem}.xlsx"):
        do("Export it for Excel", screen.view._export)
    window.go_to(screen := window.analysis)
    do("Open it on Analysis", partial(screen.open_files, [file]), lambda: screen.source)


def main():
    with opened(home_folder()) as window:
        pause(1000)
        for words in SIZES:
            measure(window, words)
        print("The first visit to a screen")
        for button in window.rail.buttons.buttons()[1:]:
            held(f"  {button.text()}", button.click)
        held("Dark theme, after a visit to every screen", partial(choose_theme, "dark"))
        for name in TABLES:
            measure_table(window, name)
