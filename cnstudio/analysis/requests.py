"""What a user can ask for. Light to import, as it crosses from the window to the worker."""

from dataclasses import dataclass

# The paper's three, and then ours and the DSI paper's.
USUAL_MEASURES = ("cn", "surprise", "coherence", "guarded_cn", "dsi")
ALL_JUDGES = " (all judges)"  # after a rated scale, where a column has its name
NO_COLUMN = "none"  # in place of a factor
FEWEST_RATED = 30  # texts, for a rating model


@dataclass(frozen=True)
class GroupByCondition:
    participant: str = "participant"
    between: str = "group"
    within: str = "condition"
    measures: tuple[str, ...] = ()  # none means the usual ones
    covariates: tuple[str, ...] = ()
    order: str | None = None  # None looks for a column named `order`, and "" for none
    averages: bool = False  # a participant's several rows in one condition
    adhd: str = ""  # the level that the predictions are about, if its name does not say
    supported: str = ""
    first_words: int | None = None  # None chooses a number, and 0 leaves the check out
    corpus: str | None = None  # None keeps the table's own scores, or takes the default
    factors: tuple[str, ...] | None = None  # further ones; None takes those of a study's design


@dataclass(frozen=True)
class Validation:
    criteria: tuple[str, ...]  # several are raters, whose mean is the criterion
    scores: tuple[str, ...] = ()  # columns to validate beside our own scores
    covariates: tuple[str, ...] = ()
    lexical: bool = True  # our own word count, frequency, readability and MTLD as covariates
    also: tuple[str, ...] = ()  # further ratings, such as the Torrance scales
    where: tuple[tuple[str, str], ...] = ()
    logarithm: bool = False
    strata: tuple[str, ...] = ()
    extremes: bool = False
    group: str = ""
    participant: str | None = None  # None looks for a column of that name, and "" for none
    prompt: str = ""
    length: bool = False
    only: str | None = None  # "dsi", or "columns" to run no model
    corpus: str | None = None


@dataclass(frozen=True)
class RatingFit:
    criteria: tuple[str, ...]  # several are raters, whose mean is predicted
    participant: str | None = None  # None looks for a column of that name, and "" for none
    prompt: str | None = None  # likewise
    group: str = ""
    where: tuple[tuple[str, str], ...] = ()  # the rows to learn from
    predicts: bool = False  # for every row of the table


@dataclass(frozen=True)
class PowerPlan:
    """Differences are in standard deviations within a cell."""

    supported: float = 0.5  # the first group minus the second
    unsupported: float = -0.5
    condition: float = 0.5  # supported minus unsupported, over both groups
    correlation: float = 0.5  # between a participant's two scores
    sizes: tuple[int, int] = (30, 30)
    alpha: float = 0.05
    target: float = 0.8


@dataclass(frozen=True)
class RaterAgreement:
    """On the ratings that a dataset holds."""
