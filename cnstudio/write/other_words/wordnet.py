"""Looking words up in the files of WordNet 3.0, whose format is in wndb(5) and senseidx(5).

nltk's reader would take seconds to load them. They are sorted, so nothing need be loaded.
"""

import mmap
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import NamedTuple

_PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
_SIMILAR_TO, _ANTONYM, _USAGE = "&", "!", ";u"
# Disparagement, ethnic slur, trade name, archaism, obscenity and slang.
_UNFIT_USAGES = {"06717170", "06718862", "06845599", "07073447", "07124340", "07157273"}


class Sense(NamedTuple):
    part: str  # of speech
    synset: str
    rank: int  # 1 is the word's commonest in this part of speech
    uses: int  # in the texts that WordNet's makers tagged


class Synset(NamedTuple):
    words: list[str]
    definition: str
    similar: list[str]  # the synsets of adjectives that mean nearly the same
    opposite: list[str]
    is_unfit: bool  # for plain prose


def senses(lemma: str) -> list[Sense]:
    """A phrase has "_" between its words."""
    found = []
    for line in _lines("index.sense", f"{lemma}%"):
        key, synset, rank, uses = line.split()
        found.append(Sense(_PARTS[key[len(lemma) + 1]], synset, int(rank), int(uses)))
    return found


def synset(part: str, number: str) -> Synset:
    head, _, gloss = next(_lines(f"data.{part}", f"{number} ")).partition("|")
    fields = head.split()
    end = 4 + 2 * int(fields[3], 16)
    pointers = [fields[at : at + 2] for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)]
    return Synset(
        [word.partition("(")[0] for word in fields[4:end:2]],  # "(p)" marks an adjective's place
        gloss.partition('"')[0].strip(" ;:\r"),
        [target for kind, target in pointers if kind == _SIMILAR_TO],
        [target for kind, target in pointers if kind == _ANTONYM],
        any(kind == _USAGE and target in _UNFIT_USAGES for kind, target in pointers),
    )


def opposites(sense: Sense) -> list[str]:
    numbers = synset(sense.part, sense.synset).opposite
    return [word for number in numbers for word in synset(sense.part, number).words]


def _lines(name: str, opening: str) -> Iterator[str]:
    file, wanted = _mapped(name), opening.encode()

    def line_at(place: int) -> bytes:
        return file[file.rfind(b"\n", 0, place) + 1 : file.find(b"\n", place)]

    place = bisect_left(range(len(file)), wanted, key=line_at)
    while (line := line_at(place)).startswith(wanted):
        yield line.decode()
        place += len(line) + 1


@cache
def _mapped(name: str) -> mmap.mmap:
    # packaging/wordnet_hook.py installs them.
    with (resources.files("cnstudio_wordnet") / name).open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
