"""A corpus's topics: k-means centroids, their number chosen by silhouette."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from cnstudio.metrics import Floats, unit_rows
from cnstudio.progress import Progress, Steps

# Text embeddings have a weak silhouette, which left to itself picks two or three broad clusters.
_ANCHOR_COUNTS = (8, 12, 16, 24, 32, 48, 64)
_FEWEST_IN_A_TOPIC = 10  # on average; with fewer, a text would be most of its own anchor
_SILHOUETTE_SAMPLE = 5000
_TRIAL_SAMPLE = 12_000


def choose_anchors(vectors: Floats) -> Steps[Floats]:
    trial = vectors
    if len(vectors) > _TRIAL_SAMPLE:
        trial = np.random.default_rng(0).choice(vectors, _TRIAL_SAMPLE, replace=False)
    counts = sorted({_affordable_count(count, len(trial)) for count in _ANCHOR_COUNTS})
    fits = []
    for done, count in enumerate(counts):
        yield Progress("Finding topics", done, len(counts))
        fit = KMeans(count, n_init=3, random_state=0).fit(trial)
        silhouette = silhouette_score(
            trial, fit.labels_, metric="cosine", sample_size=_SILHOUETTE_SAMPLE, random_state=0
        )
        fits.append((silhouette, fit.cluster_centers_))
    _, centres = max(fits, key=lambda fit: fit[0])
    if trial is not vectors:
        yield None
        centres = KMeans(len(centres), init=centres, n_init=1).fit(vectors).cluster_centers_
    return unit_rows(centres)


def fit_anchors(vectors: Floats, count: int) -> Floats:
    count = _affordable_count(count, len(vectors))
    return unit_rows(KMeans(count, n_init=1, random_state=0).fit(vectors).cluster_centers_)


def _affordable_count(wanted: int, passages: int) -> int:
    return max(min(wanted, passages // _FEWEST_IN_A_TOPIC), 2)
