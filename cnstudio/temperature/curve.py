"""Mean scores against temperature, and where they peak."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from cnstudio.scoring.scores import Scores, Status
from cnstudio.temperature.sweep import Sample

FEWEST_SAMPLES = 4  # at each temperature, to place a peak
FEWEST_TEMPERATURES = 3
_RESAMPLES = 2000
_INTERVAL = (2.5, 97.5)


class CurvePoint(NamedTuple):
    temperature: float
    mean: float
    low: float
    high: float


class Shape(Enum):
    TOO_FEW = auto()
    FLAT = auto()
    AT_AN_END = auto()
    PERHAPS_AT_AN_END = auto()
    PEAK = auto()


@dataclass(frozen=True)
class Peak:
    shape: Shape
    temperature: float = 0
    low: float = 0
    high: float = 0

    @property
    def is_found(self) -> bool:
        return self.shape not in (Shape.TOO_FEW, Shape.FLAT)


class Curve:
    def __init__(self, samples: Iterable[Sample]) -> None:
        self.samples: dict[float, list[Sample]] = defaultdict(list)
        for sample in sorted(samples, key=lambda each: (each.key.temperature, each.key)):
            self.samples[sample.key.temperature].append(sample)
        scored = {
            temperature: [each.scores for each in group if each.scores.status is Status.OK]
            for temperature, group in self.samples.items()
        }
        self.unscored = {each: len(self.samples[each]) - len(scored[each]) for each in scored}
        self._scored = {temperature: group for temperature, group in scored.items() if group}

    def estimates(self, measure: str) -> list[CurvePoint]:
        """Means with 95% bootstrap intervals, of the texts that could be scored."""
        return [
            CurvePoint(temperature, mean, *map(float, np.percentile(resampled, _INTERVAL)))
            for temperature, (mean, resampled) in self._bootstrap(measure, 1).items()
        ]

    def peak(self, measure: str) -> Peak:
        """The temperature with the highest mean, and where that falls in 95% of resamples."""
        points = self._bootstrap(measure, FEWEST_SAMPLES)
        # Or, part of the way through a round, the first few temperatures would pass for the range.
        is_begun = all(len(group) >= FEWEST_SAMPLES for group in self._first_stage())
        if len(points) < FEWEST_TEMPERATURES or not is_begun:
            return Peak(Shape.TOO_FEW)
        temperatures = np.array(list(points))
        means = np.array([mean for mean, _ in points.values()])
        if np.ptp(means) == 0:
            return Peak(Shape.FLAT)
        best = float(temperatures[means.argmax()])
        winners = temperatures[np.argmax([resampled for _, resampled in points.values()], axis=0)]
        low, high = map(float, np.percentile(winners, _INTERVAL, method="inverted_cdf"))
        ends = {temperatures[0], temperatures[-1]}
        shape = Shape.PERHAPS_AT_AN_END if {low, high} & ends else Shape.PEAK
        return Peak(Shape.AT_AN_END if best in ends else shape, best, low, high)

    def near_the_peak(self) -> tuple[float, ...]:
        """The best temperature by guarded CN, its neighbours, and halfway to each."""
        peak = self.peak("guarded_cn")
        if not peak.is_found:
            return ()
        temperatures = list(self.samples)
        place = temperatures.index(peak.temperature)
        near = temperatures[max(place - 1, 0) : place + 2]
        return tuple(sorted({*near, *(round((each + peak.temperature) / 2, 6) for each in near)}))

    def temperature_like(self, scores: Scores) -> float | None:
        """Where the model is as perplexing as a text, each for its length; None off the curve."""
        if "perplexity" not in scores.percentiles or len(self._scored) < 2:
            return None
        rising = np.maximum.accumulate(
            [
                np.mean([each.percentiles["perplexity"] for each in group])
                for group in self._scored.values()
            ]
        )
        own = scores.percentiles["perplexity"]
        return (
            float(np.interp(own, rising, list(self._scored)))
            if rising[0] <= own <= rising[-1]
            else None
        )

    def _first_stage(self) -> list[list[Sample]]:
        return [group for group in self.samples.values() if group[0].key.stage == 0]

    def _bootstrap(self, measure: str, fewest: int) -> dict[float, tuple[float, np.ndarray]]:
        rng, points = np.random.default_rng(0), {}
        for temperature, group in self._scored.items():
            values = np.array([v for each in group if (v := getattr(each, measure)) is not None])
            if len(values) >= fewest:
                resampled = rng.choice(values, (_RESAMPLES, len(values))).mean(axis=1)
                points[temperature] = float(values.mean()), resampled
        return points
