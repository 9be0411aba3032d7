"""The texts on which the headline score is judged.

The development part is that of guard_texts.py, and some of each kind from its held-out part. The
first of the stories that are then left are a second development part.
"""

import random
from functools import partial

from cnstudio.corpora.starter_sources import STORY_TABLES, is_held_out, work_of
from cnstudio.scoring.openings import opening
from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words
from tests.benchmarks import worse_writing as worse
from tests.benchmarks.guard_texts import DEVELOPMENT, HELD_OUT, first_sentences, part_of
from tests.benchmarks.spoilers import typos
from tests.support import data_rows


def _shuffled(texts):
    return random.Random(0).sample(texts, len(texts))


def _part(part, texts, source_of, lent):
    """`lent` is how many pass to development."""
    held = _shuffled([each for each in texts if part_of(source_of(each)) == HELD_OUT])
    own = _shuffled([each for each in texts if part_of(source_of(each)) != HELD_OUT])
    return own + held[:lent] if part == DEVELOPMENT else held[lent:]


def source_texts(part, count):
    """For each source of `stories`, texts from works that the corpus leaves out."""
    rows = {name: [*filter(is_held_out, data_rows(name))] for name in STORY_TABLES}
    return {
        name: [normalise(row["text"]).text for row in _part(part, own, work_of, 60)[:count]]
        for name, own in rows.items()
    }


def outside_stories(part):
    """Present-day stories by people, from sources that the corpus lacks."""
    cue_words = [r for r in data_rows("cue-word-stories.csv") if r["story_author"] == "human"]
    sets = {
        "dsi-study1.csv": [row["Story"] for row in data_rows("dsi-study1.csv")],
        "cue-word-stories.csv": [row["story_text"] for row in cue_words],
    }
    return {
        name: [normalise(story).text for story in _part(part, stories, str, 30)]
        for name, stories in sets.items()
    }


def stories(part):
    """Sixty five-sentence stories, and sixty openings of about 130 words."""
    outside = outside_stories(part).values()
    if part == HELD_OUT:
        short = [text for texts in outside for text in texts[30:]]
        longer = [text for texts in source_texts(part, 30).values() for text in texts[15:]]
    else:
        short = [text for texts in outside for text in texts[:30]]
        longer = [text for texts in source_texts(part, 15).values() for text in texts]
    return [*short, *(first_sentences(text, 120) for text in longer)]


def worsenings(part):
    return {
        "Real-word mistakes": partial(worse.real_word_mistakes, part=part),
        "Grammar mistakes": partial(worse.grammar_mistakes, part=part),
        "Many mistakes": partial(worse.real_word_mistakes, part=part, shares=(0.15, 0.25)),
        "Typos": typos,
        "Thesaurus words": partial(worse.thesaurus_words, part=part),
        "Clichés": partial(worse.cliches, part=part),
    }


def revisions(part):
    """Each paragraph as it was generated, and as a professional edited it."""
    versions = {}
    for row in data_rows("ranked-revisions.csv"):
        versions.setdefault(row["triplet"], {})[row["version"]] = row["text"]
    pairs = [(each["AI-generated"], each["Human-edited"]) for each in versions.values()]
    return _part(part, pairs, lambda pair: pair[0], 41)


def with_three_words(part, count):
    """Texts of 150 words or more, without and with three more at the end."""
    texts = [text for each in source_texts(part, 60).values() for text in each]
    long_enough = _shuffled([text for text in texts if count_words(text) >= 150])[:count]
    return [(text, worse.three_words_added(text, random.Random(text))) for text in long_enough]


def gaining_a_passage(part, count, passage_spans):
    """The longest opening that is one passage, and the same with its next three words."""
    texts = [text for each in source_texts(part, 60).values() for text in each]
    pairs = []
    for text in _shuffled([text for text in texts if count_words(text) >= 240])[:count]:
        words = next(n for n in range(240, 0, -1) if len(passage_spans(opening(text, n))) == 1)
        pairs.append((opening(text, words), opening(text, words + 3)))
    return pairs


def with_another_name(part, count):
    texts = [first_sentences(t, 120) for each in source_texts(part, 150).values() for t in each]
    texts += [text for each in outside_stories(part).values() for text in each]
    named = _shuffled([text for text in texts if worse.character_in(text)])
    if part == HELD_OUT:
        further = [text for each in source_texts(part, 300).values() for text in each[150:]]
        openings = (first_sentences(text, 120) for text in further)
        named = [*filter(worse.character_in, openings), *named]  # too few without
    return [(text, worse.renamed(text, random.Random(text), part)) for text in named[:count]]


def long_texts(part, count):
    """Each as six paragraphs of about 130 words from one source, to be scored apart and joined."""
    sources = source_texts(part, 6 * count).values()
    groups = [texts[at : at + 6] for at in range(0, 6 * count, 6) for texts in sources]
    return [[first_sentences(text, 120) for text in group] for group in groups[:count]]
