"""The manual, the tour and About."""

import html
import re

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextDocument

from cnstudio import __version__
from cnstudio.ui.help import pages
from cnstudio.ui.help.menu import GUIDES, SCREEN_PAGES
from tests.support import ROOT, SHORT_STORY
from tests.ui.driving import choose, press, settled
from tests.ui.participant import dialog, shown

MANUAL = [page for part in pages.contents().values() for page in part]


def leads_somewhere(folder, link, page=None):
    name, _, anchor = link.partition("#")
    path = folder / name if name else page
    if not (anchor and path.exists()):
        return path.exists()
    return anchor in [section.anchor for section in pages.read_page(path).sections]


def test_every_page_is_listed_and_every_link_leads_somewhere():
    assert {*pages.FOLDER.glob("*.md")} <= {page.path for page in MANUAL}
    broken = [
        (page.path.name, link)
        for page in [
            *MANUAL,
            *(pages.read_page(ROOT / name) for name in ("README.md", "NOTICE.md")),
        ]
        for link in re.findall(r'(?:href|src)="(?!https:)(.*?)"', page.html)
        if not leads_somewhere(page.path.parent, link, page.path)
    ]
    places = [*GUIDES.values(), *SCREEN_PAGES.values()]
    assert broken + [each for each in places if not leads_somewhere(pages.FOLDER, each)] == []


@pytest.mark.parametrize("guide", GUIDES.values())
def test_a_guide_names_only_what_is_on_screen(guide):
    source = "".join(path.read_text("utf-8") for path in (ROOT / "cnstudio" / "ui").rglob("*.py"))
    labels = {each.lower() for each in re.findall(r'["\']([A-Z][\w ]+)', source.replace("&", ""))}
    bold = " › ".join(
        re.findall(r"<strong>(.*?)<", pages.read_page(pages.FOLDER / guide).html, re.S)
    )
    named = [" ".join(each.split()).lower() for each in html.unescape(bold).split("›")]
    assert len(named) > 10
    assert {each for each in named if each.replace(" ", "_") not in source} <= labels


def test_the_manual_opens_at_the_screen_and_follows_links(start, no_models, qtbot, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    window = start()
    window.go_to(window.corpora)
    qtbot.keyClick(window, Qt.Key.Key_F1)
    manual, view = window.help.manual, window.help.manual.view
    assert manual.list.currentItem().text() == "Scoring files, and corpora"
    qtbot.waitUntil(lambda: view.verticalScrollBar().value() > 0)

    view.anchorClicked.emit(QUrl("for-writers.md#2-write"))
    assert view.toPlainText().startswith("Guide for writers")
    (address,) = re.findall(r'<img src="(.*?)"', view.toHtml())
    picture = view.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(address))
    assert 400 < picture.width() < view.viewport().width()
    view.anchorClicked.emit(QUrl("https://example.org/"))
    assert (opened, view.source().fileName()) == ([QUrl("https://example.org/")], "for-writers.md")
    view.anchorClicked.emit(QUrl("../LICENSE"))
    assert "Permission is hereby granted" in view.toPlainText()
    press(manual, "Back")
    press(manual, "Back")
    assert manual.list.currentItem().text() == "Scoring files, and corpora"

    qtbot.keyClicks(manual.search, "WITHDRAWAL erase\r")
    assert manual.list.currentItem().text() == "Running a study › Withdrawal"
    assert (view.source().fragment(), bool(view.extraSelections())) == ("withdrawal", True)
    manual.search.setText("zeppelin")
    assert "No section" in shown(manual)


def test_about_shows_the_notices(start, no_models):
    choose(start(), "About CN Studio")
    about = dialog()
    assert __version__ in shown(about)
    for notice in ("LGPL", "Apache-2.0", "Pratham Books", "wordfreq"):
        assert notice in about.credits.toPlainText()
    assert "Permission is hereby granted" in about.tabs.widget(1).toPlainText()
    press(about, "Close")


def test_the_tour_scores_the_sample_and_gives_the_draft_back(start, qtbot):
    window = start()
    window.help.tour.offer()
    write, tour = window.write, window.help.tour
    qtbot.keyClicks(window.focusWidget(), SHORT_STORY)
    press(tour, "Take the &tour")
    assert write.editor.text().startswith("The lighthouse")
    assert write.open_draft.title() == "The Lighthouse Bees (a sample)"
    assert settled(qtbot, window).words > 100
    assert not tour.no_models.isVisible()
    seen = []
    for _ in range(6):
        assert tour.ring.isVisible()
        seen.append((write.layers.switches["surprise"].isChecked(), write.why.isVisible()))
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Space)
    assert seen[1:5] == [(False, False), (True, False), (False, True), (False, False)]
    assert (write.editor.text(), tour.isVisible(), tour.ring) == (SHORT_STORY, False, None)
    assert window.focusWidget() is write.editor


def test_the_tour_is_offered_until_it_is_answered(start, no_models):
    for _ in range(2):
        (window := start()).help.tour.offer()
        assert "Welcome" in shown(window)
    press(window, "No tha&nks")
    (window := start()).help.tour.offer()
    assert "Welcome" not in shown(window)
    choose(window, "Take the tour")
    assert "once you have downloaded the models" in shown(window)
    choose(window, "Focus")
    assert not window.help.tour.isVisible()
