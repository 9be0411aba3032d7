"""Fits the linear models of resources/style. docs/guard.md and docs/notes.md have the methods.

python -m tests.benchmarks.fit_style CACHE

Each is a ridge regression. It reads no held-out story, list, revision or editor.
"""

import random
import sys
from contextlib import closing
from functools import partial

import lemminflect
import msgspec
import numpy as np
import regex

from cnstudio.corpora.starter_sources import STARTERS
from cnstudio.inference.loaded import Models
from cnstudio.metrics.dsi import mean_pairwise_distance
from cnstudio.progress import finish
from cnstudio.reference.documents import sample_of
from cnstudio.reference.file import corpus_path, open_corpus
from cnstudio.scoring.derive_norms import stored_passages
from cnstudio.scoring.guard.earned_surprise import judge_choices
from cnstudio.scoring.guard.nonsense import judge_words
from cnstudio.scoring.guard.style import FLAWS, STOCK, STYLE_FOLDER, SWOLLEN, WORN, StyleFile
from cnstudio.scoring.measure import Measurer
from cnstudio.text.dsi_sentences import dsi_sentences, placed_dsi_sentences
from cnstudio.text.lexicon import english_frequency, slips
from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words
from cnstudio.write.notes.judged import Judged
from cnstudio.write.notes.stock_phrases import CONTENT_RARITY, candidates, phrase_of, with_lead
from cnstudio.write.notes.usual_words import words_of
from tests.benchmarks import editor_marks
from tests.benchmarks import worse_writing as worse
from tests.benchmarks.disk_cache import DiskCache
from tests.benchmarks.guard_texts import DEVELOPMENT, first_sentences
from tests.benchmarks.spoilers import typos
from tests.support import DATA, data_rows

_CREDIT = (
    "Weights on the mean of BERT-large's unit vectors of layers 6 and 7. Fitted on simulated "
    "changes to the sources of the corpus `stories`"
)
_EDITORS = ", and on the marks of LAMP's editors (Chakrabarty, Laban and Wu, 2024)"
_PARAGRAPHS = ", and on LAMP's paragraphs (Chakrabarty, Laban and Wu, 2024)"
_USUAL_PIECES = 15
# For each kind of change: its weight beside the editors' marks, and what it should add.
FLAW_TERMS = {
    "real word": (3, 0.035),
    "grammar": (6, 0.05),
    "any form": (6, 0.07),
    "any small word": (4, 0.055),
    "near word": (1.5, 0.045),
    "typo": (1.5, 0.04),
    "thesaurus": (0.75, 0.08),
    "cliché": (0.3, 0.3),
    "name": (30, 0),
}
_SMALL_WORDS = (
    "of to in on at for with by from about into",
    "a an the this these those some any",
    "am is are was were be been being has have had do does did",
    "i me my mine",
    "he him his",
    "she her hers",
    "we us our",
    "they them their",
    "who whom which what",
)
WORN_TERMS = {"cliché": (0.03, 0.5)}


def _near_words(word):
    """Real words one slip away, so that more is learnt than the lists."""
    floor = max(2e-6, english_frequency(word) / 500)
    found = {near.strip() for near in slips(f"{word} ")} - {word}
    return sorted(near for near in found if len(near) > 1 and english_frequency(near) > floor)


def other_forms(word):
    """Every other tense, number or degree of it that is in use."""
    forms = {
        form
        for kind, lemmas in lemminflect.getAllLemmas(word).items()
        for own in lemminflect.getAllInflections(lemmas[0], kind).values()
        for form in own
    }
    return sorted(form for form in forms - {word} if english_frequency(form) > 1e-6)


def other_small_words(word):
    """Another of its kind, or none at all."""
    kinds = [kind.split() for kind in _SMALL_WORDS if word in kind.split()]
    return [*(other for kind in kinds for other in kind if other != word), *[""] * 3 * len(kinds)]


