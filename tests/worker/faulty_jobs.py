"""Jobs for faults and timing, importable by the worker process."""

import os
import sys
import time
from dataclasses import dataclass

from cnstudio.errors import UserError


@dataclass
class Count:
    steps: int
    payload: str = ""

    def run(self, state):
        for step in range(self.steps):
            time.sleep(0.005)
            yield step
        return os.getpid()


@dataclass
class FollowsCrash:
    def run(self, state):
        yield
        return state.follows_crash


@dataclass
class Shout:
    """Stands in for the scoring of texts, some of which name a fault."""

    texts: list[str]

    def run(self, state):
        for how in {"refuse", "bug"}.intersection(self.texts):
            yield from Fail(how).run(state)
        return [text.upper() for text in self.texts]


@dataclass
class Fail:
    how: str

    def run(self, state):
        yield
        if self.how == "abort":
            os.abort()
        raise UserError("Do this.") if self.how == "refuse" else KeyError("a participant's words")


class LoadedModules:
    def run(self, state):
        yield None
        return set(sys.modules)
