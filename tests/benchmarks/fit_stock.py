"""Fits the two models of stock phrases, on clichés planted in the reference stories.

python -m tests.benchmarks.fit_stock CACHE

Literal and fresh phrases are planted in the same way, so that being out of place is no sign.
"""

import random
import re
import sys
import tomllib
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from cnstudio.corpora.starter_sources import STARTERS
from cnstudio.inference.loaded import Models
from cnstudio.progress import finish
from cnstudio.reference.file import corpus_path, open_corpus
from cnstudio.scoring.derive_norms import stored_passages
from cnstudio.scoring.guard.earned_surprise import judge_choices
from cnstudio.scoring.guard.nonsense import judge_words
from cnstudio.scoring.guard.style import STOCK, StyleFile, piece_vectors
from cnstudio.scoring.measure import Measurer
from cnstudio.text.dsi_sentences import dsi_sentences
from cnstudio.text.normalise import normalise
from cnstudio.write.notes import stock_evidence
from cnstudio.write.notes.judged import Judged, judge
from tests.benchmarks import worse_writing as worse
from tests.benchmarks.disk_cache import DiskCache
from tests.benchmarks.fit_style import reference_openings, tell_apart, write_model
from tests.benchmarks.guard_texts import DEVELOPMENT
from tests.support import DATA

_EXAMPLES = tomllib.loads(Path(__file__).with_name("stock_examples.toml").read_text("utf-8"))
_IN_A_STORY, _ONE_UNTOUCHED_IN, _FOLDS, _RIDGE = 6, 2, 4, 1e-4
_FOR_A_SHORT_SENTENCE = 2  # since a false note on "The dog barked" is so plainly wrong
_CREDIT = "Fitted on model-written phrases, planted in the sources of the corpus `stories`"


class Story(NamedTuple):
    judged: Judged
    vectors: np.ndarray  # one for each word
    cliches: list[np.ndarray]  # the words of each

    @property
    def is_stock(self):
        return np.isin(np.arange(len(self.vectors)), np.concatenate([[], *self.cliches]))


def examples():
    """Each cliché is in square brackets."""
    listed = {name: worse.phrases(each) for name, each in _EXAMPLES.items()}
    parts = (DEVELOPMENT, worse.SECOND_DEVELOPMENT)
    cliches = [*listed.pop("stock"), *(each for p in parts for each in worse.listed_cliches(p))]
    bracketed = [re.sub(r".*[^.]", r"[\g<0>]", each) for each in cliches]
    return [*bracketed, *(each for own in listed.values() for each in own)]


def planted_stories():
    rng, items = random.Random(0), examples()
    hosts = [each for each in reference_openings(35) if "[" not in each and len(each) < 350]
    rng.shuffle(items)
    starts = range(0, len(items), _IN_A_STORY)
    for host, start in zip(rng.sample(hosts, len(starts)), starts, strict=True):
        sentences, person = worse.sentences_of(host), rng.choice(list(worse.PRONOUNS))
        own = [worse.in_person(each, person) for each in items[start : start + _IN_A_STORY]]
        # Endings go in first, and to different sentences, or one might close a cliché.
        first = rng.randrange(len(sentences))
        for place, phrase in enumerate(sorted(own, key=lambda each: each.endswith(".")), first):
            place %= len(sentences)
            sentences[place] = worse.with_phrase(sentences[place], phrase)
        yield normalise("".join(sentences)).text


def read(measurer, cache, bracketed):
    text = bracketed.replace("[", "").replace("]", "")
    judged = finish(judge(measurer, measurer.passage(text)))
    starts = np.array([start for start, _ in judged.words.spans])
    cliches = [
        np.flatnonzero((found.start() - 2 * n <= starts) & (starts < found.end() - 2 * n - 2))
        for n, found in enumerate(re.finditer(r"\[.*?\]", bracketed))
    ]
    return Story(judged, vectors_of(measurer, cache, judged), cliches)


