"""What a lab's model sees of a text. Light to import, as reading a model's file needs it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cnstudio.inference.catalogue import Role
from cnstudio.metrics import Floats

ROLES = (Role.DSI, Role.ENCODER)  # the models that give its vectors
TERMS = ("dsi", "log_words", "log_distinct_words", "rarity")


class Profile(NamedTuple):
    words: int
    terms: tuple[float, ...]  # in the order of `TERMS`
    vectors: tuple[Floats, ...]  # in the order of `ROLES`


class Profiles(NamedTuple):
    """The same for several texts, with a row for each."""

    words: Floats
    terms: Floats
    vectors: tuple[Floats, ...]

    @classmethod
    def of(cls, profiles: Sequence[Profile]) -> "Profiles":
        words, terms, vectors = zip(*profiles, strict=True)
        stacked = tuple(np.array(each, np.float32) for each in zip(*vectors, strict=True))
        return cls(np.array(words, float), np.array(terms), stacked)

    def at(self, places: np.ndarray) -> "Profiles":
        vectors = tuple(each[places] for each in self.vectors)
        return Profiles(self.words[places], self.terms[places], vectors)
