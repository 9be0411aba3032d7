"""A text's chapters and scenes."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from cnstudio.text.headings import PARAGRAPH, guessed_heading
from cnstudio.text.normalise import PARAGRAPH_BREAK, SCENE_BREAK, Normalised

_TITLE_CHARACTERS = 80


class Section(NamedTuple):
    title: str
    start: int  # in the normalised text
    end: int
    is_scene: bool


def sections(typed: str, normalised: Normalised) -> list[Section]:
    """Each chapter, followed by its scenes if it has several. The whole text is no chapter."""
    openings = _openings(typed, normalised)
    ends = [start - len(PARAGRAPH_BREAK) for start, _ in openings[1:]] + [len(normalised.text)]
    chapters: list[tuple[str, list[Section]]] = []
    for (start, headings), end in zip(openings, ends, strict=False):
        if (named := [each for each in headings if each != SCENE_BREAK]) or not chapters:
            chapters.append((" · ".join(named)[:_TITLE_CHARACTERS] or "Opening", []))
        scenes = chapters[-1][1]
        scenes.append(Section(f"Scene {len(scenes) + 1}", start, end, is_scene=True))
    found = []
    for title, scenes in chapters:
        if len(chapters) > 1:
            found.append(Section(title, scenes[0].start, scenes[-1].end, is_scene=False))
        if len(scenes) > 1:
            found += scenes
    return found


def _openings(typed: str, normalised: Normalised) -> list[tuple[int, list[str]]]:
    """Where the text begins, and each run of headings such as "Part One" and "Chapter 1"."""
    origins, found = normalised.origins, []
    for paragraph in PARAGRAPH.finditer(normalised.text):
        start, text = paragraph.start(), paragraph[0]
        # Normalising drops a heading's "#", which is then all that can stand before a paragraph.
        is_real = "#" in typed[origins[start - 1, 1] if start else 0 : origins[start, 0]]
        kind = "break" if text == SCENE_BREAK else "real" if is_real else guessed_heading(text)
        found.append((start, text, kind))
    believed = _believed(Counter(kind for *_, kind in found))
    openings: list[tuple[int, list[str]]] = []
    for are_headings, group in groupby(found, key=lambda each: bool(each[2])):
        run = list(group)
        # Beside a chapter's heading even a doubtful one is part of the title.
        if not (are_headings and {kind for *_, kind in run} & believed):
            run = [each for each in run if each[2] == "break"]
        if run:
            openings.append((run[0][0], [text for _, text, _ in run]))
    if found and not (openings and openings[0][0] == 0):
        openings.insert(0, (0, []))
    return openings


def _believed(kinds: Counter[str]) -> set[str]:
    """Where a text marks its chapters in a surer way, a line in capitals is a sign or a shout."""
    believed = {"real", "named"}
    if kinds["real"] < 2:  # one may be the book's title
        believed.add("number")
    if not kinds["real"] and kinds["named"] <= 2:  # two may be a prologue and an epilogue
        believed.add("capitals")
    return believed
