"""A lab's own rating model on three rated sets: agreement, choosing texts, stopping, and speed.

python -m tests.benchmarks.own_raters CACHE [agreement] [small] [choosing] [stopping] [speed]
"""

import sys
import time
from dataclasses import replace

import numpy as np
from sklearn.model_selection import GroupShuffleSplit

from cnstudio.analysis.dataset import read_dataset
from cnstudio.analysis.prediction.fit import fit_to_raters
from cnstudio.analysis.prediction.growth import has_enough
from cnstudio.analysis.prediction.sample import measure_sample
from cnstudio.analysis.report_files import report_messages
from cnstudio.analysis.requests import FEWEST_RATED, RatingFit
from cnstudio.inference.catalogue import Role
from cnstudio.inference.loaded import Models
from cnstudio.progress import finish
from cnstudio.scoring.cache import cache_key
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.predicted_rating.figures import agreement
from cnstudio.scoring.predicted_rating.lab_fitting import Fit
from cnstudio.scoring.predicted_rating.lab_model import predictors
from cnstudio.scoring.predicted_rating.lab_testing import cross_validate
from cnstudio.scoring.predicted_rating.profiling import measure_profile
from tests.benchmarks.disk_cache import DiskCache
from tests.support import data_file

SETS = {
    "dsi-study1.csv": [f"StoryRater{n}" for n in range(1, 6)],
    "assisted-writing.csv": [f"rater_{n}" for n in range(1, 6)],
    "problem-solutions.csv": ["originality"],
}
SIZES = (10, 15, 20, 30, 45, 60, 90, 120, 180, 270, 400, 600, 900)


class Remembering(Measurer):
    """Stands in for an analysis's session, and keeps the embeddings in the cache too."""

    def __init__(self, cache):
        super().__init__(Models(), cache)
        self.cache, self.measured = cache, {}

    def embedding(self, passage):
        yield from ()

    def vector(self, text):
        key = cache_key("embedding", self.models.identities[Role.ENCODER], text)
        if (vector := self.cache.get(key)) is None:
            self.cache.put(key, vector := super().vector(text))
        return vector

    def profiles(self, texts, activity):
        for text in set(texts) - set(self.measured):
            self.measured[text] = yield from measure_profile(self, text)
        return [self.measured[text] for text in texts]


def tested_on(held, learnt_from):
    predictions = Fit(learnt_from).model().predict(held.texts)
    found = agreement(predictions[None], held.ratings, held.texts.words)
    return found.r, found.coverage


def splits(rated, count):
    """A pool of texts in random order, and three in ten of the writers held out."""
    dealer = GroupShuffleSplit(count, test_size=0.3, random_state=0)
    for seed, (pool, held) in enumerate(dealer.split(rated.authors, groups=rated.authors)):
        yield rated.at(np.random.default_rng(seed).permutation(pool)), rated.at(held)


def first(pool, count):
    return pool.at(np.arange(count))


def most_informative(pool, count):
    """Each next text is the one whose rating would most reduce the doubt about all the others."""
    texts = pool.texts
    terms, *blocks = predictors(texts, [each.mean(axis=0) for each in texts.vectors])
    blocks = [each - each.mean(axis=0) for each in (terms / terms.std(axis=0), *blocks)]
    doubt = sum(each @ each.T / np.sum(each**2) * len(each) for each in blocks) * 0.4
    doubt, chosen = doubt.astype(np.float32), []
    for _ in range(count):
        gains = np.einsum("ij,ij->j", doubt, doubt) / (1 + doubt.diagonal())
        gains[chosen] = -1
        chosen.append(best := gains.argmax())
        doubt -= np.outer(doubt[best], doubt[best] / (1 + doubt[best, best]))
    return pool.at(np.array(chosen))


def show_agreement(table, request, session):
    report = finish(fit_to_raters(table, request, session))
    print(*report_messages(report), sep="\n")
    print({name: round(value, 3) for name, value in report.statistics.items()})


def show_small(rated):
    found = np.array([tested_on(held, first(pool, 100)) for pool, held in splits(rated, 50)])
    r, coverage = found.mean(axis=0)
    print(f"Fitted on 100: r {r:.3f} (SD {found[:, 0].std():.3f}), coverage {coverage:.3f}")


def show_choosing(rated):
    whole, found = [], {"at random": [], "most informative": []}
    sizes = [size for size in SIZES if size < 0.6 * len(rated.ratings)]
    for pool, held in splits(rated, 30 if len(rated.ratings) < 1000 else 6):
        whole.append(tested_on(held, pool)[0])
        for way, order in zip(found, (pool, most_informative(pool, sizes[-1])), strict=True):
            found[way].append([tested_on(held, first(order, size)) for size in sizes])
    print(f"All the pool: r {np.mean(whole):.3f}. Sizes: {sizes}")
    for way, figures in found.items():
        r, coverage = np.mean(figures, axis=0).T
        needed = np.interp(0.95 * np.mean(whole), np.maximum.accumulate(r), sizes, right=np.nan)
        print(f"  {way}: {needed:.0f} ratings reach 95%\n    r {r.round(3)}")
        print(f"    coverage {coverage.round(3)}")


def show_stopping(rated):
    """The judge's rounds grow by half, to keep this short."""
    for pool, held in splits(rated, 5):
        count, most = 3 * FEWEST_RATED, len(pool.ratings)
        while count < most:
            some = first(pool, count)
            if has_enough(finish(cross_validate(some)), len({*some.authors})):
                break
            count = min(count * 3 // 2, most)
        share = tested_on(held, first(pool, count))[0] / tested_on(held, pool)[0]
        print(f"  Stopped at {count} of {most}, with {share:.1%} of the full fit's r")


def show_speed(session):
    """The solutions and some of the assisted texts, since no one set is so large."""
    solutions, more = (read_dataset(data_file(name)) for name in reversed([*SETS][1:]))
    rows = [[*pair] for pair in zip(solutions.texts, solutions.cells("originality"), strict=True)]
    rows += [[text, "0"] for text in more.texts[: 2500 - len(rows)]]
    table = replace(
        solutions, columns=["text", "rating"], rows=rows, row_numbers=[*range(len(rows))]
    )
    request = RatingFit(("rating",))
    rated = finish(measure_sample(table, request, session)).rated
    for name, work in (
        ("One fit", lambda: Fit(rated).model()),
        (
            "With cross-validation and report",
            lambda: finish(fit_to_raters(table, request, session)),
        ),
    ):
        wall, processor = time.perf_counter(), time.process_time()
        work()
        spent = time.perf_counter() - wall, time.process_time() - processor
        print(f"{name}, {len(rated.ratings)} texts: {spent[0]:.1f} s, {spent[1]:.1f} s of CPU")


def main(cache_file, *parts):
    session = Remembering(DiskCache(cache_file))
    shows = {"small": show_small, "choosing": show_choosing, "stopping": show_stopping}
    parts = parts or ("agreement", *shows, "speed")
    for name, criteria in SETS.items() if {*parts} - {"speed"} else ():
        print(name)
        table, request = read_dataset(data_file(name)), RatingFit(tuple(criteria))
        if "agreement" in parts:
            show_agreement(table, request, session)
        for part in filter(shows.get, parts):
            shows[part](finish(measure_sample(table, request, session)).rated)
    if "speed" in parts:
        show_speed(session)


if __name__ == "__main__":
    main(*sys.argv[1:])
