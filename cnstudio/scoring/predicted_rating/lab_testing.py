"""How well a lab's model does on texts that it was not fitted to."""

from typing import NamedTuple

import numpy as np
from sklearn.model_selection import GroupKFold

from cnstudio.metrics import Floats
from cnstudio.progress import Progress, Steps
from cnstudio.scoring.predicted_rating.figures import correlation
from cnstudio.scoring.predicted_rating.lab_fitting import Fit, Rated

FOLDS = 10
# Many texts give steady figures from fewer fits, and each fit takes longer.
_FOLDS_FOR_MANY, _MANY = 5, 1000
_MOST_REPEATS, _TEXTS_IN_ALL_REPEATS = 10, 1500
_SMALLEST_SAMPLE = 20


class CrossValidation(NamedTuple):
    folds: int
    predictions: Floats  # for each repeat and text: the rating and its limits
    unlike: list[str]  # how each text is unlike its fold's rated ones, in the first repeat
    growth: dict[int, float]  # Pearson's r, by the number of texts learnt from
    last_gain: float  # in r, from half of the texts to all


class OtherPrompts(NamedTuple):
    """Each text's results from a model that saw no answer to its prompt."""

    predictions: Floats
    unlike: list[str]


def cross_validate(rated: Rated) -> Steps[CrossValidation]:
    count = len(rated.ratings)
    folds = _FOLDS_FOR_MANY if count > _MANY else FOLDS
    repeats = int(np.clip(_TEXTS_IN_ALL_REPEATS // count, 1, _MOST_REPEATS))
    shares = 0.5 ** np.arange(0, max(np.log2(count / _SMALLEST_SAMPLE), 1.1), 0.5)[::-1]
    predictions, unlike = np.empty((repeats, count, 3)), np.empty((repeats, count), object)
    from_fewer = np.empty((len(shares), repeats, count))
    for repeat in range(repeats):
        dealer = GroupKFold(folds, shuffle=True, random_state=repeat)
        for fold, (kept, out) in enumerate(dealer.split(rated.authors, groups=rated.authors)):
            yield Progress("Cross-validating", repeat * folds + fold, repeats * folds)
            fit, held = Fit(rated.at(kept), repeat * folds + fold), rated.texts.at(out)
            model = fit.model()
            predictions[repeat, out] = model.predict(held)
            unlike[repeat, out] = model.differences(held)
            counts = np.ceil(shares * len(kept)).astype(int).tolist()
            from_fewer[:, repeat, out] = np.clip(fit.from_fewer(held, counts), *model.scale)
    r = [float(np.mean([correlation(row, rated.ratings) for row in each])) for each in from_fewer]
    sizes = np.rint(shares * count * (folds - 1) / folds).astype(int).tolist()
    growth = dict(zip(sizes, r, strict=True))
    return CrossValidation(folds, predictions, unlike[0].tolist(), growth, r[-1] - r[-3])


def hold_out_prompts(rated: Rated, prompts: np.ndarray, fewest: int) -> Steps[OtherPrompts]:
    """A prompt's texts get NaN if the other prompts have fewer than `fewest`."""
    predictions, unlike = np.full((len(prompts), 3), np.nan), np.full(len(prompts), "", object)
    names = [name for name in dict.fromkeys(prompts) if np.sum(prompts != name) >= fewest]
    for done, name in enumerate(names):
        yield Progress("Holding out each prompt", done, len(names))
        is_held = prompts == name
        model, held = Fit(rated.at(~is_held)).model(), rated.texts.at(is_held)
        predictions[is_held], unlike[is_held] = model.predict(held), model.differences(held)
    return OtherPrompts(predictions, unlike.tolist())
