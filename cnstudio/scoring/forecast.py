"""How long a job will take and how much memory it needs, from a short trial of its models."""

import random
import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import psutil

from cnstudio.inference.catalogue import Role
from cnstudio.inference.cores import usable_cores
from cnstudio.inference.installed import PYTORCH_MEGABYTES
from cnstudio.inference.language_model import USUAL_CONTEXT
from cnstudio.inference.loaded import Models
from cnstudio.inference.side_by_side import side_by_side
from cnstudio.locations import SAMPLE_STORY
from cnstudio.progress import Forecast, Steps, in_words, quietly
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.openings import measured_lengths, opening
from cnstudio.text.sentences import sentence_starts

_TRIAL_SENTENCES, _TRIAL_SENTENCE_CHARACTERS = 3, 80
# What each further opening of a document costs, in characters, besides the words that it adds.
_OPENING_FOR_LANGUAGE, _OPENING_FOR_DSI = 30, 90
_LONGEST_MASKED_SENTENCE = 550  # characters; a longer one is read in parts
# A rough pace for a slow core, which only decides whether a job is long enough for a trial.
_MEGABYTE_CHARACTERS_IN_A_SECOND, _DSI_AS_MEGABYTES, _MASKED_SLOWNESS = 95_000, 70, 4
_LONG_SECONDS = 120
_PROGRAM_MEGABYTES = 350  # with the window: 300 for a batch, and up to 470 for a corpus
_USABLE_SHARE_OF_MEMORY = 0.8


@dataclass(frozen=True)
class Load:
    """The characters that each model has to read."""

    language: float = 0
    dsi: float = 0
    encoder: float = 0


@dataclass(frozen=True)
class Writing:
    """The part of a job in which a model writes. Its texts may end before their limit."""

    characters: float
    weights_megabytes: int
    further_megabytes: float
    trial: Steps[float]  # gives the seconds for all of it


def scoring_load(models: Models, texts: Sequence[str], characters: float) -> Load:
    """For so many characters of texts like these."""
    share = sum(_for_language(models, text) for text in texts) / max(sum(map(len, texts)), 1)
    return Load(share * characters, characters, characters)


def corpus_load(models: Models, sampled: Sequence[str], embedded_characters: int) -> Steps[Load]:
    language, dsi, encoder = 0.0, 0, embedded_characters
    rereads = not models.is_masked and not models.language.can_go_back
    for text in sampled:
        lengths = measured_lengths(text)
        whole = opening(text, lengths[-1])
        openings = len(whole) * sum(lengths) // lengths[-1]
        extra = len(lengths) - 1
        once = _for_language(models, whole) + _OPENING_FOR_LANGUAGE * extra
        language += openings if rereads else once
        dsi += len(whole) + _OPENING_FOR_DSI * extra
        encoder += openings
        yield None
    return Load(language, dsi, encoder)


def forecast(models: Models, load: Load, writing: Writing | None = None) -> Steps[None]:
    """Reports nothing on a short job that fits in memory."""
    megabytes = _megabytes(models, load) + (writing.further_megabytes if writing else 0)
    memory = f"about {megabytes / 1000:.1f} GB of memory."
    if megabytes > _USABLE_SHARE_OF_MEMORY * (held := psutil.virtual_memory().total / 1e6):
        memory += (
            f" This computer has {held / 1000:.1f} GB in all, so a smaller model would be wise."
        )
        yield Forecast(f"This needs {memory}")  # now, since even the trial may crawl
    if _rough_seconds(models, load, writing) < _LONG_SECONDS:
        return
    seconds = (yield from writing.trial) if writing else 0.0
    parts: list[tuple[float, Callable[[Measurer, str], Generator[object, None, object]]]] = [
        (load.language, lambda measurer, text: measurer.predictions(measurer.passage(text))),
        (load.dsi, Measurer.dsi),
        (load.encoder, Measurer.embedding),
    ]
    for characters, measure in parts:
        if characters:
            yield from quietly(measure(Measurer(models, Cache()), "So."))  # which loads the model
            texts = [_trial_text() for _ in range(usable_cores())]
            works = [measure(Measurer(models, Cache()), text) for text in texts]
            seconds += (
                (yield from seconds_of(side_by_side(works))) * characters / sum(map(len, texts))
            )
    at_most = "up to " if writing else ""
    yield Forecast(f"This will take {at_most}about {in_words(seconds)}, and {memory}")


def seconds_of(work: Generator[object, None, object]) -> Steps[float]:
    """Without the time for which it is paused."""
    seconds, began = 0.0, time.perf_counter()
    for _ in work:
        seconds += time.perf_counter() - began
        yield None
        began = time.perf_counter()
    return seconds + time.perf_counter() - began


def _for_language(models: Models, text: str) -> float:
    """A masked model reads a sentence once for each of its tokens."""
    if not models.is_masked:
        return len(text)
    lengths = (end - start for start, end in pairwise([0, *sentence_starts(text), len(text)]))
    return sum(n * min(n, _LONGEST_MASKED_SENTENCE) for n in lengths) / _TRIAL_SENTENCE_CHARACTERS


def _trial_text() -> str:
    """New each time, so that no model remembers it."""
    words = [word for word in SAMPLE_STORY.read_text(encoding="utf-8").split() if word.isalpha()]
    drawn = (" ".join(random.sample(words, 40)) for _ in range(_TRIAL_SENTENCES))
    cut = (each[:_TRIAL_SENTENCE_CHARACTERS].rpartition(" ")[0] for each in drawn)
    return " ".join(f"{each.capitalize()}." for each in cut)


def _rough_seconds(models: Models, load: Load, writing: Writing | None) -> float:
    work = load.dsi * _DSI_AS_MEGABYTES
    if load.language:
        slowness = _MASKED_SLOWNESS if models.is_masked else 1
        work += load.language * models.installed(Role.LANGUAGE).megabytes * slowness
    if writing:
        work += writing.characters * writing.weights_megabytes
    return work / _MEGABYTE_CHARACTERS_IN_A_SECOND / usable_cores()


def _megabytes(models: Models, load: Load) -> float:
    loads = {Role.LANGUAGE: load.language, Role.DSI: load.dsi, Role.ENCODER: load.encoder}
    used = [models.installed(role) for role, characters in loads.items() if characters]
    megabytes: float = _PROGRAM_MEGABYTES + sum(model.megabytes for model in used)
    megabytes += PYTORCH_MEGABYTES if any(model.needs_pytorch for model in used) else 0
    if load.language and not models.is_masked:
        megabytes += usable_cores() * models.language.context_bytes(USUAL_CONTEXT) / 1e6
    return megabytes
