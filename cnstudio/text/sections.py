"""A text's chapters and scenes."""

from typing import NamedTuple

from cnstudio.text.headings import PARAGRAPH, is_heading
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
    origins = normalised.origins
    openings: list[tuple[int, list[str]]] = []
    in_run = False
    for paragraph in PARAGRAPH.finditer(normalised.text):
        start = paragraph.start()
        # Normalising drops a heading's "#", which is then all that can stand before a paragraph.
        is_marked = "#" in typed[origins[start - 1, 1] if start else 0 : origins[start, 0]]
        heading = is_marked or is_heading(paragraph[0])
        if not start or (heading and not in_run):
            openings.append((start, []))
        if heading:
            openings[-1][1].append(paragraph[0])
        in_run = heading
    return openings