def _changes(sentences, rng):
    """Each kind's pairs of sentences."""

    def replacing(others_for, share=0):
        return partial(worse.replace_words, rng=rng, others_for=others_for, share=share, fewest=1)

    def with_cliche(sentence):
        phrase = rng.choice(worse.stock_phrases(DEVELOPMENT, rng.choice(list(worse.PRONOUNS))))
        if not phrase.endswith("."):
            return worse.closed_with(sentence, phrase)
        joined = worse.closed_with(sentence, f"and {phrase[:-1].lower()}")
        return phrase if rng.random() < 0.7 else joined

    def named(sentence):
        name = rng.choice(worse.names(DEVELOPMENT))
        return regex.sub(r"\b([Hh]e|[Ss]he|him)\b", name, sentence, count=1)

    changes = {
        "real word": (1800, replacing(worse.mix_ups(DEVELOPMENT))),
        "grammar": (2500, replacing(worse.wrong_forms(DEVELOPMENT))),
        "near word": (1500, replacing(_near_words)),
        "typo": (1000, partial(typos, rng=rng)),
        "thesaurus": (1500, replacing(worse.long_words(DEVELOPMENT), 0.12)),
        "cliché": (2000, with_cliche),
    }
    pairs = {
        kind: [(each, change(each)) for each in rng.sample(sentences, count)]
        for kind, (count, change) in changes.items()
    }
    pairs["name"] = [(named(each), named(each)) for each in rng.sample(sentences, 3000)]
    for kind, others_for in (("any form", other_forms), ("any small word", other_small_words)):
        pairs[kind] = [(each, replacing(others_for)(each)) for each in rng.sample(sentences, 2000)]
    return {kind: [pair for pair in own if pair[0] != pair[1]] for kind, own in pairs.items()}


