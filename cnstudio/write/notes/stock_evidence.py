"""For each word of a passage, the signs that a cliché ends there.

The language model foresees the end of "white as a sheet", but also that of "the front door". BERT
takes it for a figure of speech, but also "white as a peeled leek". A cliché shows both signs.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cnstudio.metrics import Floats
from cnstudio.scoring.guard.nonsense import Flags
from cnstudio.text.dsi_sentences import dsi_word_starts, placed_dsi_sentences
from cnstudio.write.notes.judged import Judged
from cnstudio.write.notes.usual_words import usual

EVIDENCE = "stock_evidence"  # a logistic regression on `Signs`
MOST_WORDS = 7
# In nats. A gain is how much likelier its context makes a word than its frequency alone.
_CONTENT_RARITY, _MOST_RARITY = 6.1, 12
_USUAL_GAIN, _GAINS = 3, (-5, 10)
_NEARBY, _SHORT = 2, 6  # words


class Signs(NamedTuple):
    figure: Floats  # to BERT, in the words of the clause up to this one
    figure_nearby: Floats
    figure_in_sentence: Floats
    gain: Floats
    log_surprisal: Floats
    rarity: Floats
    least_gain_before: Floats  # the story did not call for a cliché's first words
    has_repeat: Floats  # a word that the story has had already is foreseen for that reason
    has_name: Floats
    words_so_far: Floats
    ends_clause: Floats
    stop_surprisal: Floats
    in_short_sentence: Floats  # where BERT finds any words a little like a saying


def signs(judged: Judged, figure: Floats) -> Signs:
    """`figure` is how much each word is like part of a cliché, to BERT."""
    words, clauses, sentences = judged.words, judged.clauses(), judged.sentences()
    is_new, is_content = judged.choices.counted > 0, content_words(judged)
    gain = np.clip(words.rarity - words.surprisal, *_GAINS)

    def before(values: Floats | Flags, count: int) -> np.ma.MaskedArray:
        return _neighbours(values, clauses, range(1 - count, 1))

    lengths = [each.stop - each.start for each in sentences]
    so_far = before(figure, 4).count(axis=1)
    gains_before = before(np.where(is_content, gain, _USUAL_GAIN), MOST_WORDS - 1)[:, :-1]
    return Signs(
        figure=before(figure, MOST_WORDS).sum(axis=1) / MOST_WORDS,
        figure_nearby=mean_nearby(judged, figure),
        figure_in_sentence=np.repeat([figure[each].mean() for each in sentences], lengths),
        gain=(gain - _USUAL_GAIN).clip(0) * is_new * (so_far > 1),
        log_surprisal=np.log(words.surprisal + 0.05) * is_new,
        rarity=words.rarity.clip(max=_MOST_RARITY),
        least_gain_before=gains_before.filled(_USUAL_GAIN).min(axis=1).clip(max=_USUAL_GAIN),
        has_repeat=before(is_content & ~is_new, 5).max(axis=1),
        has_name=before(_names(judged), 4).max(axis=1),
        words_so_far=so_far * 1.0,
        ends_clause=np.isin(np.arange(len(gain)) + 1, [each.stop for each in clauses]) * 1.0,
        stop_surprisal=np.where(words.marks > 0, words.mark_surprisal.clip(max=4), 2),
        in_short_sentence=(np.repeat(lengths, lengths) <= _SHORT) * 1.0,
    )


def content_words(judged: Judged) -> Flags:
    return judged.words.is_word & ~_names(judged) & (judged.words.rarity > _CONTENT_RARITY)


def mean_nearby(judged: Judged, rows: Floats) -> Floats:
    """Over each word and two on either side, within its sentence."""
    near = _neighbours(rows, judged.sentences(), range(-_NEARBY, _NEARBY + 1))
    return np.asarray(near.mean(axis=1))


def for_each_word(judged: Judged, by_sentence: Mapping[str, Floats]) -> Floats:
    """BERT's words are those between spaces, so two that a hyphen joins share a row."""
    placed = [each for each in placed_dsi_sentences(judged.text) if each[1] in by_sentence]
    starts = [start for span, _ in placed for start in dsi_word_starts(judged.text, span)]
    owners = np.searchsorted(starts, [start for start, _ in judged.words.spans], "right") - 1
    rows: Floats = np.concatenate([by_sentence[each] for _, each in placed])[owners.clip(0)]
    return rows


def _names(judged: Judged) -> Flags:
    is_usual = np.array([word.lower() in usual().rates for word in judged.words.typed])
    is_name: Flags = judged.choices.is_name & ~(judged.words.opens_sentence & is_usual)
    return is_name


def _neighbours(rows: Floats | Flags, runs: Sequence[slice], offsets: range) -> np.ma.MaskedArray:
    """For each word, the rows at those offsets from it. Any outside its own run are masked."""
    owners = np.repeat(np.arange(len(runs)), [run.stop - run.start for run in runs])
    wanted = np.arange(len(rows))[:, None] + np.array(offsets)
    places = wanted.clip(0, len(rows) - 1)
    found = np.ma.masked_array(rows[places])
    found[(places != wanted) | (owners[places] != owners[:, None])] = np.ma.masked
    return found
