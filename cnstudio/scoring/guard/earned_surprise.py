"""What a passage earns by its choice of words. docs/guard.md has the rules in prose.

Values are in nats. A pair is a ramp, from where a rule starts to where it holds in full: with a
sharp threshold, rounding or a changed name would tip a word from one side to the other.
"""

from typing import NamedTuple

import numpy as np
import regex

from cnstudio.metrics import Floats
from cnstudio.metrics.sense import ramp
from cnstudio.scoring.guard.nonsense import Flags, Words, after
from cnstudio.text.lexicon import slip_odds
from cnstudio.text.words import lexical_spans

_FOR_A_CHOICE = 10
_MOST_SURPRISAL = 9
_CHOSEN_RARITY = (4.4, 8.2)  # from "the" and "of" to words that carry the meaning
REPEATABLE_RARITY = 7.5  # pronouns and other grammar, which no text can help repeating
_STEM_LETTERS = 5
_OPENING_NAME_RARITY = 9
_GARBLED_RARITY = (11, 9)  # nonsense in rarer words is padding, and counts

_SHOWY = (16.6, 18.1)  # rarity, and a nat for each letter
_ENDING = regex.compile(r"(ing|ed|ly|es|'?s)$")  # or a wrong tense would make a word plainer
_VERY_RARE = (12.6, 13.6)  # about two in a million

# A gain is how much likelier its context makes a word than its frequency alone.
_USUAL_GAIN, _GAIN_LIMITS = 3, (-3, 5)
_MISTAKE_GAIN = (0, -4.4)
_SHARE_OF_THE_NEXT_GAIN = 0.15  # a mistake throws the model for the next word too
_SLIP_ODDS, _GAIN_WANTED_OF_A_SLIP = (0, 3), 1.3

_FORESEEN_SURPRISAL, _FORESEEN_RARITY, _COST_OF_A_FORESEEN_WORD = (5.2, 1.2), (9.75, 11.25), 40

_THROWN_SHARE_OF_RARITY = 0.42
_STRAY_MARK_SURPRISAL = (5, 7)
_FOR_LACK_OF_CONTEXT, _WORDS_TO_GAIN_CONTEXT = 0.9, 25


class Choices(NamedTuple):
    """For each word of a passage. All but `earned` run from 0 to 1."""

    earned: Floats
    share: Floats  # how far it is a choice, and not grammar, a mistake or a showy word
    counted: Floats  # all but names, repeats and the common words of nonsense
    very_rare: Floats
    mistake: Floats
    is_name: Flags


def judge_choices(words: Words, passage_before: str) -> Choices:
    """The passage before only says which words are repeats, so that a cut changes little."""
    rarity = words.rarity
    is_name = _names(words)
    is_word = words.is_word & ~is_name
    is_repeat = _repeats(words, passage_before) & is_word & (rarity > REPEATABLE_RARITY)
    is_new = is_word & ~is_repeat

    surprisal = _steadied_surprisal(words, is_name)
    mistake = is_word * _mistakes(words, rarity - surprisal)
    letters = np.maximum([len(_ENDING.sub("", word.lower())) for word in words.typed], 3)
    showy = ramp(rarity + letters, _SHOWY)
    share = is_new * words.prose * ramp(rarity, _CHOSEN_RARITY) * (1 - showy) * (1 - mistake)
    # A stock phrase finishes itself, so that its last word is rare and yet foreseen.
    foreseen = is_new * ramp(surprisal, _FORESEEN_SURPRISAL) * ramp(rarity, _FORESEEN_RARITY)
    earned = share * (_FOR_A_CHOICE + np.minimum(surprisal, _MOST_SURPRISAL))
    # Mistakes can garble a whole sentence, which `sense` charges for already.
    garbled = (1 - words.prose) * ramp(rarity, _GARBLED_RARITY)
    return Choices(
        earned=earned - _COST_OF_A_FORESEEN_WORD * foreseen,
        share=share,
        counted=~(is_name | is_repeat | words.is_foreign) * (1 - garbled),
        very_rare=is_new * ramp(rarity, _VERY_RARE),
        mistake=np.maximum(mistake, ~(words.is_word | is_name | words.is_foreign)),
        is_name=is_name,
    )


def _names(words: Words) -> Flags:
    """Numbers too. A capital that opens a sentence makes only an uncommon word a name."""
    has_capital = [
        word[0].isdigit() or (word[0].isupper() and not word.isupper() and word[:2] != "I'")
        for word in words.typed
    ]
    return np.logical_and(
        has_capital, ~words.opens_sentence | (words.rarity > _OPENING_NAME_RARITY)
    )


def stem(word: str) -> str:
    return word.casefold()[:_STEM_LETTERS]


def _repeats(words: Words, passage_before: str) -> Flags:
    seen = {stem(passage_before[slice(*span)]) for span in lexical_spans(passage_before)}
    repeats = []
    for own in map(stem, words.typed):
        repeats.append(own in seen)
        seen.add(own)
    return np.array(repeats)


def _steadied_surprisal(words: Words, is_name: Flags) -> Floats:
    """Less what comes from a fresh start, or from a name or typing that has thrown the model."""
    lacking = _FOR_LACK_OF_CONTEXT * np.exp(-np.arange(len(words.typed)) / _WORDS_TO_GAIN_CONTEXT)
    surprisal = words.surprisal - lacking * np.minimum(words.surprisal / 4, 1)
    stray = ramp(words.mark_surprisal / np.maximum(words.marks, 1), _STRAY_MARK_SURPRISAL)
    is_odd = words.is_shouted | is_name | ~words.is_word
    thrown = np.maximum(words.is_shouted | after(is_odd), after(stray))
    excess = np.maximum(surprisal - _THROWN_SHARE_OF_RARITY * words.rarity, 0)
    steadied: Floats = surprisal - thrown * excess
    return steadied


def _mistakes(words: Words, gain: Floats) -> Floats:
    """How surely each word is the wrong one: its context makes it less likely, not more."""
    next_gain = np.append(np.clip(gain[1:], *_GAIN_LIMITS) - _USUAL_GAIN, 0)
    is_slip = ramp(np.array([*map(slip_odds, words.typed)]), _SLIP_ODDS)
    evidence = gain + _SHARE_OF_THE_NEXT_GAIN * next_gain - _GAIN_WANTED_OF_A_SLIP * is_slip
    return ramp(evidence, _MISTAKE_GAIN)
