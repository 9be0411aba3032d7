"""What makes one sentence a better idea than another. The weights were set on tuning drafts."""

from collections.abc import Sequence
from typing import NamedTuple

from cnstudio.text.lexicon import is_content_word

# Either side of these, a sentence loses fit or freshness.
_BEST_SURPRISAL, _BEST_LIKENESS = 1.1, 0.35
_ENOUGH_NEW_WORDS = 3


class Candidate(NamedTuple):
    words: Sequence[str]
    draft_words: Sequence[str]
    tokens: int
    surprisal: float  # of its mean token after the draft, in nats
    likeness: float  # its cosine with the draft

    @property
    def fit(self) -> float:
        """A small model loses its way in a long sentence, and often then repeats itself."""
        pairs = _runs(self.words, 2)
        repeated = 1 - len(set(pairs)) / len(pairs) if pairs else 0
        unlikely = max(self.surprisal - _BEST_SURPRISAL, 0)
        unrelated = max(_BEST_LIKENESS - self.likeness, 0)
        return -2 * unlikely - 3 * unrelated - 0.04 * self.tokens - 6 * repeated

    @property
    def freshness(self) -> float:
        """A sentence that is very like the draft only says it again, or says the opposite."""
        new = sum(map(is_content_word, set(self.words) - set(self.draft_words)))
        obvious = max(_BEST_SURPRISAL - self.surprisal, 0)
        restated = max(self.likeness - _BEST_LIKENESS, 0)
        return 0.3 * min(new, _ENOUGH_NEW_WORDS) - obvious - 3 * restated - 2 * self.copied

    @property
    def copied(self) -> float:
        """The share of its runs of three words that the draft has."""
        runs, known = _runs(self.words, 3), set(_runs(self.draft_words, 3))
        return sum(run in known for run in runs) / max(len(runs), 1)


def _runs(words: Sequence[str], length: int) -> list[tuple[str, ...]]:
    return list(zip(*(words[start:] for start in range(length)), strict=False))
