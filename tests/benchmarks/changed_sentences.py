"""Sentences before and after a simulated change, on which the style models are fitted."""

from functools import cache, partial

import lemminflect
import regex

from cnstudio.text.lexicon import english_frequency, slips
from cnstudio.write.other_words.thesaurus import synonyms
from tests.benchmarks import worse_writing as worse
from tests.benchmarks.guard_texts import DEVELOPMENT
from tests.benchmarks.spoilers import typos

_SMALL_WORDS = (
    "of to in on at for with by from about into",
    "a an the this these those some any",
    "am is are was were be been being has have had do does did",
    "i me my mine",
    "he him his",
    "she her hers",
    "we us our",
    "they them their",
    "who whom which what",
)
_PRONOUN = regex.compile(r"\b([Hh]e|[Ss]he|him)\b")


def _near_words(word):
    """Real words one slip away, so that more is learnt than the lists."""
    floor = max(2e-6, english_frequency(word) / 500)
    found = {near.strip() for near in slips(f"{word} ")} - {word}
    return sorted(near for near in found if len(near) > 1 and english_frequency(near) > floor)


def other_forms(word):
    """Every other tense, number or degree of it that is in use."""
    forms = {
        form
        for kind, lemmas in lemminflect.getAllLemmas(word).items()
        for own in lemminflect.getAllInflections(lemmas[0], kind).values()
        for form in own
    }
    return sorted(form for form in forms - {word} if english_frequency(form) > 1e-6)


def other_small_words(word):
    """Another of its kind, or none at all."""
    kinds = [kind.split() for kind in _SMALL_WORDS if word in kind.split()]
    return [*(other for kind in kinds for other in kind if other != word), *[""] * 3 * len(kinds)]


@cache
def _rarer_synonyms(word):
    """Longer ones from WordNet, so that more is learnt than the lists."""
    frequency = english_frequency(word)
    return sorted(
        each.word
        for each in (synonyms(word, []) if frequency < 2e-3 and len(word) > 2 else ())
        if each.own_share > 0.15
        and len(each.word) > len(word) + 1
        and english_frequency(each.word) < min(6e-6, frequency / 10)
    )


def changed_sentences(sentences, rng):
    """Each kind's pairs of sentences."""

    def replacing(others_for, share=0):
        return partial(worse.replace_words, rng=rng, others_for=others_for, share=share, fewest=1)

    def with_cliche(sentence, part=DEVELOPMENT):
        phrase = rng.choice(worse.stock_phrases(part, rng.choice(list(worse.PRONOUNS))))
        if not phrase.endswith("."):
            return worse.closed_with(sentence, phrase)
        joined = worse.closed_with(sentence, f"and {phrase[:-1].lower()}")
        return phrase if rng.random() < 0.7 else joined

    def named(sentence, listed="names"):
        return _PRONOUN.sub(rng.choice(worse.names(DEVELOPMENT, listed)), sentence, count=1)

    pairs = {}

    def add(kind, count, change):
        own = ((each, change(each)) for each in rng.sample(sentences, count))
        pairs.setdefault(kind, []).extend(own)

    add("real word", 1800, replacing(worse.mix_ups(DEVELOPMENT)))
    add("grammar", 2500, replacing(worse.wrong_forms(DEVELOPMENT)))
    add("near word", 1500, replacing(_near_words))
    add("typo", 1000, partial(typos, rng=rng))
    add("thesaurus", 1500, replacing(worse.long_words(DEVELOPMENT), 0.12))
    add("cliché", 2000, with_cliche)
    pairs["name"] = [(named(each), named(each)) for each in rng.sample(sentences, 3000)]
    add("any form", 2000, replacing(other_forms))
    add("any small word", 2000, replacing(other_small_words))
    add("real word", 800, replacing(worse.mix_ups(worse.SECOND_DEVELOPMENT)))
    add("thesaurus", 500, replacing(worse.long_words(worse.SECOND_DEVELOPMENT), 0.12))
    add("any synonym", 1200, replacing(_rarer_synonyms, 0.12))
    add("cliché", 400, partial(with_cliche, part=worse.SECOND_DEVELOPMENT))
    pairs["common name"] = [
        (_PRONOUN.sub("Sam", each, count=1), named(each, "common_names"))
        for each in rng.sample([*filter(_PRONOUN.search, sentences)], 600)
    ]
    return {kind: [pair for pair in own if pair[0] != pair[1]] for kind, own in pairs.items()}
