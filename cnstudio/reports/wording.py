"""What the window and its reports say about scores."""

from datetime import datetime
from typing import NamedTuple

from cnstudio.scoring.scores import (
    MASKED_CORPUS,
    MAX_CHARACTERS,
    MIN_WORDS,
    OLD_CORPUS,
    SENSELESS,
    Scores,
    Status,
    Unrated,
    Verdict,
)

NO_SCORE = "–"
USUAL = (30, 70)  # percentiles that are neither low nor high
# The two leading scores, as a writer would name them.
HEADLINES = {"guarded_cn": "Fresh wording", "dsi": "Range of ideas"}
SUMMARY_TITLES = ("Words", "Wording", "Ideas")


class Measure(NamedTuple):
    title: str
    meaning: str
    decimals: int = 2


MEASURES = {
    "guarded_cn": Measure(
        "Guarded CN",
        "How often a plain word is unexpected and still fits. Clichés, mistakes and showy words "
        "earn nothing. Experimental: use it to compare versions, not to predict readers' ratings.",
        3,
    ),
    "dsi": Measure(
        "DSI",
        "Divergent Semantic Integration: how far apart the ideas are that the text connects. "
        "Validated against readers on English stories of up to about 500 words.",
        3,
    ),
    "surprise_rank": Measure(
        "Surprise rank",
        "How fresh the choice of words is, among reference texts of the same length. Mistakes, "
        "names, stock phrases, showy words and nonsense earn nothing.",
    ),
    "predicted_rating": Measure(
        "Predicted rating",
        "The creativity rating, from 1 to 5, that one study's raters would be expected to give a "
        "very short story, with a 95% interval that allows for other raters.",
        1,
    ),
    "sense": Measure("Sense", "How much of the text reads as meaningful English; 1 is all of it."),
    "surprise": Measure(
        "Surprise S",
        "The paper's surprise: how hard the text is for the language model to predict, from the "
        "corpus's mean (0) to its 99th percentile (1). It is 0 for most ordinary prose.",
    ),
    "retention": Measure(
        "Retention P", "How close the text is to its ten nearest reference texts."
    ),
    "alignment": Measure("Alignment A", "How close the text is to the corpus's nearest topic."),
    "generativity": Measure("Generativity R", "How varied its ten nearest reference texts are."),
    "coherence": Measure(
        "Coherence Δ",
        "P, A and R combined. It says how much the text is like the corpus, not whether it hangs "
        "together.",
        3,
    ),
    "cn": Measure(
        "Published CN",
        "S × σ(Δ), as in the paper. It is 0 whenever S is, and nonsense scores well on it.",
        3,
    ),
}

CAUTION = "No score is a measure of quality, a diagnosis, or fit for a high-stakes decision."

VERDICTS = {
    Verdict.CREATIVE: (
        "Creative",
        "The wording is fresher than in most texts of this length.",
    ),
    Verdict.CONVENTIONAL: (
        "Conventional",
        "The wording is more familiar than in most texts of this length, which may suit it.",
    ),
    Verdict.OVERWRITTEN: (
        "Overwritten",
        "Rare words are piled up here. Plainer ones would let the best of them stand out.",
    ),
    Verdict.OFF_CORPUS: (
        "Outside the corpus",
        "This text is very unlike the ones that it is compared with, so its percentiles are only "
        "rough.",
    ),
    Verdict.NOISE: (
        "Reads as noise",
        "Much of this does not read as connected English, so it has no scores.",
    ),
    Verdict.DEGRADED: (
        "Reads as degraded",
        "Much of this repeats itself or does not read as connected English, so it has no scores.",
    ),
}
_REASONS = {
    Status.OK: ("CN and DSI only", OLD_CORPUS),  # scored, and yet with no verdict
    Status.EMPTY: (
        "Nothing to score yet",
        f"Scores appear once you have written {MIN_WORDS} words.",
    ),
    Status.NO_WORDS: ("No words yet", "There is only punctuation, or symbols, so far."),
    Status.NOT_ENGLISH: (
        "Not in English",
        "This looks like another language. The models know English only, so it has no scores.",
    ),
    Status.TOO_LONG: (
        "Too long to score",
        f"The limit is {MAX_CHARACTERS:,} characters. The draft is still saved.",
    ),
}
_UNRATED: dict[str | None, str] = {
    Unrated.TOO_SHORT: "needs a few more words",
    Unrated.TOO_LONG: "for very short stories only",
    Unrated.NO_STORY: "for stories only",
    Unrated.NONSENSE: "needs sense throughout",
    Unrated.OTHER_MODELS: "needs the default models",
}
WAITING = "The first scores and notes take a few seconds, while the models load."


