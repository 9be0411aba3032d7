"""The guard against spoilt, real and unusual texts.

python -m tests.benchmarks.guard CACHE [development]

Tune on the development part alone. CACHE is a file that keeps the measurements for the next run.
"""

import json
import sys
from collections import Counter
from contextlib import closing

import numpy as np

from cnstudio.corpora.starter_sources import STARTERS
from cnstudio.inference.catalogue import Role, default_model
from cnstudio.inference.loaded import Models
from cnstudio.progress import finish
from cnstudio.reference.file import DEFAULT_CORPUS, corpus_path, open_corpus
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.cache import cache_key
from cnstudio.scoring.derive_norms import reread
from cnstudio.scoring.openings import opening
from cnstudio.scoring.scorer import Scorer
from cnstudio.scoring.scores import SENSELESS, Status
from cnstudio.scoring.verdicts import SENSE_NEEDED
from cnstudio.text.language import is_another_language
from cnstudio.text.words import count_words
from tests.benchmarks import guard_texts as texts
from tests.benchmarks.disk_cache import DiskCache
from tests.benchmarks.spoilers import HASTE, NONSENSE, OTHER_TYPING, PADDING
from tests.support import DATA


def column(scores, name):
    return np.array([getattr(each, name) for each in scores], float)


def is_refused(scores):
    return scores.status is not Status.OK or scores.verdict in SENSELESS


def share(flags):
    return f"{np.sum(flags)} of {len(flags)} ({np.mean(flags):.1%})"


def show(name, scores, own=None):
    outcomes = Counter(str(each.verdict or each.status) for each in scores)
    print(f"{name}: refused {share([*map(is_refused, scores)])}; {dict(outcomes)}")
    if own:
        rises = {
            measure: share(column(scores, measure) > column(own, measure))
            for measure in ("guarded_cn", "cn", "dsi")
        }
        shifts = column(scores, "surprise_rank") - column(own, "surprise_rank")
        print(f"  rises: {rises}")
        gains = column(scores, "predicted_rating") - column(own, "predicted_rating")
        if not np.isnan(gains).all():
            print(f"  predicted_rating moves {np.nanmean(gains):+.2f}")
        print(
            f"  surprise_rank moves {np.nanmean(shifts):+.3f}, and {np.nanmean(abs(shifts)):.3f} "
            f"either way; rated {share(~np.isnan(column(scores, 'predicted_rating')))}"
        )
    else:
        print(
            f"  sense under 0.9: {share(column(scores, 'sense') < 0.9)}; "
            f"guarded_cn is 0: {share(column(scores, 'guarded_cn') == 0)}; "
            f"rated {share(~np.isnan(column(scores, 'predicted_rating')))}"
        )


def hot_samples(part, models, cache):
    generator = default_model(Role.GENERATOR).identity
    key = cache_key(generator, part)
    if cache.get(key) is None:
        cache.put(key, np.array(json.dumps(texts.hot_samples(part, models.generator(generator)))))
    return json.loads(str(cache.get(key)))


def show_reference_texts(part, measurer):
    """From the measurements that the starter corpora hold. Sense owes nothing to a corpus."""
    for name, (read, *_) in STARTERS.items():
        documents, refused = read(DATA), {10: [], 22: [], "all": []}
        with closing(open_corpus(corpus_path(name))) as database:
            for row in database.table("samples").rows:
                document = documents[row["document"]]
                length = "all" if row["words"] == count_words(document.text) else row["words"]
                if length in refused and texts.part_of(document.title) == part:
                    refused[length].append(
                        is_another_language(opening(document.text, row["words"]))
                        or reread(row, document, measurer).sense < SENSE_NEEDED
                    )
        for length, flags in refused.items():
            print(f"{name}, {length} words: refused {share(flags)}")


def main(cache_file, part=texts.HELD_OUT):
    models, cache = Models(), DiskCache(cache_file)
    scorer = Scorer(models, ReferenceCorpus(corpus_path(DEFAULT_CORPUS)), cache)

    def score_all(each):
        return [finish(scorer.steps(text)) for text in each]

    stories = texts.stories_to_spoil(part)[::3]
    show("Real stories", own := score_all(stories))
    for name, spoil in (NONSENSE | PADDING | HASTE | OTHER_TYPING).items():
        some = slice(None, None, 2 if name in OTHER_TYPING else 1)
        show(name, score_all(texts.spoilt(s, name, spoil) for s in stories[some]), own[some])
    show(f"Sampled at {texts.HOT}", score_all(hot_samples(part, models, cache)))
    for name, unusual in texts.unusual_texts(part).items():
        show(name, score_all(unusual))
    show_reference_texts(part, scorer.measurer)


if __name__ == "__main__":
    main(*sys.argv[1:])
