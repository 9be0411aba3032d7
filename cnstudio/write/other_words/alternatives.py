"""Less expected words that still fit, and what each would do to the scores."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

import numpy as np
from nltk.stem.snowball import EnglishStemmer

from cnstudio.errors import UserError
from cnstudio.inference import llama
from cnstudio.progress import Steps, quietly
from cnstudio.scoring.measure import Measurer, Passage
from cnstudio.scoring.scorer import Scorer
from cnstudio.text.lexicon import look_up
from cnstudio.text.words import Span, lexical_spans
from cnstudio.write.notes.layout import Layout
from cnstudio.write.other_words.results import Alternative, Alternatives

# The list narrows three times: by the words before, by meaning, and by the words after.
_LIKELY_CANDIDATES = 2000
_SIMILAR_CANDIDATES = 30
_OFFERED = 6
_NATS_PER_COSINE = 20
_LEAST_COSINE = 0.35
_FOLLOWING_TOKENS = 6
_FOLLOWING_MAY_LOSE = 4.0  # nats
_FOLLOWING_WEIGHT = 1.5
_RARITY_WEIGHT = 0.5  # or the commonest words, which fit anywhere, would always win
_FORMS = ("ing", "ly")
_STEMMER = EnglishStemmer()
# The lexicon also lists fragments such as "bur" and "emerg", as words at least this surprising.
_SHORT_FRAGMENT, _LONG_FRAGMENT = 13.0, 15.0


@dataclass(frozen=True)
class _Candidate:
    word: str
    token: int
    log_probability: float
    merit: float


def find_alternatives(
    scorer: Scorer, layout: Layout, cursor: int
) -> Generator[Alternatives | None, None, Alternatives]:
    """For the word at the cursor. Yields the list each time it grows."""
    index, (start, end) = _word_at(layout, cursor)
    passage, offset = layout.passages[index], layout.spans[index][0]
    frame_start, frame_end = layout.frame(index)
    before, after = layout.text[frame_start : offset + start], layout.text[offset + end : frame_end]

    def trying(word: str, log_probability: float) -> Generator[None, None, Alternative]:
        scores = yield from quietly(scorer.steps(before + word + after))
        return Alternative(word, float(np.exp(log_probability)), scores)

    own, candidates = yield from quietly(_fitting_words(scorer.measurer, passage, start, end))
    found = Alternatives(
        *layout.typed_span(offset + start, offset + end),
        original=(yield from trying(passage.text[start:end], own)),
        others=[],
        by_passage=layout.is_long,
    )
    for candidate in candidates:
        other = yield from trying(candidate.word, candidate.log_probability)
        yield (found := replace(found, others=[*found.others, other]))
    return found


def _word_at(layout: Layout, cursor: int) -> tuple[int, Span]:
    if layout.passages:
        index = layout.passage_at(cursor)
        place = layout.position(cursor) - layout.spans[index][0]
        for start, end in lexical_spans(layout.passages[index].text):
            if start <= place <= end:
                return index, (start, end)
    raise UserError("Put the cursor in a word first.")


def _fitting_words(
    measurer: Measurer, passage: Passage, start: int, end: int
) -> Steps[tuple[float, list[_Candidate]]]:
    """The word's own log-probability, and the best of the words whose probability is lower."""
    ids, word = passage.tokens.ids, passage.text[start:end]
    first, after = passage.tokens.first_of(start), passage.tokens.first_of(end)
    following = ids[after : after + _FOLLOWING_TOKENS]
    surprisals = (yield from measurer.predictions(passage)).surprisals
    own = -float(surprisals[first:after].sum())
    own_following = float(surprisals[after : after + len(following)].sum())

    log_probabilities = yield from measurer.reader.next_token(ids[:first])
    words = _whole_words(measurer.models.language, passage.text[:start].endswith(" "))
    candidates = (
        _Candidate(other, token, chance, chance + _RARITY_WEIGHT * rarity)
        for token, other, rarity in words
        if (chance := float(log_probabilities[token])) < own
    )
    ranked = (each for each in _best_first(candidates) if _may_replace(word, each.word))
    likely = list(islice(ranked, _LIKELY_CANDIDATES))
    vectors = yield from measurer.models.passage_encoder.embed_words(
        [word, *(each.word for each in likely)]
    )
    similar = [
        replace(each, merit=each.merit + _NATS_PER_COSINE * float(cosine))
        for each, cosine in zip(likely, vectors[1:] @ vectors[0], strict=True)
        if cosine >= _LEAST_COSINE
    ]
    fitting = []
    for candidate in _best_first(similar)[:_SIMILAR_CANDIDATES]:
        trial = yield from measurer.reader.predictions([*ids[:first], candidate.token, *following])
        lost = float(trial.surprisals[first + 1 :].sum()) - own_following
        if lost <= _FOLLOWING_MAY_LOSE:
            fitting.append(replace(candidate, merit=candidate.merit - _FOLLOWING_WEIGHT * lost))
        yield None
    return own, _best_first(fitting)[:_OFFERED]


def _best_first(candidates: Iterable[_Candidate]) -> list[_Candidate]:
    return sorted(candidates, key=lambda each: -each.merit)


def _may_replace(word: str, other: str) -> bool:
    """It must be another word, and not another form of this one, in the same case and form."""
    if word[0].isupper() != other[0].isupper():
        return False
    word, other = word.lower(), other.lower()
    is_akin = _STEMMER.stem(word) == _STEMMER.stem(other) or other == f"{word}er"
    is_akin |= word.endswith("t") and other == f"{word[:-1]}d"  # built, build
    return not is_akin and all(word.endswith(end) == other.endswith(end) for end in _FORMS)


@cache
def _whole_words(model: llama.Model, after_space: bool) -> list[tuple[int, str, float]]:
    """The tokens that are English words by themselves, each with its surprisal out of context."""
    words = []
    for token in range(model.vocabulary_size):
        piece = model.token_bytes(token)
        word = piece.removeprefix(b" ")
        if piece.startswith(b" ") == after_space and word.isalpha() and word[1:].islower():
            surprisal, is_word = look_up(word.decode())
            if is_word and surprisal < (_LONG_FRAGMENT if len(word) > 4 else _SHORT_FRAGMENT):
                words.append((token, word.decode(), surprisal))
    return words
