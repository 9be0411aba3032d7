"""What scoring gives. Light to import, as it crosses from the worker to the window."""

from dataclasses import dataclass, field
from enum import StrEnum

import msgspec

MIN_WORDS = 10
MIN_DSI_WORDS = 2
MAX_CHARACTERS = 2_000_000
OLD_CORPUS = (
    "The corpus is from an earlier version and holds no text, so it gives CN and DSI, but no "
    "guarded CN, surprise rank or verdict. Ask for a new export of it."
)
MASKED_CORPUS = (
    "The corpus was measured with a masked model, so its perplexity is pseudo-perplexity. It gives "
    "CN and DSI, but no guarded CN, verdict or predicted rating, and does not catch nonsense."
)


class Status(StrEnum):
    OK = "ok"
    PARTIAL = "partial"  # more is on its way
    EMPTY = "empty"
    NO_WORDS = "no_words"
    TOO_SHORT = "too_short"
    TOO_LONG = "too_long"
    NOT_ENGLISH = "not_english"
    FAILED = "failed"


class Verdict(StrEnum):
    CREATIVE = "creative"
    CONVENTIONAL = "conventional"
    OVERWRITTEN = "overwritten"
    OFF_CORPUS = "off_corpus"
    NOISE = "noise"
    DEGRADED = "degraded"


class Unrated(StrEnum):
    """Why a text that has scores has no predicted rating."""

    TOO_SHORT = "too_short"
    TOO_LONG = "too_long"
    NO_STORY = "no_story"
    NONSENSE = "nonsense"
    OTHER_MODELS = "other_models"


SENSELESS = (Verdict.NOISE, Verdict.DEGRADED)

# The scores that have norms, and so a percentile.
RANKED = (
    "guarded_cn",
    "surprise_rank",
    "dsi",
    "cn",
    "perplexity",
    "surprise",
    "retention",
    "alignment",
    "generativity",
    "coherence",
)
# The norms behind `surprise_rank`, and behind the verdict `overwritten`.
EARNED_SURPRISE, RARE_SHARE = "earned_surprisal", "rare_share"
OF_THE_GUARD = ("guarded_cn", "surprise_rank", EARNED_SURPRISE, RARE_SHARE)


@dataclass(frozen=True)
class Provenance:
    models: str
    corpus: str
    method: str


@dataclass(frozen=True)
class Scores:
    """A score that is not known is None, never 0."""

    status: Status
    words: int | None = None
    guarded_cn: float | None = None
    verdict: Verdict | None = None
    sense: float | None = None
    surprise_rank: float | None = None
    dsi: float | None = None
    cn: float | None = None
    perplexity: float | None = None
    surprise: float | None = None
    retention: float | None = None
    alignment: float | None = None
    generativity: float | None = None
    coherence: float | None = None
    percentiles: dict[str, float] = field(default_factory=dict)
    provenance: Provenance | None = None
    predicted_rating: float | None = None
    predicted_rating_low: float | None = None
    predicted_rating_high: float | None = None
    rating_basis: str | None = None  # the model and the answers behind it, or else an `Unrated`


def scores_to_json(scores: Scores) -> str:
    return msgspec.json.encode(scores, enc_hook=float).decode()  # for NumPy's floats


def scores_from_json(stored: str | None) -> Scores | None:
    """Scores that cannot be read are simply measured again."""
    try:
        return msgspec.json.decode(stored or "", type=Scores)
    except msgspec.DecodeError:
        return None
