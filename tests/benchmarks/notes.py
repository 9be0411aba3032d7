"""The notes against editors' marks, planted faults and published prose, and what they cost.

python -m tests.benchmarks.notes CACHE [development]

Tune on the development part alone. CACHE is a file that keeps the measurements for the next run.
"""

import random
import re
import sys
import tomllib
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
from snowballstemmer import stemmer

from cnstudio.inference.loaded import Models
from cnstudio.progress import finish
from cnstudio.scoring.guard.style import WORN, StyleModel, style_model
from cnstudio.scoring.measure import Measurer
from cnstudio.text.lexicon import english_frequency
from cnstudio.text.words import count_words
from cnstudio.write.notes import sentences
from cnstudio.write.notes.finder import NoteFinder
from cnstudio.write.notes.judged import CONTENT_RARITY
from cnstudio.write.notes.layout import Layout
from cnstudio.write.notes.results import FAULTS, Kind
from tests.benchmarks import editor_marks, fit_stock, fit_style, headline_texts
from tests.benchmarks import worse_writing as worse
from tests.benchmarks.disk_cache import DiskCache
from tests.benchmarks.guard import share
from tests.benchmarks.guard_texts import HELD_OUT, spoilt


def covered(text, notes, kinds):
    flags = np.zeros(len(text), bool)
    for note in notes:
        flags[note.start : note.end] |= note.kind in kinds
    return flags


def against_editors(measurer, notes_of, part):
    """The included model of worn sentences has seen every editor, so it is fitted without each."""
    paragraphs, found = [], []
    known = editor_marks.paragraphs(None if part == HELD_OUT else part)
    for editor in sorted({each["editor"] for each in editor_marks.paragraphs(part)}):
        own = [each for each in known if each["editor"] == editor]
        fitted = fit_style.worn(measurer, [each for each in known if each["editor"] != editor])
        models = {WORN: StyleModel(fitted.intercept, np.array(fitted.weights))}
        with patch.object(sentences, "style_model", lambda n, m=models: m.get(n) or style_model(n)):
            found += [(each["text"], notes_of(each["text"])) for each in own]
        paragraphs += own
    marked = [editor_marks.marked(each) for each in paragraphs]
    chance = np.concatenate(marked).mean()
    print(f"{len(paragraphs)} paragraphs, with {chance:.1%} of their characters marked by editors")
    resampled = np.random.default_rng(0).integers(len(found), size=(2000, len(found)))
    for kinds in (FAULTS, *([kind] for kind in Kind)):
        noted = [covered(text, notes, kinds) for text, notes in found]
        sums = np.array(
            [[(a & b).sum(), a.sum(), b.sum(), len(a)] for a, b in zip(noted, marked, strict=True)]
        )
        both, ours, _, length = sums.sum(axis=0)
        if not ours:
            print(f"  {', '.join(kinds)}: none")
            continue
        again = sums[resampled].sum(axis=1).T
        low, high = np.nanpercentile(again[0] / again[1] * again[3] / again[2], [2.5, 97.5])
        print(
            f"  {', '.join(kinds)}: on {ours / length:.1%}; precision {both / ours:.1%}, "
            f"which is {both / ours / chance:.2f} [{low:.2f}, {high:.2f}] times chance"
        )


def planted(story, listed, inside):
    """With a cliché for every 25 to 50 words, and those clichés. They may bring their sentences."""
    rng = random.Random(f"Clichés {story}")
    text, phrases = worse.planted(story, rng, listed)
    if inside:
        phrases = [re.search(r"\[(.*)\]", each)[1] for each in phrases]
    return text.replace("[", "").replace("]", ""), phrases


def is_in_training(phrase):
    """Whether a cliché that the models learnt from has two of its content words running."""
    return not _learnt_pairs().isdisjoint(_content_pairs(phrase))


@cache
def _learnt_pairs():
    return {pair for each in fit_stock.learnt_cliches() for pair in _content_pairs(each)}


def _content_pairs(phrase):
    words = re.findall(r"[a-z]+", re.sub(r"{.*?}", "", phrase.lower()))
    stems = stemmer("english").stemWords(
        [w for w in words if english_frequency(w) < np.exp(-CONTENT_RARITY)]
    )
    return set(pairwise(stems)) or {tuple(stems)}


def against_cliches(notes_of, stories, name, listed, change=str):
    found = []
    for story in stories:
        text, phrases = planted(story, listed, inside="[" in listed[0])
        text = change(text)
        notes = [note for note in notes_of(text) if note.kind is Kind.STOCK_PHRASE]
        for phrase in phrases:
            start = text.lower().index(phrase.lower().rstrip("."))
            is_noted = any(note.overlaps(start, start + len(phrase) - 1) for note in notes)
            found.append((is_noted, is_in_training(phrase)))
    new = [is_noted for is_noted, is_learnt in found if not is_learnt]
    print(f"Clichés {name}: {share([each for each, _ in found])}; unlike any learnt, {share(new)}")


def against_planted_faults(notes_of, part):
    stories = headline_texts.stories(part)
    listed, inside = worse.listed_cliches(part), []
    if part == HELD_OUT:
        lists = tomllib.loads(Path(__file__).with_name("held_out_cliches.toml").read_text("utf-8"))
        sentences, endings, inside = map(worse.phrases, lists.values())
        listed = [*sentences, *endings]
    against_cliches(notes_of, stories, "as sentences or their ends", listed)
    against_cliches(notes_of, stories, "in sentences run together", listed, worse.run_together)
    if inside:
        against_cliches(notes_of, stories, "inside sentences of their own", inside)
    swell = headline_texts.worsenings(part)["Thesaurus words"]

    def heavily(story):
        swollen = spoilt(story, "Thesaurus words", swell)
        changed = [old != new for old, new in zip(story.split(), swollen.split(), strict=True)]
        return np.mean(changed) >= 0.1 and swollen

    for name, texts in (
        ("Swollen stories", [spoilt(story, "Thesaurus words", swell) for story in stories]),
        ("Those with a tenth of their words changed", [*filter(None, map(heavily, stories))]),
        ("The same, unspoilt", stories),
    ):
        flags = [any(note.kind is Kind.OVERWRITTEN for note in notes_of(text)) for text in texts]
        print(f"{name}: overwritten {share(flags)}")


def in_a_thousand_words(notes_of, part):
    generated, edited = zip(*headline_texts.revisions(part), strict=True)
    sets = {**headline_texts.source_texts(part, 40), "generated": generated, "edited": edited}
    for name, texts in sets.items():
        counts = Counter(note.kind for text in texts for note in notes_of(text))
        words = sum(map(count_words, texts))
        rates = ", ".join(f"{kind} {1000 * counts[kind] / words:.1f}" for kind in Kind)
        print(f"{name}, {words:,} words: {rates}")


def main(cache_file, part=HELD_OUT):
    measurer = Measurer(Models(), DiskCache(cache_file))

    def notes_of(text):
        return finish(NoteFinder(measurer).steps(Layout(text, measurer)))

    against_planted_faults(notes_of, part)
    in_a_thousand_words(notes_of, part)
    against_editors(measurer, notes_of, part)


if __name__ == "__main__":
    main(*sys.argv[1:])
