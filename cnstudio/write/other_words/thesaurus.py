"""The words that can share a sense with a word, in its own inflection."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import lemminflect
import snowballstemmer

from cnstudio.text.lexicon import english_frequency
from cnstudio.write.other_words import wordnet
from cnstudio.write.other_words.wordnet import Sense

_PARTS = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj", "ADV": "adv"}
_RAREST = 4e-7  # a rarer word reads as taken from a thesaurus
_RESPELT = 0.75  # the share of their letters that two spellings have in common
_LONGEST_PHRASE = 3
_STEMMER = snowballstemmer.stemmer("english")
# The word before narrows down a word's form: each pattern, with the tags that can follow it.
_CAN_FOLLOW = {
    r"an?|the|my|your|his|its|our|their|every": r"NN|JJ|RB|VB[GN]",
    r"i|he|she|we|they": r"VB[DPZ]|RB",
    r"would|could|should|must|shall|\w+'ll|(ca|wo|do|did|does|would|could)n't": r"VB$|RB|JJ",
    r"has|have|had|having|\w+'ve|am|is|are|was|were|be|been|being": r"NN|JJ|RB|VB[GN]",
}


class Synonym(NamedTuple):
    word: str
    lemma: str
    definition: str
    own_share: float  # of the original's uses, in the senses that the two have in common
    other_share: float  # the same, of this word's uses
    is_near: bool  # only a similar adjective, as "chilly" is to "cold"


def synonyms(word: str, before: Sequence[str]) -> list[Synonym]:
    """Of a word in lower case. Where its form is ambiguous, as in "put", each form is given."""
    readings = list(_readings(word, before[-1] if before else ""))
    weights = [_weights(lemma, _PARTS[tag]) for tag, lemma, _ in readings]
    total = sum(sum(each.values()) for each in weights)
    opposites = {
        other
        for _, lemma, _ in readings
        for sense in wordnet.senses(lemma)
        for other in wordnet.opposites(sense)
    }
    found: dict[str, Synonym] = {}
    for (tag, lemma, forms), weighted in zip(readings, weights, strict=True):
        for sense in sorted(weighted, key=lambda each: -weighted[each]):
            for other, definition, share, is_near in _sharing(sense, lemma):
                spellings = {} if other in opposites else _forms(other, tag)
                for spelt in dict.fromkeys(spellings.get(form, word) for form in forms):
                    if not _are_akin(word, spelt) and english_frequency(spelt) >= _RAREST:
                        known = found.get(spelt, Synonym(spelt, other, definition, 0, 0, is_near))
                        found[spelt] = known._replace(
                            own_share=min(known.own_share + weighted[sense] / total, 1),
                            other_share=min(known.other_share + share, 1),
                        )
    return list(found.values())


def phrase_around(before: Sequence[str], word: str, after: Sequence[str]) -> str:
    """Such as "gave up" or "ice cream", whose words do not have their own meanings; or empty."""
    words, place = [*before, word, *after], len(before)
    for start in range(max(place - _LONGEST_PHRASE + 1, 0), place + 1):
        for end in range(max(start + 2, place + 1), min(start + _LONGEST_PHRASE, len(words)) + 1):
            first, *middle, last = words[start:end]
            phrases = [[each, *middle, last] for each in _lemmas(first, "VERB")]
            phrases += [[first, *middle, each] for each in _lemmas(last, "NOUN")]
            if any(wordnet.senses("_".join(phrase)) for phrase in phrases):
                return " ".join(words[start:end])
    return ""


def _readings(word: str, previous: str) -> Iterator[tuple[str, str, list[str]]]:
    """Each part of speech and lemma that it can have, with the forms that are spelt so."""
    rules = (tags for words, tags in _CAN_FOLLOW.items() if re.fullmatch(words, previous))
    allowed = next(rules, "")
    for tag, lemmas in lemminflect.getAllLemmas(word).items():
        for lemma in lemmas if tag in _PARTS else ():
            spelt_so = (form for form, spelt in _forms(lemma, tag).items() if spelt == word)
            if forms := [form for form in spelt_so if re.match(allowed, form)]:
                yield tag, lemma, forms


def _are_akin(word: str, other: str) -> bool:
    """As "darkness" is to "dark", or "gray" to "grey": neither is another word."""
    is_respelt = word[0] == other[0] and SequenceMatcher(None, word, other).ratio() >= _RESPELT
    return is_respelt or _STEMMER.stemWord(word) == _STEMMER.stemWord(other)


def _lemmas(word: str, tag: str) -> set[str]:
    return {word, *lemminflect.getAllLemmas(word, tag).get(tag, ())}


def _forms(lemma: str, tag: str) -> dict[str, str]:
    """The usual spelling of each inflection, under its Penn Treebank tag."""
    forms = {form: spelt[0] for form, spelt in lemminflect.getAllInflections(lemma, tag).items()}
    if "VBD" in forms:
        forms.setdefault("VBN", forms["VBD"])
    return forms


def _weights(lemma: str, part: str) -> dict[Sense, float]:
    """How often each sense is used. Most were never tagged, and have only their rank."""
    return {each: each.uses + 1 / each.rank for each in wordnet.senses(lemma) if each.part == part}


def _sharing(sense: Sense, lemma: str) -> Iterator[tuple[str, str, float, bool]]:
    """Each other word, what it means, the share of its uses that mean so, and if only nearly."""
    own = wordnet.synset(sense.part, sense.synset)
    for number in (sense.synset, *own.similar):
        synset = wordnet.synset(sense.part, number)
        for other in () if synset.is_unfit else synset.words:
            if other.isalpha() and other.islower() and other != lemma:
                weights = _weights(other, sense.part)
                shared = sum(weight for each, weight in weights.items() if each.synset == number)
                yield other, synset.definition, shared / sum(weights.values()), synset != own
