"""Real drafts to try Other words and Ideas on, each from a work of its own."""

import random

from cnstudio.text.lexicon import is_content_word
from cnstudio.text.normalise import normalise
from cnstudio.text.sentences import sentence_starts
from cnstudio.text.words import count_words, lexical_spans
from tests.support import data_rows

# Each file, with the column that tells its works apart.
SOURCES = {
    "personal-stories.csv": "event",
    "web-fiction.csv": "title",
    "fiction-passages.csv": "title",
    "very-short-stories.csv": "title",
}
HELD_OUT = 500
WORDS = range(50, 81)


def drafts(*, for_tuning=False):
    """Openings that end with a sentence, from each source in turn."""
    rng, columns = random.Random(0), []
    for name, work in SOURCES.items():
        texts = list({row[work]: row["text"] for row in data_rows(name)}.values())
        rng.shuffle(texts)
        columns.append(list(filter(None, map(opening, texts))))
    mixed = [draft for row in zip(*columns, strict=False) for draft in row]
    return mixed[:-HELD_OUT] if for_tuning else mixed[-HELD_OUT:]


def opening(text):
    text = normalise(text).text
    openings = (text[:start].rstrip() for start in sentence_starts(text))
    return next((each for each in openings if count_words(each) in WORDS), None)


def chosen_word(draft):
    """The span of a random word that is no name, and no mere grammar."""
    spans = [(a, b) for a, b in lexical_spans(draft) if is_content_word(draft[a:b])]
    return random.Random(draft).choice([(a, b) for a, b in spans if draft[a:b].islower()])
