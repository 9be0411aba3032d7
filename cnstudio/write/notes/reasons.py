"""The sentences that do most and least for a text's two scores."""

from collections.abc import Iterator
from typing import NamedTuple

from cnstudio.progress import Steps
from cnstudio.scoring.measure import Measurer, with_text_before
from cnstudio.write.notes.finder import NoteFinder
from cnstudio.write.notes.judged import Judged, judge
from cnstudio.write.notes.layout import Layout
from cnstudio.write.notes.marks import widening_sentences
from cnstudio.write.notes.results import Kind, Note, Quote, Reasons

_FEWEST_WORDS = 6  # a shorter sentence is too little to judge by
_FEWEST_SENTENCES = 3


class _Rated(NamedTuple):
    """Means over a sentence's words. A typo earns little, and yet is not expected."""

    earned: float
    surprisal: float
    quote: Quote


def find_reasons(
    measurer: Measurer, finder: NoteFinder, layout: Layout, cursor: int
) -> Steps[Reasons]:
    """For a short text, or for the passage at the cursor of a long one."""
    here, pairs = layout.passage_at(cursor), with_text_before(layout.passages)
    rated: list[_Rated] = []
    queries: list[Note] = []
    for index in [here] if layout.is_long else range(len(pairs)):
        if judged := (yield from judge(measurer, layout.passages[index], pairs[index][1])):
            rated += _rate(layout, layout.spans[index][0], judged)
            notes = yield from finder.in_passage(layout, index)
            queries += [note for note in notes if note.kind is not Kind.FRESH]
    if len(rated) < _FEWEST_SENTENCES:
        return Reasons(None, None, None, layout.is_long)

    def may_praise(quote: Quote, *quoted: Quote | None) -> bool:
        end = quote.start + len(quote.text)
        is_quoted = any(each and quote.start <= each.start < end for each in quoted)
        return not is_quoted and not any(note.overlaps(quote.start, end) for note in queries)

    most_expected = min(rated, key=lambda each: each.surprisal).quote
    upper_half = (each.quote for each in sorted(rated, reverse=True)[: len(rated) // 2])
    freshest = next((each for each in upper_half if may_praise(each, most_expected)), None)
    widening = yield from widening_sentences(measurer, layout, layout.frame(here))
    by_reach = sorted(widening, key=lambda sentence: -sentence.strength)
    quotes = (Quote(start, layout.typed[start:end]) for start, end, _ in by_reach)
    furthest = next((each for each in quotes if may_praise(each, freshest, most_expected)), None)
    return Reasons(freshest, most_expected, furthest, layout.is_long)


def _rate(layout: Layout, offset: int, judged: Judged) -> Iterator[_Rated]:
    choices, surprisal = judged.choices, judged.words.surprisal
    for sentence in judged.sentences():
        if (counted := choices.counted[sentence]).sum() >= _FEWEST_WORDS:
            start, end = layout.typed_span(*(offset + each for each in judged.span(sentence)))
            yield _Rated(
                choices.earned[sentence].sum() / counted.sum(),
                counted @ surprisal[sentence] / counted.sum(),
                Quote(start, layout.typed[start:end]),
            )
