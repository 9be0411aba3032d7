"""The surprise-coherence plane of the CN paper's Figure 1, for the screen and for reports."""

from collections.abc import Iterable

import numpy as np

from cnstudio.metrics import cn
from cnstudio.reference.norms import Norms
from cnstudio.reports.charts import Axis, Panel, Series, vertical_lines
from cnstudio.scoring.scores import Scores

_CLOUD_POINTS = 400
_CONTOURS = (80, 90, 97)  # percentiles of published CN, which is 0 for most texts
# The axes' titles and the corners' words. The verdict does not rest on published S, and to a writer
# it would read as a grade.
_PUBLISHED = "Published surprise S", "Likeness σ(Δ)", ("", "")
_GUARDED = "Surprise rank", "Likeness to the corpus", ("conventional", "creative")
_PLAIN = "Unexpected words", "Likeness to the others", ("familiar", "fresh")


def places(texts: Iterable[Scores], *, published: bool = False) -> tuple[list[float], list[float]]:
    """Where the texts lie: across, and up."""
    listed = list(texts)
    xs = [(each.surprise if published else each.surprise_rank) or 0 for each in listed]
    return xs, [cn.squash(each.coherence or 0) for each in listed]


def describe_place(scores: Scores, *, published: bool = False) -> str:
    (x,), (y,) = places([scores], published=published)
    return f"This text: surprise {x:.2f}, coherence {y:.3f}"


def plane(
    norms: Norms, words: int, highest: float, *, published: bool = False, is_plain: bool = False
) -> Panel:
    """The reference texts of that length and the lines among them, with room up to `highest`."""
    across, up, corners = _PUBLISHED if published else _PLAIN if is_plain else _GUARDED
    top = max(highest, cn.squash(float(norms.quantiles("coherence", norms.longest)[-3]))) * 1.12
    step = 0.05 if top < 0.3 else 0.1 if top < 0.6 else 0.2
    lines = _contours(norms, words) if published else [_median(norms, words, top)]
    return Panel(
        Axis((-0.03, 1.03), (0, 0.5, 1), across),
        Axis((0, top), np.arange(0, top * 0.95, step).tolist(), up),
        [_cloud(norms, words, published), *lines],
        corners=corners,
    )


def _cloud(norms: Norms, words: int, published: bool) -> Series:
    surprise = norms.scores_near("surprise" if published else "surprise_rank", words)
    # Spread evenly through the corpus, which is stored source by source.
    chosen = np.unique(np.linspace(0, len(surprise) - 1, _CLOUD_POINTS).astype(int))
    ys = [*map(cn.squash, norms.scores_near("coherence", words)[chosen].tolist())]
    return Series(surprise[chosen].tolist(), ys, "first", "", "o", size=3.5, opacity=0.28)


def _median(norms: Norms, words: int, top: float) -> Series:
    """The verdict changes at the median of surprise rank, whatever the likeness."""
    middle = float(np.median(norms.quantiles("surprise_rank", words)))
    return vertical_lines([middle], (0, top))._replace(colour="muted")


def _contours(norms: Norms, words: int) -> list[Series]:
    xs = np.geomspace(0.005, 1, 60)
    levels = np.percentile(norms.quantiles("cn", words), _CONTOURS)
    return [Series(xs.tolist(), (level / xs).tolist(), "faded", "--") for level in levels]
