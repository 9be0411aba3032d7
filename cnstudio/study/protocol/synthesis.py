"""The built-in tracks. All are equally strong, and the same on every laptop.

Sound that keeps changing, and speech above all, disturbs verbal work more than steady sound does.
So `chatter` is wordless voices that take turns, with telephones, knocks and crockery among them.
"""

from functools import cache

import numpy as np
from numpy.random import RandomState  # whose numbers, unlike a Generator's, never change
from numpy.typing import NDArray
from scipy import signal

RATE = 22_050
_SECONDS = 120
_STRENGTH = 0.1  # root mean square, of full scale
_VOWELS = (
    (730, 1090, 2440),
    (270, 2290, 3010),
    (300, 870, 2240),
    (530, 1840, 2480),
    (570, 840, 2410),
)
_VOICE_PITCHES = (105, 135, 205)
_SECONDS_BETWEEN_EVENTS = 2.5

_Sound = NDArray[np.float64]


@cache
def synthesise(name: str) -> NDArray[np.float32]:
    random = RandomState(1)
    track = _chatter(random) if name == "chatter" else random.standard_normal(_SECONDS * RATE)
    if name == "pink":
        hertz = np.fft.rfftfreq(len(track), 1 / RATE)
        track = np.fft.irfft(np.fft.rfft(track) * (hertz >= 20) / np.sqrt(np.maximum(hertz, 20)))
    # The soft limit keeps a sudden noise from being far louder than the sound check.
    return (_levelled(np.tanh(_levelled(track) / 4)) * _STRENGTH).astype(np.float32)


def _chatter(random: RandomState) -> _Sound:
    track = 0.03 * random.standard_normal(_SECONDS * RATE)

    def mix(sound: _Sound, start: int, gain: float) -> None:
        track[np.arange(start, start + len(sound)) % len(track)] += gain * _levelled(sound)

    for pitch in _VOICE_PITCHES:
        start = 0
        while start < len(track):
            phrase = _phrase(random, pitch)
            mix(phrase, start, random.uniform(0.4, 1))
            start += len(phrase) + int(random.uniform(0.3, 3) * RATE)
    for _ in range(int(_SECONDS / _SECONDS_BETWEEN_EVENTS)):
        event = (_telephone, _knocks, _crockery)[random.randint(3)](random)
        mix(event, random.randint(len(track)), random.uniform(0.5, 1.1))
    return track


def _phrase(random: RandomState, pitch: float) -> _Sound:
    count = random.randint(4, 15)
    falling = np.linspace(1.15, 0.85, count)
    return np.concatenate([_syllable(random, pitch * each) for each in falling])


def _syllable(random: RandomState, pitch: float) -> _Sound:
    time = _time(random.uniform(0.11, 0.26))
    glide = pitch * np.linspace(random.uniform(0.88, 1.14), random.uniform(0.88, 1.14), len(time))
    buzz = signal.sawtooth(2 * np.pi * np.cumsum(glide) / RATE)
    formants = np.array(_VOWELS[random.randint(len(_VOWELS))]) * (pitch / 120) ** 0.2
    vowel = np.sum([_resonance(buzz, formant, 9) for formant in formants], axis=0)
    hiss = random.standard_normal(len(_time(random.uniform(0.02, 0.08))))
    consonant = _levelled(_resonance(hiss, random.uniform(1800, 6500), 3)) * random.uniform(0, 0.4)
    parts = (consonant, _levelled(vowel) * random.uniform(0.5, 1.2))
    return np.concatenate([part * signal.windows.tukey(len(part), 0.6) for part in parts])


def _telephone(random: RandomState) -> _Sound:
    time = _time(1.6)
    hertz = random.uniform(800, 1400) * (1.1 + 0.1 * signal.square(2 * np.pi * 14 * time))
    ringing = np.sin(2 * np.pi * np.cumsum(hertz) / RATE)
    return np.asarray(ringing * np.clip(8 * np.sin(2 * np.pi * time / 0.8), 0, 1))


def _knocks(random: RandomState) -> _Sound:
    time = _time(random.uniform(0.16, 0.3))
    thud = _resonance(random.standard_normal(len(time)), random.uniform(180, 420), 4)
    return np.tile(thud * np.exp(-28 * time), random.randint(2, 5))


def _crockery(random: RandomState) -> _Sound:
    def clink() -> _Sound:
        time = _time(random.uniform(0.08, 0.4))
        partials = np.sin(2 * np.pi * np.outer(random.uniform(1500, 6000, 4), time)).sum(axis=0)
        return np.asarray(partials * np.exp(-22 * time))

    return np.concatenate([clink() for _ in range(random.randint(2, 6))])


def _resonance(sound: _Sound, hertz: float, sharpness: float) -> _Sound:
    return np.asarray(signal.lfilter(*signal.iirpeak(hertz, sharpness, RATE), sound))


def _time(seconds: float) -> _Sound:
    return np.arange(int(seconds * RATE)) / RATE


def _levelled(sound: _Sound) -> _Sound:
    return sound / float(np.sqrt(np.mean(sound**2)))
