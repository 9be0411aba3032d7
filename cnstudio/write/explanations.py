"""Why a text scores as it does, in plain words."""

from collections.abc import Sequence

from cnstudio.reports.wording import USUAL, summary
from cnstudio.scoring.scores import SENSELESS, Scores
from cnstudio.write.notes.results import Chapter, Kind, Quote, Reasons, WordMark

KINDS = {
    Kind.STOCK_PHRASE: "Stock phrase",
    Kind.WORN_SENTENCE: "Worn sentence",
    Kind.OVERWRITTEN: "Overwritten",
    Kind.ECHO: "Echo",
    Kind.FRESH: "Fresh",
}
LAYERS = {
    "surprise": (
        "Surprise",
        "Shades the plain words that were least expected, deeper for rarer. Hover over any word.",
    ),
    "dsi": ("Range", "Shades the sentences that bring in the most distant ideas, deeper for more."),
    "sense": ("No sense", "Draws a wave under sentences that do not read as meaningful English."),
    "notes": ("Notes", "Marks what an editor might query, and what is worth keeping."),
}
SENSELESS_SENTENCE = "This sentence does not read as meaningful English, so it earns no score."
NOTHING_MARKED = "Nothing is marked here. The switches below the text show more."
NO_NOTES = "Nothing to query. That is no promise: a reader may still find what the models miss."
# For each sentence of `Reasons`: its title, and what to do about it.
_QUOTES = {
    "freshest": ("Freshest sentence", "Its words are the least expected. Keep it."),
    "most_expected": (
        "Most expected sentence",
        "Fine if it only carries the story along. If it matters, what could only you say here?",
    ),
    "furthest_reaching": (
        "Sentence that reaches furthest",
        "It brings in what the rest does not have. Is there more to be made of it?",
    ),
}

# What to say of a score that is low, middling and high.
_BANDS = {
    "surprise_rank": (
        "Most words are those that a reader would expect. An exact noun or verb helps; a rarer "
        "synonym does not.",
        "For fresher wording, put an exact noun or verb in place of a general one.",
        "Your text often has a plain word that is unexpected and still fits.",
    ),
    "dsi": (
        "The ideas stay close together, as they do in dialogue or in one setting. A detail or a "
        "comparison from elsewhere would widen them.",
        "The ideas range about as widely as usual.",
        "It brings together ideas that lie far apart.",
    ),
}
_NOTICEABLE_NONSENSE = 0.97


def plain_reading(scores: Scores) -> list[str]:
    """A few sentences, for finished scores."""
    if scores.verdict in SENSELESS:
        return ["The sentences with a wave under them are those that could not be followed."]
    percentiles = scores.percentiles
    sentences = [
        bands[(percentiles[name] >= USUAL[0]) + (percentiles[name] > USUAL[1])]
        for name, bands in _BANDS.items()
        if name in percentiles
    ]
    if (sense := scores.sense or 0) < _NOTICEABLE_NONSENSE:
        sentences.append(f"About {1 - sense:.0%} of it could not be followed, and earns nothing.")
    return sentences


def of_quotes(reasons: Reasons) -> list[tuple[str, Quote, str]]:
    """Each with its title, and what to do about it."""
    return [
        (title, quote, advice)
        for name, (title, advice) in _QUOTES.items()
        if (quote := getattr(reasons, name))
    ]


def of_chapters(chapters: Sequence[Chapter]) -> list[list[str]]:
    """Rows of a table, with scenes indented under their chapters."""
    indent = "" if all(each.is_scene for each in chapters) else "\u2003"
    return [
        [indent + each.title if each.is_scene else each.title, *summary(each.scores)]
        for each in chapters
    ]


def chance(probability: float) -> str:
    if probability >= 0.01:
        return f"{probability:.0%}" if probability < 0.995 else "over 99%"
    if probability < 1e-9:
        return "under 1 in a billion"
    return f"1 in {float(f'{1 / probability:.2g}'):,.0f}"


def of_word(typed: str, word: WordMark) -> list[str]:
    expected = ", ".join(f"{_piece(piece)} {chance(share)}" for piece, share in word.expected)
    lines = [f"“{typed}” here: {chance(word.probability)}", f"The model also expected: {expected}"]
    if word.expected[0][1] > word.probability:
        lines[1] = f"The model expected instead: {expected}"
    if not word.has_context:
        lines.append("It opens a passage, so the model had nothing to go on.")
    return lines


def _piece(piece: str) -> str:
    return f"“{piece.strip()}”" if piece.strip() else "a break" if "\n" in piece else "a space"


def of_widening(by_passage: bool) -> str:
    return f"This sentence widens the {'passage' if by_passage else 'draft'}'s range of ideas."
