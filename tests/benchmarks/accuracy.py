"""The scores against the reference implementations, the raters and spoilt texts.

python -m tests.benchmarks.accuracy
"""

import random
from collections import Counter
from itertools import pairwise

import numpy as np
from scipy.stats import pearsonr, spearmanr

from cnstudio.corpus.file import DEFAULT_CORPUS, corpus_path
from cnstudio.corpus.reference import ReferenceCorpus
from cnstudio.inference.loaded import Models
from cnstudio.progress import finish
from cnstudio.scoring.cache import MemoryCache
from cnstudio.scoring.scorer import Scorer
from cnstudio.text.normalise import normalise
from cnstudio.text.sentences import sentence_starts
from tests.support import data_rows, random_words, shuffled, with_typos
from tests.yardsticks import reference_embeddings, reference_perplexities


def shuffled_by_sentence(text, rng):
    starts = [0, *sentence_starts(text), len(text)]
    return " ".join(shuffled(text[start:end], rng) for start, end in pairwise(starts))


SPOILERS = {
    "all words shuffled": shuffled,
    "each sentence shuffled": shuffled_by_sentence,
    "random words": lambda text, rng: random_words(len(text.split()), rng),
    "typos": with_typos,
}


def column(scores, name):
    return np.array([getattr(each, name) for each in scores])


def against_yardsticks(name, texts, scores, models):
    errors = column(scores, "perplexity") / reference_perplexities(texts) - 1
    ours = np.stack([models.passage_encoder.embed(text) for text in texts])
    cosine = np.sum(ours * reference_embeddings(texts), axis=1).min()
    print(
        f"{name}, {len(texts)} texts: perplexity off by {np.abs(errors).mean():.2%} on average "
        f"(signed {errors.mean():+.2%}, at most {np.abs(errors).max():.2%}); cosine ≥ {cosine:.7f}"
    )


def main():
    models = Models()
    scorer = Scorer(models, ReferenceCorpus(corpus_path(DEFAULT_CORPUS)), MemoryCache())

    def score_all(texts):
        return [finish(scorer.steps(text)) for text in texts]

    rows = data_rows("dsi-study1.csv")
    stories = [normalise(row["Story"]).text for row in rows]
    own = score_all(stories)
    script = [float(row["DSI_script_rerun"]) for row in rows]
    print(f"DSI differs from the script by at most {np.abs(column(own, 'dsi') - script).max():.1e}")
    ratings = [float(row["StoryRaterMean"]) for row in rows]
    for name in ("dsi", "words", "guarded_cn", "surprise_rank", "perplexity", "cn"):
        r, rho = (test(column(own, name), ratings)[0] for test in (pearsonr, spearmanr))
        print(f"{name} with the raters: Pearson {r:.3f}, Spearman {rho:.3f}")
    print(f"real stories: {dict(Counter(map(str, column(own, 'verdict'))))}")
    print(f"  sense is 1 in {np.sum(column(own, 'sense') == 1)}")
    print(f"  cn is 0 in {np.sum(column(own, 'cn') == 0)}")
    print(f"  guarded_cn is 0 in {np.sum(column(own, 'guarded_cn') == 0)}")

    for name, spoil in SPOILERS.items():
        rng = random.Random(0)
        spoilt = score_all([spoil(story, rng) for story in stories])
        higher = {
            measure: int(np.sum(column(spoilt, measure) > column(own, measure)))
            for measure in ("guarded_cn", "cn", "dsi")
        }
        shift = np.mean(column(spoilt, "surprise_rank") - column(own, "surprise_rank"))
        print(f"{name}: {dict(Counter(map(str, column(spoilt, 'verdict'))))}")
        print(f"  above the story's own: {higher}; mean surprise_rank {shift:+.3f}")

    against_yardsticks("Study 1", stories, own, models)
    passages = [normalise(row["text"]).text for row in data_rows("fiction-passages.csv")[::30]]
    passages = [text for text in passages if models.passage_encoder.fits(text)]
    against_yardsticks("fiction", passages, score_all(passages), models)


if __name__ == "__main__":
    main()
