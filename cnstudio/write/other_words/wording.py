"""What the list of other words says."""

from cnstudio.reports.wording import MEASURES, change
from cnstudio.write.explanations import chance
from cnstudio.write.other_words.results import Alternative, Alternatives


def of_alternatives(found: Alternatives, *, finished: bool) -> tuple[str, str]:
    """A heading and a footnote."""
    original = f"“{found.original.word}” ({chance(found.original.probability)})"
    if finished and not found.others:
        return f"No word that is less expected than {original} fits here.", ""
    whole = "passage" if found.by_passage else "draft"
    note = f"Changes to the {whole}'s scores. Enter or a click applies one."
    return f"Less expected than {original}{':' if finished else '…'}", note


def of_alternative(found: Alternatives, other: Alternative) -> list[str]:
    """Its word and chance, and its effect on each headline score."""
    effects = (
        change(
            getattr(found.original.scores, name),
            getattr(other.scores, name),
            MEASURES[name].decimals + 1,
        )
        for name in ("guarded_cn", "dsi")
    )
    return [other.word, chance(other.probability), *effects]
