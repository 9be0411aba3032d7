"""The texts that no model is asked to read."""

from cnstudio.scoring.scores import Status
from cnstudio.text.language import is_another_language


def why_unscorable(text: str, words: int) -> Status | None:
    """For a normalised text of so many words."""
    if not words:
        return Status.NO_WORDS if text else Status.EMPTY
    return Status.NOT_ENGLISH if is_another_language(text) else None
