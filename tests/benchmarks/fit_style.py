"""Fits resources/style, but for stock phrases. docs/guard.md and docs/notes.md have the methods.

python -m tests.benchmarks.fit_style CACHE

Each is a ridge regression. It reads no held-out story, list or revision.
"""

import random
import sys

import msgspec
import numpy as np

from cnstudio.corpora.starter_sources import STARTERS
from cnstudio.inference.loaded import Models
from cnstudio.metrics.dsi import mean_pairwise_distance
from cnstudio.progress import finish
from cnstudio.reference.documents import sample_of
from cnstudio.scoring.guard.style import (
    FLAWS,
    STYLE_FOLDER,
    SWOLLEN,
    WORN,
    StyleFile,
)
from cnstudio.scoring.measure import Measurer
from cnstudio.text.dsi_sentences import dsi_sentences, placed_dsi_sentences
from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words
from cnstudio.write.notes.usual_words import words_of
from tests.benchmarks import editor_marks
from tests.benchmarks import worse_writing as worse
from tests.benchmarks.changed_sentences import changed_sentences
from tests.benchmarks.disk_cache import DiskCache
from tests.benchmarks.guard_texts import DEVELOPMENT, first_sentences
from tests.support import DATA, data_rows

_ON_VECTORS = "Weights on the mean of BERT-large's unit vectors of layers 6 and 7."
_CREDIT = f"{_ON_VECTORS} Fitted on simulated changes to the sources of the corpus `stories`"
_EDITORS = "the marks of LAMP's editors (Chakrabarty, Laban and Wu, 2024)"
_PARAGRAPHS = ", and on LAMP's paragraphs (Chakrabarty, Laban and Wu, 2024)"
_USUAL_PIECES = 15
# For each kind of change: its weight beside the editors' marks, and what it should add.
FLAW_TERMS = {
    "real word": (1, 0.035),
    "grammar": (2, 0.05),
    "any form": (2, 0.07),
    "any small word": (1.3, 0.055),
    "near word": (0.5, 0.045),
    "typo": (0.5, 0.04),
    "thesaurus": (0.25, 0.08),
    "any synonym": (0.25, 0.08),
    "cliché": (0.1, 0.3),
    "name": (5, 0),
    "common name": (40, 0),
}
_APART_FROM_DSI = 10


class Fitter:
    def __init__(self, measurer):
        self._measurer = measurer
        rng, texts = random.Random(0), reference_openings(100)
        self._sentences = [each.strip() for text in texts for each in worse.sentences_of(text)]
        short = [each for each in self._sentences if 3 <= count_words(each) <= 26]
        self._pairs = changed_sentences(short, rng)
        self._differences = {
            kind: self._difference(pairs, is_added=kind == "cliché")
            for kind, pairs in self._pairs.items()
        }
        tallies = self._tallies(texts)
        dsi = np.array([*map(mean_pairwise_distance, tallies)])
        self._with_dsi = (dsi - dsi.mean()) / dsi.std() @ _means(tallies) / len(texts)

    def flaws(self, paragraphs):
        """Held to no correlation with DSI, or flat prose would count as flawless."""
        left, right, centre = _editors_equations(self._measurer, paragraphs, ridge=1e-4)
        left += _APART_FROM_DSI * np.outer(self._with_dsi, self._with_dsi)
        for kind, (weight, wanted) in FLAW_TERMS.items():
            differences = self._differences[kind]
            left += weight * differences.T @ differences / len(differences)
            right += weight * wanted * differences.mean(axis=0)
        return _solved(left, right, centre, f"{_CREDIT}, and on {_EDITORS}")

    def swollen(self, paragraphs):
        """Sentences with thesaurus words, against sentences whose rare words are their own."""
        swollen = [after for _, after in self._pairs["thesaurus"] + self._pairs["any synonym"]]
        texts = [normalise(each["text"]).text for each in paragraphs]
        own = [*self._sentences, *(each for text in texts for each in dsi_sentences(text))]
        rare = [s for s in own if any(11.5 < w.rarity < 17 for w in words_of(s))]
        return tell_apart(
            _means(self._tallies(swollen)), _means(self._tallies(rare)), 2e-4, _CREDIT + _PARAGRAPHS
        )

    def _tallies(self, texts):
        return _tallies(self._measurer, texts)

    def _difference(self, pairs, is_added):
        """Scaled to a sentence of usual length, since a longer one dilutes a changed word."""
        before, after = map(self._tallies, zip(*pairs, strict=True))
        length = (before[:, -1:] + after[:, -1:]) / 4 / _USUAL_PIECES
        return (_means(after) - _means(before)) * (np.minimum(length, 1) if is_added else length)


def reference_openings(words):
    documents = STARTERS["stories"][0](DATA)
    return [first_sentences(documents[number].text, words) for number in sample_of(documents)]


def worn(measurer, paragraphs):
    equations = _editors_equations(measurer, paragraphs, ridge=1.5e-3)
    return _solved(*equations, f"{_ON_VECTORS} Fitted on {_EDITORS}")


def _editors_equations(measurer, paragraphs, ridge):
    """For each sentence's marked share less its editor's mean. Clichés and purple count twice."""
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
    return _equations(_means(_tallies(measurer, sentences)), shares, weights / weights.sum(), ridge)


def _tallies(measurer, texts):
    split = [dsi_sentences(text) for text in texts]
    found = finish(measurer.dsi_tallies([each for own in split for each in own]))
    return np.array([sum(found[each] for each in own) for own in split], float)


def tell_apart(these, those, ridge, credit, share=0.5):
    """Higher for these, which have that share of the weight, than for those."""
    counts = [len(these), len(those)]
    wanted, weights = (
        np.repeat([1, 0], counts),
        np.repeat([share, 1 - share] / np.r_[counts], counts),
    )
    return _solved(*_equations(np.vstack([these, those]), wanted, weights, ridge), credit)


def _equations(vectors, wanted, weights, ridge):
    centre = weights @ vectors
    weighted = (vectors - centre).T * weights
    return weighted @ (vectors - centre) + ridge * np.eye(len(centre)), weighted @ wanted, centre


def _solved(left, right, centre, credit):
    fitted = np.linalg.solve(left, right)
    return StyleFile(f"{credit}.", round(float(-centre @ fitted), 5), fitted.round(5).tolist())


def _means(tallies):
    return tallies[:, :-1] / tallies[:, -1:]


def main(cache_file):
    measurer = Measurer(Models(), DiskCache(cache_file))
    write_models(Fitter(measurer), measurer)


def write_models(fitter, measurer):
    revised = {row["text"][:60] for row in data_rows("ranked-revisions.csv")}
    paragraphs = [each for each in editor_marks.paragraphs() if each["text"][:60] not in revised]
    for name, model in {
        FLAWS: fitter.flaws(paragraphs),
        WORN: worn(measurer, paragraphs),
        SWOLLEN: fitter.swollen(editor_marks.paragraphs(DEVELOPMENT)),
    }.items():
        write_model(name, model)


def write_model(name, model):
    (STYLE_FOLDER / f"{name}.json").write_bytes(msgspec.json.encode(model) + b"\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
