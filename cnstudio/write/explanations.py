"""Why a text scores as it does, in plain words."""

from collections.abc import Sequence

from cnstudio.reports.wording import ordinal, summary
from cnstudio.scoring.scores import SENSELESS, Scores
from cnstudio.write.notes.results import (
    Chapter,
    Reasons,
    SentenceMark,
    WordMark,
)

LAYERS = {
    "surprise": (
        "Surprise",
        "Shades the words that the model did not expect, deeper for rarer. Hover over any word.",
    ),
    "dsi": (
        "DSI",
        "Shades the sentences that raise DSI, deeper for more, and dots under those that lower it.",
    ),
    "sense": ("No sense", "Draws a wave under sentences that do not read as meaningful English."),
}
SENSELESS_SENTENCE = "This sentence does not read as meaningful English, so it earns no score."
NOTHING_MARKED = "Nothing to say here yet. Switch on a layer below the text, and rest on a word."
REASON_TITLES = ("Most distant ideas that it connects", "Nearest topic", "Nearest reference texts")

_LOW, _HIGH = 30, 70  # percentiles
# What to say of a score that is low, middling and high.
_BANDS = {
    "surprise_rank": (
        "Few of its words are fresh ({}): look for stock phrases, slips and showy words.",
        "The wording is about as fresh as that of the reference texts ({}).",
        "It often has a plain word that is unexpected and still fits ({}).",
    ),
    "dsi": (
        "Its ideas stay close together ({} for DSI), as they do in one setting or on one subject.",
        "Its ideas range about as widely as usual ({} for DSI).",
        "It connects ideas that lie far apart ({} for DSI).",
    ),
    "coherence": (
        "It is unlike most reference texts ({} for Δ), which is no fault.",
        "It is about as like the reference texts as they are like each other ({} for Δ).",
        "It is very like the reference texts ({} for Δ).",
    ),
}
_WEAK_COMPONENTS = {
    "retention": "Few of them are close to it.",
    "alignment": "It belongs to none of their main topics.",
    "generativity": "Those nearest to it are much alike.",
}
_NOTICEABLE_NONSENSE = 0.97


def plain_reading(scores: Scores) -> list[str]:
    """A few sentences, for finished scores."""
    if scores.verdict in SENSELESS:
        return ["Its other scores mean little, since nonsense does well on them."]
    lost = f"About {1 - (scores.sense or 0):.0%} of it does not read as meaningful English"
    percentiles = scores.percentiles
    sentences = [
        bands[(percentiles[name] >= _LOW) + (percentiles[name] > _HIGH)].format(
            f"{ordinal(percentiles[name])} percentile"
        )
        for name, bands in _BANDS.items()
        if name in percentiles
    ]
    weakest = min(_WEAK_COMPONENTS, key=percentiles.__getitem__)
    if max(percentiles["coherence"], percentiles[weakest]) < _LOW:
        sentences[-1] += f" {_WEAK_COMPONENTS[weakest]}"
    if (scores.sense or 0) < _NOTICEABLE_NONSENSE:
        sentences.append(f"{lost}, and earns nothing.")
    return sentences


def of_reasons(reasons: Reasons) -> dict[str, list[str]]:
    pairs = [f"{pair.first} and {pair.second}  ({pair.distance:.2f})" for pair in reasons.pairs]
    texts = [
        f"{', by '.join(filter(None, near[:2]))}  ({near.likeness:.2f})"
        for near in reasons.neighbours
    ]
    lines = (pairs or ["There are too few ideas to pair."], [reasons.topic], texts)
    return dict(zip(REASON_TITLES, lines, strict=True))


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
    if not word.is_word:
        lines.append("It is not in the lexicon, so it earns no surprise.")
    if not word.has_context:
        lines.append("It opens a passage, so the model had nothing to go on.")
    return lines


def _piece(piece: str) -> str:
    return f"“{piece.strip()}”" if piece.strip() else "a break" if "\n" in piece else "a space"


def of_sentence(sentence: SentenceMark, by_passage: bool) -> str:
    return (
        f"This sentence {'raises' if sentence.contribution > 0 else 'lowers'} "
        f"the {_whole(by_passage)}'s DSI by {abs(sentence.contribution):.4f}."
    )


def _whole(by_passage: bool) -> str:
    return "passage" if by_passage else "draft"