def reading(scores: Scores) -> tuple[str, str]:
    """A name for tables, and one plain sentence, for finished scores."""
    if scores.status is Status.TOO_SHORT:
        missing = max(MIN_WORDS - (scores.words or 0), 1)
        return "Too short", f"Scores appear after {counted(missing, 'more word')}."
    if scores.verdict in (Verdict.CREATIVE, Verdict.CONVENTIONAL) and (
        USUAL[0] <= scores.percentiles["surprise_rank"] <= USUAL[1]
    ):
        return VERDICTS[scores.verdict][
            0
        ], "The wording is about as fresh as in other texts of this length."
    if scores.status is Status.OK and scores.cn is not None and scores.sense is None:
        return _REASONS[scores.status][0], MASKED_CORPUS
    return VERDICTS[scores.verdict] if scores.verdict else _REASONS[scores.status]


def rating_note(scores: Scores) -> str:
    """The predicted rating's interval, or why there is none."""
    if scores.predicted_rating is None:
        return _UNRATED.get(scores.rating_basis, "")
    return (
        f"likely {scores.predicted_rating_low:.1f} to {scores.predicted_rating_high:.1f}, out of 5"
    )


def summary(scores: Scores | None) -> list[str]:
    """The cells under `SUMMARY_TITLES`: the length, and each headline score's percentile."""
    if scores is None:
        return ["", "…", "…"]
    words = "" if scores.words is None else f"{scores.words:,}"
    if scores.status is not Status.OK or scores.verdict in SENSELESS:
        return [words, (scores.verdict or scores.status).replace("_", " "), NO_SCORE]
    guarded = scores.percentiles.get("guarded_cn")
    return [
        words,
        NO_SCORE if guarded is None else ordinal(guarded),
        ordinal(scores.percentiles["dsi"]),
    ]


def one_line(scores: Scores) -> str:
    if scores.verdict is None:
        return _REASONS[scores.status][0] if scores.status in _REASONS else "Too short to score"
    verdict = VERDICTS[scores.verdict][0]
    if scores.verdict in SENSELESS:
        return verdict
    _, guarded, dsi = summary(scores)
    return f"Fresh wording {guarded} · range of ideas {dsi}"


def moment(time: datetime) -> str:
    local, today = time.astimezone(), datetime.now().astimezone()
    if local.date() == today.date():
        return f"Today {local:%H:%M}"
    return f"{local.day} {local:%b %H:%M}" if local.year == today.year else f"{local:%d %b %Y}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def figure(value: float, decimals: int) -> str:
    """A small score is not shown as 0."""
    smallest = 10.0**-decimals
    return f"<{smallest:.{decimals}f}" if 0 < value < smallest / 2 else f"{value:.{decimals}f}"


def change(before: float | None, after: float | None, decimals: int) -> str:
    if before is None or after is None:
        return NO_SCORE
    difference = round(after - before, decimals)
    return f"{difference:+.{decimals}f}".replace("-", "−") if difference else "same"


def rank(value: float | None, percentile: float | None) -> str:
    """Most texts share a published score of 0, which is then no rank among them."""
    return "" if percentile is None else "floor" if value == 0 else ordinal(percentile)


def ordinal(percentile: float) -> str:
    if not 1 <= percentile <= 99:
        return "<1st" if percentile < 1 else ">99th"
    number = round(percentile)
    suffix = "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"
