"""The lengths at which a reference text is measured."""

from cnstudio.text.words import count_words, word_spans

# Denser where texts begin to need a second passage, since scores shift there.
NORM_LENGTHS = (10, 15, 22, 33, 50, 75, 110, 150, 190, 230)
# Perplexity has settled by then, and a sample of whole novels would take days.
MOST_WORDS_MEASURED = 1000


def measured_lengths(text: str) -> list[int]:
    """The last stands for the whole document."""
    whole = min(count_words(text), MOST_WORDS_MEASURED)
    return [*(length for length in NORM_LENGTHS if length < whole), whole]


def opening(text: str, words: int) -> str:
    """The first `words` words, or the whole text if it has no more."""
    spans = word_spans(text)
    return text if words >= len(spans) else text[: spans[words - 1][1]]
