"""For each word of a passage, the signs that a cliché ends there.

The language model foresees the end of "white as a sheet", but also that of "the front door". BERT
takes it for a figure of speech, but also "white as a peeled leek". A cliché shows both signs, and
leaves a trace in the language model's state.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cnstudio.inference.language_model import Tokens
from cnstudio.metrics import Floats
from cnstudio.scoring.guard.nonsense import Flags
from cnstudio.text.dsi_sentences import dsi_word_starts, placed_dsi_sentences
from cnstudio.write.notes.judged import Judged

# Logistic regressions on `Signs`. Only the default language model's states are understood.
EVIDENCE, EVIDENCE_WITHOUT_STATES = "stock_evidence", "stock_evidence_without_states"
MOST_WORDS = 7
# In nats. A gain is how much likelier its context makes a word than its frequency alone.
_MOST_RARITY = 12
_USUAL_GAIN, _GAINS = 3, (-5, 10)
_USUAL_SURPRISAL, _MOST_SURPRISE = 5, 8
_NEARBY, _SHORT = 2, 6  # words


class Signs(NamedTuple):
    ending: Floats
    figure: Floats  # in the words of the clause up to this one
    figure_nearby: Floats
    twist: Floats  # a cliché's frame, with a surprise in it: "white as a leek"
    gain: Floats
    rarity: Floats
    least_gain_before: Floats  # the story did not call for a cliché's first words
    has_repeat: Floats  # a word that the story has had already is foreseen for that reason
    has_name: Floats
    in_short_sentence: Floats  # where any words are a little like a saying


def signs(judged: Judged, figure: Floats, ending: Floats) -> Signs:
    """From how much each word is like part of a cliché, and like its end."""
    words, sentences, clauses = judged.words, judged.sentences(), _owners(judged.clauses())
    is_new, is_content = judged.choices.counted > 0, judged.is_content
    gain = np.clip(words.rarity - words.surprisal, *_GAINS)
    surprise = (words.surprisal - _USUAL_SURPRISAL).clip(0, _MOST_SURPRISE) * is_content

    def along(values: Floats | Flags, count: int, step: int = -1, outside: float = 0) -> Floats:
        """Each word's, and then those of the words before it in its clause, or after it."""
        wanted = np.arange(len(gain))[:, None] + step * np.arange(count)
        places = wanted.clip(0, len(gain) - 1)
        is_inside = (places == wanted) & (clauses[places] == clauses[:, None])
        return np.where(is_inside, values[places], outside).astype(float)

    lengths, nearby = [each.stop - each.start for each in sentences], mean_nearby(judged, figure)
    gains = np.where(is_content, gain.clip(max=_USUAL_GAIN), _USUAL_GAIN)
    return Signs(
        ending=ending,
        figure=along(figure, MOST_WORDS).mean(axis=1),
        figure_nearby=nearby,
        twist=nearby.clip(0) * along(surprise, 4, step=1).max(axis=1),
        gain=(gain - _USUAL_GAIN).clip(0) * is_new * (np.diff(clauses, prepend=-1) == 0),
        rarity=words.rarity.clip(max=_MOST_RARITY),
        least_gain_before=along(gains, MOST_WORDS - 1, outside=_USUAL_GAIN)[:, 1:].min(axis=1),
        has_repeat=along(is_content & ~is_new, 5).max(axis=1),
        has_name=along(judged.is_name, 4).max(axis=1),
        in_short_sentence=(np.repeat(lengths, lengths) <= _SHORT) * 1.0,
    )


def mean_nearby(judged: Judged, rows: Floats) -> Floats:
    """Over each word and two on either side, within its sentence."""
    places, sentences = np.arange(len(rows)), _owners(judged.sentences())
    near = (abs(places[:, None] - places) <= _NEARBY) & (sentences[:, None] == sentences)
    means: Floats = (near / near.sum(axis=1, keepdims=True)).astype(rows.dtype) @ rows
    return means


def for_each_word(judged: Judged, by_sentence: Mapping[str, Floats]) -> Floats:
    """BERT's words are those between spaces, so two that a hyphen joins share a row."""
    placed = [each for each in placed_dsi_sentences(judged.text) if each[1] in by_sentence]
    starts = [start for span, _ in placed for start in dsi_word_starts(judged.text, span)]
    owners = np.searchsorted(starts, [start for start, _ in judged.words.spans], "right") - 1
    rows: Floats = np.concatenate([by_sentence[each] for _, each in placed])[owners.clip(0)]
    return rows


def after_each_word(judged: Judged, tokens: Tokens, before_each_token: Floats) -> Floats:
    """If nothing follows the last word, the row before its last token has to serve."""
    last = np.searchsorted(tokens.last_characters, [end - 1 for _, end in judged.words.spans])
    rows: Floats = before_each_token[(last + 1).clip(max=len(tokens.ids) - 1)]
    return rows


def _owners(runs: Sequence[slice]) -> NDArray[np.intp]:
    """For each word, the number of its run."""
    return np.repeat(np.arange(len(runs)), [run.stop - run.start for run in runs])
