"""A word or phrase that comes again close by."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cnstudio.reports.wording import counted
from cnstudio.text.lexicon import look_up
from cnstudio.write.notes.results import Kind, Note
from cnstudio.write.notes.usual_words import Word, is_name, is_noun, phrases_of, usual, words_of

_PHRASE_LENGTH, _PHRASE_REACH = 4, 100
_STRIKING_RARITY = 9.3  # a commoner word passes unnoticed the second time
_NOTICED_RARITY = 8
_REACH, _REACH_OF_THREE = 25, 35
_MOST_USES = 5  # any more, and it is the subject or a refrain
_CLOSEST = 4  # anything closer is meant: "deeper and deeper"
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|e|s|ly)$")


def close_echoes(text: str, before: str) -> list[Note]:
    """The later use is noted, and only once for each word or phrase."""
    earlier = words_of(before)[-_PHRASE_REACH:]
    words, notes = [*earlier, *words_of(text)], list[Note]()
    taken = set(range(len(earlier)))
    for first, last, message in (*_phrases(words), *_words(words)):
        start, end = words[first].start, words[last].end
        if taken.isdisjoint(range(first, last + 1)):
            # The next words may be the rest of a short phrase, which needs no second note.
            taken.update(range(first, last + _PHRASE_LENGTH - 1))
            notes.append(Note(Kind.ECHO, start, end, text[start:end], message))
    return notes


def _phrases(words: Sequence[Word]) -> Iterator[tuple[int, int, str]]:
    seen: dict[str, int] = {}
    for phrase, first in phrases_of(words, _PHRASE_LENGTH):
        other, seen[phrase] = seen.get(phrase), first
        if other is None or not _PHRASE_LENGTH + _CLOSEST <= first - other <= _PHRASE_REACH:
            continue
        if words[first].speech != words[other].speech:  # an answer takes up the question's words
            continue
        length = _PHRASE_LENGTH
        for one, two in zip(words[first + length :], words[other + length : first], strict=False):
            if one.folded != two.folded or one.follows_mark:
                break
            length += 1
        run = range(first, first + length)
        chosen = [n for n in run if not (words[n].is_grammar or is_name(words[n]))]
        # A thing has to be called by its name, however long that is.
        if len(chosen) > 1 and not all(is_noun(words, n) for n in chosen):
            gap = counted(first - other, "word")
            yield first, run[-1], f"The same phrase came {gap} earlier. Is the echo meant?"


def _words(words: Sequence[Word]) -> Iterator[tuple[int, int, str]]:
    uses: dict[str, list[int]] = defaultdict(list)
    for index, word in enumerate(words):
        if (
            word.rarity > _NOTICED_RARITY
            and look_up(word.folded).is_word
            and "'" not in word.folded
        ):
            uses[_ENDING.sub("", word.folded)].append(index)
    for places in uses.values():
        if 1 < len(places) <= _MOST_USES and not any(is_name(words[n]) for n in places):
            for speech in dict.fromkeys(words[n].speech for n in places):
                yield from _first_echo(words, [n for n in places if words[n].speech == speech])


def _first_echo(words: Sequence[Word], places: Sequence[int]) -> Iterator[tuple[int, int, str]]:
    for first, third in zip(places, places[2:], strict=False):
        if _CLOSEST < third - first <= _REACH_OF_THREE:
            gap = counted(third - first + 1, "word")
            yield third, third, f"This word comes three times in {gap}. Could one of them go?"
            return
    # What the text is about has to be named again.
    if any(words[place].folded in usual().subjects or is_noun(words, place) for place in places):
        return
    for first, second in pairwise(places):
        if _CLOSEST <= second - first <= _REACH and words[second].rarity > _STRIKING_RARITY:
            gap = counted(second - first, "word")
            yield second, second, f"“{words[first].folded}” came {gap} earlier. Is the echo meant?"
            return
