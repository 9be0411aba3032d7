"""Fits the models of stock phrases, on clichés that are planted or met in the reference stories.

python -m tests.benchmarks.fit_stock CACHE

Literal and fresh phrases are planted in the same way, so that being out of place is no sign.
"""

import random
import re
import sys
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from cnstudio.corpora.starter_sources import STARTERS
from cnstudio.inference.loaded import Models
from cnstudio.metrics import unit_rows
from cnstudio.progress import finish
from cnstudio.reference.documents import sample_of
from cnstudio.scoring.guard.earned_surprise import judge_choices
from cnstudio.scoring.guard.nonsense import judge_words
from cnstudio.scoring.guard.style import STOCK, StyleFile, piece_vectors
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.stock_states import ENDING_FILE, STOCK_STATE, Network
from cnstudio.text.dsi_sentences import dsi_sentences
from cnstudio.text.normalise import normalise
from cnstudio.write.notes import stock_evidence
from cnstudio.write.notes.judged import Judged
from tests.benchmarks import worse_writing as worse
from tests.benchmarks.disk_cache import DiskCache
from tests.benchmarks.fit_style import reference_openings, tell_apart, write_model
from tests.benchmarks.guard_texts import DEVELOPMENT
from tests.support import DATA

_EXAMPLES = tomllib.loads(Path(__file__).with_name("stock_examples.toml").read_text("utf-8"))
_MET, _MORE, _REVISED = (
    worse.phrases(_EXAMPLES.pop(name)) for name in ("met_in_stories", "more_stock", "revised")
)
_IN_A_STORY, _FOLDS = 6, 4
_BERT_RIDGE, _STATE_RIDGE, _SHARE_FOR_CLICHES = 1e-4, 2e-5, 0.25
_UNITS, _STEPS, _ENDS_IN_A_STEP, _OTHERS_IN_A_STEP = 128, 2000, 32, 224
_FOR_A_SHORT_SENTENCE = 2  # since a false note on "The dog barked" is so plainly wrong
_FOR_A_REVISION = 3  # and so is one on what a writer has just mended
_CREDIT = "Fitted on model-written and model-labelled phrases, in the sources of `stories`"
_ON_VECTORS = "Weights on a word's mean unit vector in BERT-large's layers 6 and 7"
_ON_STATES = "Weights on SmolLM2-135M's last state after a word, at unit length"


class Story(NamedTuple):
    judged: Judged
    vectors: np.ndarray  # BERT's, for each word
    states: np.ndarray  # the language model's
    cliches: list[np.ndarray]  # the words of each

    @property
    def is_stock(self):
        return np.isin(np.arange(len(self.vectors)), np.concatenate([[], *self.cliches]))

    def ends_and_others(self, rows):
        """Those of the last content word of each cliché, and of the content words outside any."""
        is_content = self.judged.is_content
        ends = [place for own in self.cliches for place in own[is_content[own]][-1:]]
        return rows[ends], rows[is_content & ~self.is_stock]


def in_brackets(cliches):
    return [each if "[" in each else re.sub(r".*[^.]", r"[\g<0>]", each) for each in cliches]


def examples():
    """Each cliché is in square brackets."""
    listed = {name: worse.phrases(each) for name, each in _EXAMPLES.items()}
    parts = (DEVELOPMENT, worse.SECOND_DEVELOPMENT)
    cliches = [*listed.pop("stock"), *(each for p in parts for each in worse.listed_cliches(p))]
    return [*in_brackets(cliches), *(each for own in listed.values() for each in own)]


def learnt_cliches():
    return [*_MET, *re.findall(r"\[(.*?)\]", " ".join([*examples(), *in_brackets(_MORE)]))]


def planted_stories(phrases):
    rng, items = random.Random(0), list(phrases)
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


def reference_stories(measurer):
    """The first passage of each that the corpus samples."""
    documents = STARTERS["stories"][0](DATA)
    met = re.compile(rf"\b({'|'.join(map(re.escape, _MET))})\b", re.IGNORECASE)
    for number in sample_of(documents):
        text = measurer.passages(documents[number].text)[0].text
        if "[" not in text and "]" not in text:
            yield met.sub(r"[\1]", text)


def read(measurer, cache, bracketed):
    text = bracketed.replace("[", "").replace("]", "")
    tokens = measurer.passage(text).tokens
    if (rows := cache.get(key := f"States of {text}".encode())) is None:
        found = finish(measurer.reader.predictions(tokens.ids))
        cache.put(key, rows := np.column_stack([found.surprisals, unit_rows(found.states)]))
    words = judge_words(text, tokens.last_characters, rows[:, 0])
    judged = Judged(text, words, judge_choices(words, ""))
    starts = np.array([start for start, _ in words.spans])
    cliches = [
        np.flatnonzero((found.start() - 2 * n <= starts) & (starts < found.end() - 2 * n - 2))
        for n, found in enumerate(re.finditer(r"\[.*?\]", bracketed))
    ]
    states = stock_evidence.after_each_word(judged, tokens, rows[:, 1:])
    return Story(judged, vectors_of(measurer, cache, judged), states, cliches)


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