def untouched_stories(measurer, cache):
    """Some reference passages, from the surprisals that the corpus holds. Few have a cliché."""
    documents = STARTERS["stories"][0](DATA)
    query = "SELECT document, max(words) AS words, surprisals FROM samples GROUP BY document"
    with closing(open_corpus(corpus_path("stories"))) as database:
        rows = list(database.query(query))[::_ONE_UNTOUCHED_IN]
    for row in rows:
        passages = stored_passages(row, documents[row["document"]], measurer)
        text, ends, surprisals, before = passages[0]
        words = judge_words(text, ends, surprisals)
        judged = Judged(text, words, judge_choices(words, before))
        yield Story(judged, vectors_of(measurer, cache, judged), [])


def vectors_of(measurer, cache, judged):
    if cache.get(key := f"Word vectors of {judged.text}".encode()) is None:
        by_sentence = word_vectors(measurer.models.word_encoder, dsi_sentences(judged.text))
        cache.put(key, stock_evidence.for_each_word(judged, by_sentence).astype(np.float32))
    return cache.get(key)


def word_vectors(encoder, sentences):
    parts = defaultdict(list)
    sentences = list(dict.fromkeys(sentences))

    def keep(part):
        parts[sentences[part.sentence]].append(piece_vectors(part.vectors))

    finish(encoder.encode(sentences, keep))
    return {each: encoder.mean_by_word(each, np.vstack(own)) for each, own in parts.items()}


def figure_model(stories):
    vectors = np.vstack([stock_evidence.mean_nearby(each.judged, each.vectors) for each in stories])
    is_stock = np.concatenate([each.is_stock for each in stories])
    about = f"Weights on a word's mean unit vector in BERT-large's layers 6 and 7. {_CREDIT}"
    return tell_apart(vectors[is_stock], vectors[~is_stock], _RIDGE, about)


def figures(folds):
    """Each story's, from a model that has not seen its clichés, as it will not have a writer's."""
    for fold in folds:
        model = figure_model([each for other in folds if other is not fold for each in other])
        for story in fold:
            yield story, story.vectors @ model.weights + model.intercept


def evidence_model(with_figures):
    """The last content word of each cliché, against those outside any."""
    ends, others = [], []
    for story, figure in with_figures:
        signs = np.column_stack(stock_evidence.signs(story.judged, figure))
        is_content = stock_evidence.content_words(story.judged)
        ends += [row for own in story.cliches for row in signs[own[is_content[own]][-1:]]]
        others += list(signs[is_content & ~story.is_stock])
    is_end = np.repeat([True, False], [len(ends), len(others)])
    weights = [1] * len(ends) + [
        _FOR_A_SHORT_SENTENCE if stock_evidence.Signs(*row).in_short_sentence else 1
        for row in others
    ]
    fitted = LogisticRegression(C=30, max_iter=2000).fit([*ends, *others], is_end, weights)
    about = f"Weights on {', '.join(stock_evidence.Signs._fields)}. {_CREDIT}."
    return StyleFile(about, round(fitted.intercept_.item(), 3), fitted.coef_[0].round(3).tolist())


def read_folds(measurer, cache):
    planted = list(planted_stories())
    kinds = [
        [read(measurer, cache, each) for each in planted],
        [read(measurer, cache, worse.run_together(each)) for each in planted],
        list(untouched_stories(measurer, cache)),
    ]
    return [[each for kind in kinds for each in kind[fold::_FOLDS]] for fold in range(_FOLDS)]


def main(cache_file):
    cache = DiskCache(cache_file)
    folds = read_folds(Measurer(Models(), cache), cache)
    write_model(STOCK, figure_model([each for fold in folds for each in fold]))
    write_model(stock_evidence.EVIDENCE, evidence_model(figures(folds)))


if __name__ == "__main__":
    main(*sys.argv[1:])
