"""Guarded CN against worse and better writing, and changes that should not matter.

python -m tests.benchmarks.headline CACHE [development]

Tune on the development part alone. CACHE is a file that keeps the measurements for the next run.
"""

import sys
from collections import Counter

import numpy as np

from cnstudio.inference.loaded import Models
from cnstudio.progress import finish
from cnstudio.reference.file import DEFAULT_CORPUS, corpus_path
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.scorer import Scorer
from tests.benchmarks import headline_texts as texts
from tests.benchmarks.disk_cache import DiskCache
from tests.benchmarks.guard import share
from tests.benchmarks.guard_texts import HELD_OUT, spoilt
from tests.support import data_rows


def main(cache_file, part=HELD_OUT):
    corpus = ReferenceCorpus(corpus_path(DEFAULT_CORPUS))
    scorer = Scorer(Models(), corpus, DiskCache(cache_file))

    def score(text):
        return finish(scorer.steps(text))

    def percentile(text):
        return score(text).percentiles["guarded_cn"]

    def moves(pairs):
        return np.array([percentile(after) - percentile(before) for before, after in pairs])

    stories = texts.stories(part)
    for name, spoil in texts.worsenings(part).items():
        moved = moves((story, spoilt(story, name, spoil)) for story in stories)
        print(f"{name}: rises by over 3 in {share(moved > 3)}; mean {moved.mean():+.1f}")
    print(f"The professional's version is higher in {share(moves(texts.revisions(part)) > 0)}")
    for name, limit, pairs in (
        ("Three words added", 8, texts.with_three_words(part, 40)),
        ("Gaining a passage", 8, texts.gaining_a_passage(part, 30, scorer.measurer.passage_spans)),
        ("Another name", 5, texts.with_another_name(part, 40)),
    ):
        moved = abs(moves(pairs))
        print(f"{name}: mean {moved.mean():.1f}, most {moved.max():.1f}; ", end="")
        print(f"over {limit} in {share(moved > limit)}")
    for name, own in texts.source_texts(part, 40).items():
        spread = np.percentile([*map(percentile, own)], [0, 10, 50, 90, 100]).round()
        print(f"{name}, {len(own)} texts: lowest, tenth, median, ninth tenth, highest {spread}")

    for name, own in texts.outside_stories(part).items():
        print(f"{name}: {dict(Counter(str(score(text).verdict) for text in own))}")
    gaps = {}
    for paragraphs in texts.long_texts(part, 8):
        apart = [score(text).percentiles for text in paragraphs]
        for name, whole in score("\n\n".join(paragraphs)).percentiles.items():
            gaps.setdefault(name, []).append(whole - np.mean([each[name] for each in apart]))
    for name, gap in gaps.items():
        print(f"Joined less apart, {name}: mean {np.mean(gap):+.1f}, most {max(gap, key=abs):+.1f}")
    for row in data_rows("one-scene-many-ways.csv"):
        scores = score(row["text"])
        print(f"{row['name']}: {scores.percentiles['guarded_cn']:.1f}, {scores.verdict}")


if __name__ == "__main__":
    main(*sys.argv[1:])