def figure_models(stories):
    """One regression on both models' vectors, in two parts that are each 0 between the kinds."""
    rows = np.vstack(
        [stock_evidence.mean_nearby(s.judged, np.hstack([s.vectors, s.states])) for s in stories]
    )
    is_stock = np.concatenate([each.is_stock for each in stories])
    stock, others, first = rows[is_stock], rows[~is_stock], stories[0].vectors.shape[1]
    ridge = np.where(np.arange(rows.shape[1]) < first, _BERT_RIDGE, _STATE_RIDGE)
    weights = np.array(tell_apart(stock, others, ridge, "", _SHARE_FOR_CLICHES).weights)
    between = weights * (stock.mean(axis=0) + others.mean(axis=0)) / 2
    return [
        StyleFile(
            f"{about}. {_CREDIT}.",
            round(-between[part].sum().item(), 5),
            weights[part].round(5).tolist(),
        )
        for about, part in ((_ON_VECTORS, slice(first)), (_ON_STATES, slice(first, None)))
    ]


def ending_model(stories):
    """A network with one hidden layer, which finds more clichés than a regression does."""
    kinds = zip(*(each.ends_and_others(each.states) for each in stories), strict=True)
    ends, others = (torch.tensor(np.vstack(each), dtype=torch.float32) for each in kinds)
    centre, spread = others.mean(dim=0), others.std(dim=0)
    torch.manual_seed(0)
    hidden, output = torch.nn.Linear(len(centre), _UNITS), torch.nn.Linear(_UNITS, 1)
    network = torch.nn.Sequential(torch.nn.Dropout(0.3), hidden, torch.nn.ReLU(), output)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, total_steps=_STEPS)
    wanted = torch.tensor([[1.0]] * _ENDS_IN_A_STEP + [[0.0]] * _OTHERS_IN_A_STEP)
    for _ in range(_STEPS):
        drawn = ((ends, _ENDS_IN_A_STEP), (others, _OTHERS_IN_A_STEP))
        rows = torch.vstack([each[torch.randint(len(each), [count])] for each, count in drawn])
        optimiser.zero_grad()
        torch.nn.BCEWithLogitsLoss()(network((rows - centre) / spread), wanted).backward()
        optimiser.step()
        schedule.step()
    weights = hidden.weight / spread
    parts = weights.T, hidden.bias - weights @ centre, output.weight[0], output.bias
    return Network(*(each.detach().numpy() for each in parts))


def unseen_values(folds):
    """Each story's, from models to which its clichés are as new as a writer's will be."""
    for fold in folds:
        rest = [each for other in folds if other is not fold for each in other]
        (on_vectors, on_states), ending = figure_models(rest), ending_model(rest)
        for story in fold:
            yield (
                story,
                story.vectors @ on_vectors.weights + on_vectors.intercept,
                story.states @ on_states.weights + on_states.intercept,
                ending.of_each(story.states),
            )


def evidence_model(with_values):
    kinds = [
        story.ends_and_others(np.column_stack(stock_evidence.signs(story.judged, figure, ending)))
        for story, figure, ending in with_values
    ]
    ends, others = map(np.vstack, zip(*kinds, strict=True))
    is_end = np.repeat([True, False], [len(ends), len(others)])
    is_short = stock_evidence.Signs(*others.T).in_short_sentence > 0
    weights = [*[1] * len(ends), *np.where(is_short, _FOR_A_SHORT_SENTENCE, 1)]
    fitted = LogisticRegression(C=30, max_iter=2000).fit(np.vstack([ends, others]), is_end, weights)
    about = f"Weights on {', '.join(stock_evidence.Signs._fields)}. {_CREDIT}."
    return StyleFile(about, round(fitted.intercept_.item(), 3), fitted.coef_[0].round(3).tolist())


def read_folds(measurer, cache):
    kinds = [list(reference_stories(measurer))]
    for phrases, times in ((examples(), 1), (in_brackets(_MORE), 1), (_REVISED, _FOR_A_REVISION)):
        planted = list(planted_stories(phrases))
        kinds += [planted, [*map(worse.run_together, planted)]] * times
    return [
        [read(measurer, cache, each) for kind in kinds for each in kind[fold::_FOLDS]]
        for fold in range(_FOLDS)
    ]


def main(cache_file):
    cache = DiskCache(cache_file)
    folds = read_folds(Measurer(Models(), cache), cache)
    stories = [each for fold in folds for each in fold]
    np.savez(ENDING_FILE, **ending_model(stories)._asdict())
    values = list(unseen_values(folds))
    for name, model in {
        **dict(zip((STOCK, STOCK_STATE), figure_models(stories), strict=True)),
        stock_evidence.EVIDENCE: evidence_model((s, a + b, c) for s, a, b, c in values),
        stock_evidence.EVIDENCE_WITHOUT_STATES: evidence_model(
            (s, a, 0 * c) for s, a, _, c in values
        ),
    }.items():
        write_model(name, model)


if __name__ == "__main__":
    main(*sys.argv[1:])
