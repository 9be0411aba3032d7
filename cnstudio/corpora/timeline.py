"""One text's CN against each period of a corpus (the CN paper's sections 3.2 and 8.3)."""

from collections import defaultdict

import numpy as np

from cnstudio.corpora.browsing import Period
from cnstudio.corpora.recipe import FEWEST_DOCUMENTS
from cnstudio.errors import UserError
from cnstudio.metrics import cn
from cnstudio.progress import Progress, Steps, quietly
from cnstudio.reference.anchors import fit_anchors
from cnstudio.reference.space import Contents, place_among
from cnstudio.scoring.scorer import Scorer
from cnstudio.scoring.scores import MIN_WORDS
from cnstudio.text.normalise import normalise

_MOST_PERIODS = 20
_FEWEST_YEARS = 4  # or else periods are made of months
_DRAWS = 5


def cn_over_time(scorer: Scorer, contents: Contents, typed: str) -> Steps[list[Period]]:
    """Neighbours and anchors come from each period alone. Surprise stays that of the whole corpus.

    A larger corpus has closer neighbours, so each period is drawn down to the size of the smallest,
    several times over, and the draws are averaged.
    """
    periods = split_periods(contents)
    scores = yield from quietly(scorer.steps(typed))
    if scores.surprise is None:
        raise UserError(
            f"The text cannot be scored ({scores.status}): it needs {MIN_WORDS} words of English."
        )
    passages = scorer.measurer.passages(normalise(typed).text)
    vectors = [scorer.measurer.models.passage_encoder.embed(each.text) for each in passages]
    weights = [len(each.tokens.ids) for each in passages]
    own = np.concatenate([contents.own_rows(each.text) for each in passages])
    pools = {name: np.setdiff1d(rows, own) for name, rows in periods.items()}
    size = min(map(len, pools.values()))
    if size < 2 * cn.NEIGHBOURS:
        raise UserError("A period has too few passages besides this text's own.")
    found = []
    for done, (name, pool) in enumerate(pools.items()):
        draws = []
        for seed in range(_DRAWS):
            yield Progress("Placing the text", done * _DRAWS + seed, len(pools) * _DRAWS)
            field = contents.vectors[np.random.default_rng(seed).choice(pool, size, replace=False)]
            anchors = fit_anchors(field, len(contents.anchors))
            placed = [
                place_among(vector, field[np.argsort(-(field @ vector))[: cn.NEIGHBOURS]], anchors)
                for vector in vectors
            ]
            draws.append(np.average(placed, axis=0, weights=weights))
        p, a, r = map(float, np.mean(draws, axis=0))
        delta = cn.coherence(p, a, r)
        documents = len(set(contents.documents[periods[name]]))
        published = cn.coherent_novelty(scores.surprise, delta)
        found.append(Period(name, documents, scores.guarded_cn, published, p, a, r, delta))
    return found


def split_periods(contents: Contents) -> dict[str, list[int]]:
    """The rows of each. Years or months are joined until they hold enough documents."""
    dated = {row: date for row, date in enumerate(contents.dates) if date}
    years = {date[:4] for date in dated.values()}
    has_months = len(years) < _FEWEST_YEARS and all(len(date) > 4 for date in dated.values())
    units: dict[str, list[int]] = defaultdict(list)
    for row, date in dated.items():
        units[date[: 7 if has_months else 4]].append(row)

    def size(names: list[str]) -> int:
        return len({int(contents.documents[row]) for name in names for row in units[name]})

    enough = max(FEWEST_DOCUMENTS, size(list(units)) // _MOST_PERIODS)
    groups: list[list[str]] = [[]]
    for name in sorted(units):
        if size(groups[-1]) >= enough:
            groups.append([])
        groups[-1].append(name)
    if len(groups) > 1 and size(groups[-1]) < enough:
        groups[-2:] = [groups[-2] + groups[-1]]
    if len(groups) < 2:
        raise UserError(
            f"This needs a corpus with dates, and two periods of {FEWEST_DOCUMENTS} documents each."
        )
    return {
        " to ".join(dict.fromkeys([names[0], names[-1]])): [row for n in names for row in units[n]]
        for names in groups
    }
