"""Measuring a rated text for fitting the included model, exactly as scoring would."""

from cnstudio.metrics import Floats
from cnstudio.progress import Steps
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.predicted_rating.features import Features
from cnstudio.scoring.scores import MAX_CHARACTERS, MIN_WORDS
from cnstudio.text.language import is_another_language
from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words


def measure_example(measurer: Measurer, typed: str) -> Steps[tuple[Features, Floats] | None]:
    """With its vector. None for a text that gets no scores."""
    text = normalise(typed).text if len(typed) <= MAX_CHARACTERS else ""
    words = count_words(text)
    if words < MIN_WORDS or is_another_language(text):
        return None
    dsi = yield from measurer.dsi(text)
    reading = yield from measurer.reading(measurer.passages(text))
    return None if dsi is None else (Features(text, words, dsi, reading), measurer.vector(text))
