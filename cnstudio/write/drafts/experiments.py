"""Finding the temperature experiments whose prompts were taken from a draft."""

from collections.abc import Iterable

from cnstudio.temperature.store import Experiment, list_experiments
from cnstudio.write.drafts.library import Library

_TELLING_WORDS = 8  # as many in a row are no coincidence


def experiments_quoting(library: Library, draft_id: int) -> list[Experiment]:
    """Of any version of it. One whose whole prompt is in another draft belongs to that too."""
    if not (experiments := list_experiments()):
        return []
    own = _searchable(library.history.every_version(draft_id))
    others = _searchable(library.bodies_other_than(draft_id))

    def is_quoting(experiment: Experiment) -> bool:
        lines = [line.split() for line in experiment.sweep.prompt.splitlines() if line.strip()]
        if all(" ".join(words) in others for words in lines):
            return False
        if experiment.sweep.continues and all(" ".join(words) in own for words in lines):
            return True
        return any(
            " ".join(words[start : start + _TELLING_WORDS]) in own
            for words in lines
            for start in range(0, len(words) - _TELLING_WORDS + 1, _TELLING_WORDS // 2)
        )

    return [*filter(is_quoting, experiments)]


def _searchable(texts: Iterable[str]) -> str:
    """Each line once, as versions share most of theirs."""
    lines = {line for text in texts for line in text.splitlines()}
    return "\n".join(" ".join(line.split()) for line in lines)
