"""A corpus's passages, flattened onto a plane that keeps its topics apart."""

import numpy as np

from cnstudio.corpora.browsing import Topic
from cnstudio.reference.space import Contents

_MOST_POINTS = 4000
_TYPICAL_TITLES = 5


def map_topics(contents: Contents) -> list[Topic]:
    """The largest first. The axes are the anchors' first two principal components."""
    vectors, anchors = contents.vectors, contents.anchors
    middle = anchors.mean(axis=0)
    # Two anchors span only a line, and some passages then supply the second direction.
    spanning = np.vstack([anchors - middle, (vectors[:100] - middle) / 100])
    axes = np.linalg.svd(spanning, full_matrices=False).Vh[:2].T
    cosines = vectors @ anchors.T
    nearest = cosines.argmax(axis=1)
    is_drawn = np.random.default_rng(0).permutation(len(vectors)) < _MOST_POINTS
    topics = []
    for number in np.unique(nearest):
        rows = np.flatnonzero(nearest == number)
        places = (vectors[rows] - middle) @ axes
        closest = rows[np.argsort(-cosines[rows, number])]
        typical = dict.fromkeys(contents.credits[row][0] for row in closest[:100])
        topics.append(
            Topic(
                contents.keywords[number],
                len(rows) / len(vectors),
                list(typical)[:_TYPICAL_TITLES],
                (float(places[:, 0].mean()), float(places[:, 1].mean())),
                places[is_drawn[rows]],
                [contents.credits[row][0] for row in rows[is_drawn[rows]]],
            )
        )
    return sorted(topics, key=lambda topic: -topic.share)
