"""Cutting what a model writes at the end of its first sentence."""

from cnstudio.text.sentences import sentence_starts
from cnstudio.text.words import count_words

_STRAIGHT = str.maketrans("“”‘’\n", "\"\"'' ")
_FEWEST_WORDS = 4  # "Yes." is no idea, so it keeps the sentence after it


def whole_sentence(draft: str, written: str, *, is_all: bool = False) -> str | None:
    """None until another has begun, unless that `is_all`. A speech is kept to its end."""
    paragraph = draft.rpartition("\n")[2].translate(_STRAIGHT)
    plain = (f"{written} " if is_all else written).translate(_STRAIGHT)
    begins_paragraph = "\n" in written.removesuffix(written.lstrip())
    was_in_speech = paragraph.count('"') % 2 == 1 and not begins_paragraph
    for start in sentence_starts(plain):
        if start == len(plain) and not is_all:  # "she said" may yet follow
            break
        quotes = plain.count('"', 0, start)
        leaves_speech_open = quotes and (quotes + was_in_speech) % 2
        if not leaves_speech_open and count_words(plain[:start]) >= _FEWEST_WORDS:
            return written[:start].rstrip()
    return None
