"""The surprise that a passage has earned by its choice of words, and not by how it was typed."""

import numpy as np

from cnstudio.scoring.guard.nonsense import Words, after

# In prose, context takes about three nats off a word. Slips and missing stops take that help away.
_LEAST_GAIN = 2.0
_MOST_FOR_A_WORD = 10.0
_USUAL_SHARE_OF_RARITY = 0.5
_THROWN_WITHOUT_CAPITALS = 0.1  # the model expects less of such a text throughout
_STRAY_MARK_SURPRISAL = (5.0, 7.0)  # by degrees, or a rounding error could tip it
_MOST_FOR_MARKS_PER_WORD = 0.5
_NAME_RARITY = 10.0  # a commoner word that has a capital in mid-sentence is hardly a name


def earned_surprisal(words: Words) -> tuple[float, float]:
    """Its sum, and the number of words that share it.

    It is counted by the word, since without a full stop the next word carries that surprise.
    An unknown word is left out. A word of nonsense, or a stray mark, counts and earns nothing.
    """
    stray = np.interp(
        words.mark_surprisal / np.maximum(words.marks, 1), _STRAY_MARK_SURPRISAL, (0, 1)
    )
    shouted = words.is_shouted
    capital = np.array([word[0].isupper() and word.split("'")[0] != "I" for word in words.typed])
    misspelt = ~words.is_word & np.array([word[0].islower() for word in words.typed])
    odd_capital = capital & ~words.opens_sentence & (words.rarity < _NAME_RARITY)
    # Where the typing has thrown the model, a word earns no more than is usual for one so rare.
    thrown = np.maximum(shouted | odd_capital | after(shouted | misspelt), after(stray))
    if not capital.any():
        thrown = np.maximum(thrown, _THROWN_WITHOUT_CAPITALS)
    earned = np.minimum(np.minimum(words.surprisal, words.rarity - _LEAST_GAIN), _MOST_FOR_A_WORD)
    earned -= thrown * np.maximum(earned - _USUAL_SHARE_OF_RARITY * words.rarity, 0)
    earning = words.prose * words.is_word
    by_marks = min(
        (earning * (1 - stray)) @ words.mark_surprisal, _MOST_FOR_MARKS_PER_WORD * earning.sum()
    )
    return float(earning @ earned + by_marks), float(words.is_word.sum() + stray.sum())