class Fitter:
    def __init__(self, cache):
        self._measurer = Measurer(Models(), cache)
        rng, self._documents = random.Random(0), STARTERS["stories"][0](DATA)
        sample = [self._documents[number] for number in sample_of(self._documents)]
        texts = [first_sentences(each.text, 100) for each in sample]
        self._sentences = [each.strip() for text in texts for each in worse.sentences_of(text)]
        short = [each for each in self._sentences if 3 <= count_words(each) <= 26]
        self._pairs = _changes(short, rng)
        self._differences = {
            kind: self._difference(pairs, is_added=kind == "cliché")
            for kind, pairs in self._pairs.items()
        }
        tallies = self._tallies(texts)
        dsi = np.array([*map(mean_pairwise_distance, tallies)])
        self._with_dsi = (dsi - dsi.mean()) / dsi.std() @ _means(tallies) / len(texts)

    def flaws(self, paragraphs):
        """Held to no correlation with DSI, or flat prose would count as flawless."""
        return self._fit(paragraphs, FLAW_TERMS, ridge=3e-4, apart_from_dsi=30)

    def worn(self, paragraphs):
        return self._fit(paragraphs, WORN_TERMS, ridge=2e-3, apart_from_dsi=0)

    def swollen(self, paragraphs):
        """Sentences with thesaurus words, against sentences whose rare words are their own."""
        swollen = [after for _, after in self._pairs["thesaurus"]]
        texts = [normalise(each["text"]).text for each in paragraphs]
        own = [*self._sentences, *(each for text in texts for each in dsi_sentences(text))]
        rare = [s for s in own if any(11.5 < w.rarity < 17 for w in words_of(s))]
        return _tell_apart(self._tallies(swollen), self._tallies(rare), 5e-4, _CREDIT + _PARAGRAPHS)

    def stock(self):
        """Clichés, against what else finishes itself in the reference stories."""
        lists = ("stock_sentences", "stock_endings", "more_stock_phrases")
        persons = [worse.stock_phrases(DEVELOPMENT, person, lists) for person in worse.PRONOUNS]
        cliches = []
        for number, versions in enumerate(zip(*persons, strict=True)):
            words = words_of(versions[number % len(versions)])
            folded = [word.folded for word in words]
            *firsts, last = [n for n, w in enumerate(words) if w.rarity > CONTENT_RARITY] or [0]
            cliches += [phrase_of(folded[with_lead(folded, n, 0) : last + 1]) for n in firsts[-3:]]
        others = [each.phrase for judged in self._judged() for each in candidates(judged)]
        return _tell_apart(self._tallies(cliches), self._tallies(others), 3e-4, _CREDIT)

    def _judged(self):
        """Every second reference passage, from the surprisals that the corpus holds."""
        query = "SELECT document, max(words) AS words, surprisals FROM samples GROUP BY document"
        with closing(open_corpus(corpus_path("stories"))) as database:
            passages = [
                passage
                for row in database.query(query)
                for passage in stored_passages(
                    row, self._documents[row["document"]], self._measurer
                )
            ]
        for text, token_ends, surprisals, before in passages[::2]:
            if words := judge_words(text, token_ends, surprisals):
                yield Judged(text, words, judge_choices(words, before))

    def _fit(self, paragraphs, terms, ridge, apart_from_dsi):
        vectors, shares, weights = self._marked_sentences(paragraphs)
        centre = weights @ vectors
        weighted = (vectors - centre).T * weights
        left = weighted @ (vectors - centre) + ridge * np.eye(len(centre))
        left += apart_from_dsi * np.outer(self._with_dsi, self._with_dsi)
        right = weighted @ shares
        for kind, (weight, wanted) in terms.items():
            differences = self._differences[kind]
            left += weight * differences.T @ differences / len(differences)
            right += weight * wanted * differences.mean(axis=0)
        return _solved(left, right, centre, _CREDIT + _EDITORS)

    def _marked_sentences(self, paragraphs):
        """Each one's marked share, with clichés and purple prose twice, less its editor's mean."""
        sentences, shares, lengths, editors = [], [], [], []
        for paragraph in paragraphs:
            marks = editor_marks.marked(paragraph).astype(int)
            marks += editor_marks.marked(paragraph, ("Cliche", "Purple Prose"))
            normalised = normalise(paragraph["text"])
            for span, sentence in placed_dsi_sentences(normalised.text):
                start, end = normalised.typed_span(*span)
                sentences.append(sentence)
                shares.append(marks[start:end].mean())
                lengths.append(end - start)
                editors.append(paragraph["editor"])
        shares, editors, weights = np.array(shares), np.array(editors), np.sqrt(lengths)
        for editor in set(editors):
            shares[editors == editor] -= shares[editors == editor].mean()
        return _means(self._tallies(sentences)), shares, weights / weights.sum()

    def _tallies(self, texts):
        split = [dsi_sentences(text) for text in texts]
        found = finish(self._measurer.dsi_tallies([each for own in split for each in own]))
        return np.array([sum(found[each] for each in own) for own in split], float)

    def _difference(self, pairs, is_added):
        """Scaled to a sentence of usual length, since a longer one dilutes a changed word."""
        before, after = map(self._tallies, zip(*pairs, strict=True))
        length = (before[:, -1:] + after[:, -1:]) / 4 / _USUAL_PIECES
        return (_means(after) - _means(before)) * (np.minimum(length, 1) if is_added else length)


def _tell_apart(these, those, ridge, credit):
    """Near 0.5 for these and -0.5 for those, which weigh as much."""
    vectors = _means(np.vstack([these, those]))
    weights = np.repeat([0.5 / len(these), 0.5 / len(those)], [len(these), len(those)])
    centre = weights @ vectors
    weighted = (vectors - centre).T * weights
    left = weighted @ (vectors - centre) + ridge * np.eye(len(centre))
    return _solved(left, weighted[:, : len(these)].sum(axis=1), centre, credit)


def _solved(left, right, centre, credit):
    fitted = np.linalg.solve(left, right)
    return StyleFile(f"{credit}.", round(float(-centre @ fitted), 5), fitted.round(5).tolist())


def _means(tallies):
    return tallies[:, :-1] / tallies[:, -1:]


def main(cache_file):
    fitter = Fitter(DiskCache(cache_file))
    revised = {row["text"][:60] for row in data_rows("ranked-revisions.csv")}
    paragraphs = [
        each for each in editor_marks.paragraphs(DEVELOPMENT) if each["text"][:60] not in revised
    ]
    models = {FLAWS: fitter.flaws(paragraphs), WORN: fitter.worn(paragraphs)}
    for name, model in (
        models | {STOCK: fitter.stock(), SWOLLEN: fitter.swollen(paragraphs)}
    ).items():
        (STYLE_FOLDER / f"{name}.json").write_bytes(msgspec.json.encode(model) + b"\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
