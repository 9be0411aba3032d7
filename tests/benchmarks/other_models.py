"""Whether guarded CN agrees better with raters under another model, encoder or corpus.

python -m tests.benchmarks.other_models CACHE LANGUAGE_MODEL.gguf ENCODER

Every variant, the default too, has the same small reference set, so that a run takes minutes.
"""

import random
import sys
from functools import cache
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from cnstudio.cli.starter_corpus import read_fiction
from cnstudio.inference import llama
from cnstudio.inference.any_encoder import AnyEncoder
from cnstudio.inference.catalogue import Role
from cnstudio.inference.language_model import Reader, tokenise
from cnstudio.inference.loaded import Models
from cnstudio.metrics import cn
from cnstudio.progress import finish
from cnstudio.reference.anchors import choose_anchors
from cnstudio.reference.norms import Norms
from cnstudio.reference.space import place_among
from cnstudio.scoring.cache import cache_key
from cnstudio.scoring.formulas import EARNED_SURPRISAL, novelty_scores
from cnstudio.scoring.guard.reading import combine_tallies, tally_passage
from cnstudio.scoring.openings import NORM_LENGTHS, opening
from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words
from tests.benchmarks.disk_cache import DiskCache
from tests.benchmarks.guard_texts import rated_sets
from tests.support import DATA

PASSAGES, FOR_NORMS, WORDS = 600, 80, 110


def remembering(store, name, measure):
    def remembered(text):
        if store.get(key := cache_key(name, text)) is None:
            store.put(key, measure(text))
        return store.get(key)

    return remembered


def reading_with(model, name, store):
    reader = Reader(model)
    surprisals = remembering(
        store, name, lambda text: finish(reader.predictions(tokenise(model, text).ids)).surprisals
    )
    return lambda text: combine_tallies(
        [tally_passage(text, tokenise(model, text).last_characters, surprisals(text))]
    )


def norms_of(read, reference):
    lengths = [length for length in NORM_LENGTHS if length <= WORDS]
    earned = [[read(opening(text, n)).earned_surprisal for n in lengths] for text in reference]
    return Norms({EARNED_SURPRISAL: dict(zip(lengths, np.array(earned).T, strict=True))})


def coherences(vectors, field):
    anchors, found = finish(choose_anchors(field)), []
    for vector in vectors:
        others = field[field @ vector < 0.9999]
        nearest = others[np.argsort(-(others @ vector))[: cn.NEIGHBOURS]]
        found.append(cn.coherence(*place_among(vector, nearest, anchors)))
    return found


def main(cache_file, gguf, encoder_name):
    store, models = DiskCache(cache_file), Models()
    encoder = cache(lambda: AnyEncoder(encoder_name, ""))
    small = reading_with(
        models.generator(models.identities[Role.LANGUAGE]), "default language model", store
    )
    large = reading_with(llama.Model(Path(gguf)), Path(gguf).name, store)
    usual = remembering(store, "default encoder", models.passage_encoder.embed)
    other = remembering(store, encoder_name, lambda text: encoder().embed(text))
    fiction = [each.text for each in read_fiction(DATA) if count_words(each.text) >= WORDS]
    fiction = [opening(text, WORDS) for text in random.Random(0).sample(fiction, PASSAGES)]
    for name, rows in rated_sets().items():
        if ", AI," in name or "SLM" in name:
            continue
        texts = [opening(normalise(text).text, 170) for text, _ in rows]  # one passage each
        variants = {
            "default": (small, usual, fiction),
            "other language model": (large, usual, fiction),
            "other encoder": (small, other, fiction),
            "the set as its corpus": (small, usual, texts),
        }
        for variant, (read, embed, reference) in variants.items():
            norms = norms_of(read, reference[:FOR_NORMS] if reference is fiction else reference)
            deltas = coherences([*map(embed, texts)], np.stack([*map(embed, reference)]))
            guarded = [
                novelty_scores(
                    read(text), delta, 0, 1, norms.quantiles(EARNED_SURPRISAL, count_words(text))
                )["guarded_cn"]
                for text, delta in zip(texts, deltas, strict=True)
            ]
            rho = spearmanr(guarded, [rating for _, rating in rows])[0]
            print(f"{name}, {variant}: ρ {rho:.3f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
