"""Measuring a text for a lab's model. The language model, which is slow, need not read it."""

import math
from statistics import fmean

import numpy as np

from cnstudio.metrics.dsi import mean_pairwise_distance
from cnstudio.progress import Steps
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.predicted_rating.profile import Profile
from cnstudio.scoring.scores import MAX_CHARACTERS, MIN_DSI_WORDS, Status
from cnstudio.scoring.unscorable import why_unscorable
from cnstudio.text.dsi_sentences import dsi_sentences
from cnstudio.text.lexicon import look_up
from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words, lexical_spans


def measure_profile(measurer: Measurer, typed: str) -> Steps[Profile | Status]:
    """Or why the text has none."""
    if len(typed) > MAX_CHARACTERS:
        return Status.TOO_LONG
    text = normalise(typed).text
    if status := why_unscorable(text, count_words(text)):
        return status
    return (yield from profile_of(measurer, text)) or Status.TOO_SHORT


def profile_of(measurer: Measurer, text: str) -> Steps[Profile | None]:
    """From a normalised text. None if it is too short to have a DSI."""
    count, words = count_words(text), [text[start:end] for start, end in lexical_spans(text)]
    if count < MIN_DSI_WORDS or not words:
        return None
    sentences = dsi_sentences(text)
    tallies = yield from measurer.dsi_tallies(sentences)
    total = np.array([tallies[each] for each in sentences if each in tallies], float).sum(axis=0)
    if not tallies or (dsi := mean_pairwise_distance(total)) is None:
        return None
    # A typo is no rare word, so it counts only where there is nothing else.
    entries = list(map(look_up, words))
    rarity = fmean(each.surprisal for each in [e for e in entries if e.is_word] or entries)
    terms = (dsi, math.log(count), math.log(len({word.casefold() for word in words})), rarity)
    yield from measurer.embedding(measurer.passages(text)[0].text)  # on a core of its own
    vectors = (total[:-1] / total[-1], measurer.vector(text))
    return Profile(count, terms, tuple(each.astype(np.float32) for each in vectors))
