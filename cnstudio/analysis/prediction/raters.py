"""How well one rater agrees with the others, which is the mark for a model to reach."""

from statistics import fmean
from typing import NamedTuple

import numpy as np

from cnstudio.analysis.prediction.sample import Sample
from cnstudio.analysis.validation.faults import FEWEST_TEXTS
from cnstudio.analysis.validation.selection import means_of_others
from cnstudio.metrics import Floats
from cnstudio.scoring.predicted_rating.figures import correlation, correlation_beyond_length


class Match(NamedTuple):
    texts: int
    r: float
    r_beyond_length: float


class OneRater(NamedTuple):
    rater: Match  # with the mean of the others
    model: Match  # with those same means, on the same texts


def one_rater(sample: Sample, predicted: Floats) -> OneRater | None:
    """Means over the raters who share enough texts with others. `predicted` has each repeat."""
    ratings, words, found = sample.selection.ratings(), sample.rated.texts.words, []
    for name, others in zip(ratings, means_of_others(ratings), strict=True):
        own = ratings[name].to_numpy()
        shared = ~np.isnan(own + others)
        if shared.sum() >= FEWEST_TEXTS:
            pair = [
                match(each[:, shared], others[shared], words[shared])
                for each in (own[None], predicted)
            ]
            found.append(pair)
    found = [pair for pair in found if not np.isnan(pair[0].r)]
    if not found:
        return None
    count = round(fmean(rater.texts for rater, _ in found))
    return OneRater(*(Match(count, r, beyond) for _, r, beyond in np.mean(found, axis=0).tolist()))


def match(repeats: Floats, ratings: Floats, words: Floats) -> Match:
    return Match(
        len(ratings),
        fmean(correlation(each, ratings) for each in repeats),
        fmean(correlation_beyond_length(each, ratings, words) for each in repeats),
    )
