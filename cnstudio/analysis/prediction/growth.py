"""How agreement has grown with the number of ratings, and whether more would help."""

import numpy as np

from cnstudio.analysis.prediction.raters import one_rater
from cnstudio.analysis.prediction.sample import Sample
from cnstudio.analysis.stats.correlation import fisher_interval
from cnstudio.reports import apa
from cnstudio.reports.charts import Axis, Chart, Colour, Panel, Series, round_ticks
from cnstudio.reports.document import Figure, Heading, Report
from cnstudio.scoring.predicted_rating.figures import correlation
from cnstudio.scoring.predicted_rating.lab_testing import CrossValidation

# Each doubling of the ratings gains about as much as the last, or less.
_GAIN_WORTH_HAVING = 0.02
_FEWEST_TO_TELL = 90  # with fewer texts, a flat stretch is often chance


def has_enough(tested: CrossValidation, cases: int) -> bool:
    """Whether more ratings would add little. A model that has learnt nothing never has."""
    count, r = tested.predictions.shape[1], [*tested.growth.values()][-1]
    is_flat = count >= _FEWEST_TO_TELL and tested.last_gain < _GAIN_WORTH_HAVING
    return is_flat and fisher_interval(r, cases).low > 0


def add_growth(report: Report, sample: Sample, tested: CrossValidation) -> None:
    count, is_enough = len(sample.rated.ratings), has_enough(tested, sample.cases)
    report.record(last_gain=tested.last_gain, has_enough=is_enough)
    change = (
        f"Going from half of these ratings to all of them changed {apa.R} by "
        f"{'+' if round(tested.last_gain, 3) > 0 else ''}{apa.bounded(tested.last_gain, 3)}."
    )
    report.add(Heading("Would more ratings help?"))
    if is_enough:
        report.say(f"More rating no longer helps much, so you can stop. {change}")
    elif count < _FEWEST_TO_TELL:
        report.say(
            f"Keep rating, if you have more texts. It takes {_FEWEST_TO_TELL} to tell when to stop."
        )
    elif tested.last_gain >= _GAIN_WORTH_HAVING:
        report.say(f"More rating still helps. {change} Twice as many may add as much again.")
    else:
        report.say(f"The model is not learning these ratings, and more may not help. {change}")
    note = (
        "Each point is cross-validated, against the mean of all the raters. The first ones are a "
        "little high, since they share their scaling and penalties with the last."
    )
    report.add(Figure("Agreement as the ratings grow", _chart(sample, tested), note))


def _chart(sample: Sample, tested: CrossValidation) -> Chart:
    sizes, r = [*tested.growth], [*tested.growth.values()]
    across = round_ticks(0, 1.03 * sizes[-1], 6)  # or the frame would cut the last point
    ends = (across[0], across[-1])
    series = [Series(sizes, r, "first", marker="o", width=2)]
    key: list[tuple[str, Colour]] = [("●  The model", "first")]
    if found := one_rater(sample, tested.predictions[..., 0]):
        series.append(Series(ends, [found.rater.r] * 2, "second", "--", width=1.5))
        key.append(("– –  One rater with the others", "second"))
    by_length = correlation(sample.rated.texts.words, sample.rated.ratings)
    series.append(Series(ends, [by_length] * 2, "muted", ":", width=1.5))
    key.append(("···  Word count", "muted"))
    up = round_ticks(np.nanmin([0, *(y for each in series for y in each.ys)]), 1, 5)
    panel = Panel(
        Axis(ends, across, "Rated texts learnt from"),
        Axis((up[0], 1), [tick for tick in up if tick <= 1], "Agreement with the raters, r"),
        series,
    )
    return Chart([panel], (6.5, 2.9), key, has_key_above=True)
