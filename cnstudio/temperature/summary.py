"""What an experiment shows: in words, and as a table."""

import math
from itertools import takewhile

from cnstudio.files.cells import Cell
from cnstudio.inference.cores import ON_GPU
from cnstudio.scoring.columns import (
    LEADING_COLUMNS,
    PROVENANCE_COLUMNS,
    provenance_cells,
    score_cells,
)
from cnstudio.temperature.curve import FEWEST_SAMPLES, FEWEST_TEMPERATURES, Curve, Peak, Shape
from cnstudio.temperature.store import Experiment
from cnstudio.temperature.sweep import Sample

_SETTINGS = (
    "generator",
    "prompt",
    "continues",
    "max_tokens",
    "sweep_seed",
    "top_k",
    "top_p",
    "min_p",
)
COLUMNS = (
    "temperature",
    "seed",
    "text",
    *LEADING_COLUMNS,
    *PROVENANCE_COLUMNS,
    "stage",
    "round",
    "tokens",
    "ended",
    *_SETTINGS,
)
_TOO_FEW = (
    f"There are too few samples to place a peak: it takes {FEWEST_TEMPERATURES} temperatures "
    f"with {FEWEST_SAMPLES} scored texts each."
)


def in_plain_words(curve: Curve) -> str:
    """It says only what these samples show."""
    peak = curve.peak("guarded_cn")
    if peak.shape is Shape.TOO_FEW:
        return _TOO_FEW
    if peak.shape is Shape.FLAT:
        return "No temperature gives fresher writing than another."
    said = [f"This model's writing is freshest at a temperature of {peak.temperature:g}."]
    if peak.shape is Shape.AT_AN_END:
        said.append("That is an end of the range that was tried, so try beyond it.")
    elif peak.low < peak.high:
        span = f"from {peak.low:g} to {peak.high:g}"
        said.append(f"With more texts the peak could turn out anywhere {span}.")
    sense = curve.estimates("sense")
    if too_hot := list(takewhile(lambda point: point.mean < 0.5, reversed(sense))):
        said.append(f"At {too_hot[-1].temperature:g} and above, most of it stops making sense.")
    return " ".join(said)


def best_temperature(curve: Curve) -> str:
    peak = curve.peak("guarded_cn")
    return {
        Shape.TOO_FEW: _TOO_FEW,
        Shape.FLAT: "Guarded CN is the same at every temperature, so there is no peak.",
        Shape.AT_AN_END: (
            f"Guarded CN has no peak inside this range: it is highest at its end, {_where(peak)}."
        ),
        Shape.PERHAPS_AT_AN_END: (
            f"Guarded CN is highest at {_where(peak)}. "
            "That reaches an end of the range, so there may be no peak inside it."
        ),
        Shape.PEAK: f"Guarded CN peaks at {_where(peak)}.",
    }[peak.shape]


def papers_claim(curve: Curve) -> str:
    """Judged on published CN alone: the guarded peak is no evidence for the paper."""
    peak, claim = curve.peak("cn"), "The paper's claim, that CN peaks between 0 and 1,"
    if peak.shape is Shape.TOO_FEW:
        return f"{claim} cannot be judged yet."
    if peak.shape is Shape.FLAT:
        return f"Published CN is the same at every temperature. {claim} cannot be judged."
    # The true peak may lie anywhere short of the next temperature that was tried.
    below = max((each for each in curve.samples if each < peak.low), default=0)
    above = min((each for each in curve.samples if each > peak.high), default=math.inf)
    if below >= 1 > min(curve.samples):
        verdict = "fails here"
    elif peak.shape is Shape.PEAK and above <= 1:
        verdict = "holds here"
    else:
        verdict = "is not settled by these samples"
    return f"Published CN is highest at {_where(peak, 'τ*')}. {claim} {verdict}."


def unscored_note(curve: Curve) -> str:
    counts = ", ".join(f"{count} at {each:g}" for each, count in curve.unscored.items() if count)
    return counts and f"Too short to score or not in English, and so in no mean: {counts}."


def sample_row(experiment: Experiment, sample: Sample) -> list[Cell]:
    sweep, key = experiment.sweep, sample.key
    return [
        *(key.temperature, sample.seed, sample.text),
        *score_cells(sample.scores),
        *provenance_cells(sample.scores),
        *(key.stage, key.round, sample.tokens, int(sample.ended)),
        sweep.model + ON_GPU if sample.on_gpu else sweep.model,
        *(sweep.prompt, int(sweep.continues), sweep.max_tokens, sweep.seed),
        *(sweep.cuts.top_k, sweep.cuts.top_p, sweep.cuts.min_p),
    ]


def sample_rows(experiment: Experiment) -> list[list[Cell]]:
    groups = Curve(experiment.samples.values()).samples.values()
    return [sample_row(experiment, sample) for group in groups for sample in group]


def _where(peak: Peak, symbol: str = "τ") -> str:
    return f"{symbol} = {peak.temperature:g} (95% interval {peak.low:g} to {peak.high:g})"
