"""A long text's scores along its length, read outwards from the cursor."""

import time
from collections.abc import Generator

from cnstudio.inference.side_by_side import side_by_side
from cnstudio.progress import Progress, quietly
from cnstudio.scoring.scorer import Scorer
from cnstudio.scoring.scores import Scores
from cnstudio.text.sections import sections
from cnstudio.write.notes.layout import Layout
from cnstudio.write.notes.results import Chapter, Outline, Point, headline_percentiles

_SECONDS_BETWEEN_REPORTS = 0.7


class Outliner:
    """Each passage and chapter is scored as a text of its own, as a selection of it would be."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._known: dict[str, Scores] = {}

    def steps(self, layout: Layout, cursor: int) -> Generator[object, None, Outline]:
        chapters = [
            (
                section,
                layout.typed_span(section.start, section.end),
                layout.text[section.start : section.end],
            )
            for section in sections(layout.typed, layout.normalised)
        ]
        passages = [passage.text for passage in layout.passages]
        spans = [layout.typed_span(*span) for span in layout.spans]
        unread = self._scorer.measurer.unread(layout.passages)
        current = {*passages, *(text for *_, text in chapters)} - unread
        known = self._known = {text: self._known[text] for text in current & self._known.keys()}

        def outline() -> Outline:
            return Outline(
                [
                    Point(start, end, *headline_percentiles(known.get(text)))
                    for (start, end), text in zip(spans, passages, strict=True)
                ],
                [
                    Chapter(section.title, *span, section.is_scene, known.get(text))
                    for section, span, text in chapters
                ],
                Progress("Reading", sum(text in known for text in passages), len(passages)),
            )

        here = layout.passage_at(cursor)
        order = sorted(
            range(len(passages)), key=lambda index: (passages[index] in unread, abs(index - here))
        )
        # A chapter comes straight after the last of its passages.
        awaited = {}
        for _, span, text in chapters:
            first, last = map(layout.passage_at, span)
            awaited[text] = set(passages[first : last + 1])
        reported = time.monotonic()

        def score(text: str) -> Generator[object, None, None]:
            nonlocal reported
            if text not in known:
                if text in unread:  # one that is too short to score alone still counts in the whole
                    yield from self._scorer.measurer.predictions(
                        self._scorer.measurer.passage(text)
                    )
                known[text] = yield from quietly(self._scorer.steps(text))
                if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                    reported = time.monotonic()
                    yield outline()

        def read(passage: str) -> Generator[object, None, None]:
            yield from score(passage)
            for chapter, left in [each for each in awaited.items() if passage in each[1]]:
                left.remove(passage)
                if not left:
                    yield from score(chapter)

        yield from side_by_side([read(each) for each in dict.fromkeys(passages[i] for i in order)])
        return outline()
