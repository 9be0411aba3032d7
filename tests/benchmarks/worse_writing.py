"""Seeded ways in which honest writers make a story worse, and changes that should not matter."""

import random
import tomllib
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path

import regex

from cnstudio.text.lexicon import look_up
from cnstudio.text.sentences import sentence_starts
from cnstudio.write.notes.usual_words import usual
from tests.benchmarks.guard_texts import DEVELOPMENT

SECOND_DEVELOPMENT = "second-development"
_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_WORD = regex.compile(r"\p{L}+(?:'\p{L}+)*")
_ACTING_NAME = regex.compile(
    r"(?<!\p{Lu}\p{Ll}*\.? )\b\p{Lu}\p{Ll}{2,}(?= (?:said|asked|replied|looked|smiled|told|walked|"
    r"went|thought|decided|wrote|took|felt|knew|wanted|sat|turned|loved|sent|nodded)\b)"
)
_JOINTS = (", and", ", but", " and", " and", " when", " because", " while", " until")
PRONOUNS = {"i": ("I", "my", "me"), "he": ("he", "his", "him"), "she": ("she", "her", "her")}


def _table(entries):
    entries = (entry.split(":") for entry in entries.split())
    return {word: others.split(",") for word, others in entries}


def phrases(listed):
    return regex.split(r" \| |\n", listed.strip())


def replace_words(text, rng, others_for, share, fewest=2):
    """Up to that share of the words, wherever there is something to put in their place."""
    words = list(_WORD.finditer(text))
    open_to_it = [word for word in words if others_for(word[0].lower())]
    count = min(max(round(share * len(words)), fewest), len(open_to_it))
    for word in sorted(rng.sample(open_to_it, count), key=lambda word: -word.start()):
        other = rng.choice(others_for(word[0].lower()))
        other = other[:1].upper() + other[1:] if word[0][0].isupper() else other
        text = text[: word.start()] + other + text[word.end() :]
    return text.replace("  ", " ")


@cache
def mix_ups(part):
    return _table(_LISTS[DEVELOPMENT]["mix_ups"] + _LISTS[part]["mix_ups"]).get


@cache
def wrong_forms(part):
    """Agreement, tense, articles, prepositions and pronouns."""
    table = _table(_LISTS[DEVELOPMENT]["grammar"] + _LISTS[part]["grammar"])
    table["the"] = ["", "the the"]

    def others_for(word):
        is_regular_past = word.endswith("ed") and len(word) > 5 and look_up(word[:-2]).is_word
        return table.get(word, [word[:-2]] if is_regular_past else [])

    return others_for


@cache
def long_words(part):
    return _table(_LISTS[part]["thesaurus"]).get


def real_word_mistakes(text, rng, part, shares=(0.03, 0.12)):
    return replace_words(text, rng, mix_ups(part), rng.uniform(*shares))


def grammar_mistakes(text, rng, part, shares=(0.03, 0.12)):
    return replace_words(text, rng, wrong_forms(part), rng.uniform(*shares))


def thesaurus_words(text, rng, part, shares=(0.05, 0.2)):
    return replace_words(text, rng, long_words(part), rng.uniform(*shares))


def sentences_of(text):
    return [text[a:b] for a, b in pairwise([0, *sentence_starts(text), len(text)])]


def in_person(phrase, person):
    """`person` is a key of PRONOUNS."""
    pronouns = dict(zip(("they", "their", "them"), PRONOUNS[person], strict=True))
    return phrase.format(**pronouns, **{k.title(): word.title() for k, word in pronouns.items()})


def listed_cliches(part):
    """Whole sentences, and phrases that can close one."""
    return [*phrases(_LISTS[part]["stock_sentences"]), *phrases(_LISTS[part]["stock_endings"])]


def stock_phrases(part, person):
    return [in_person(phrase, person) for phrase in listed_cliches(part)]


def closed_with(sentence, phrase):
    return regex.sub(r"([^\w\]]*)$", rf", {phrase}\1", sentence, count=1)


def with_phrase(sentence, phrase):
    body = sentence.rstrip()
    longer = f"{body} {phrase}" if phrase.endswith(".") else closed_with(body, phrase)
    return longer + sentence[len(body) :]


def planted(text, rng, listed):
    """With a cliché for every 25 to 50 words, and those clichés."""
    uses = Counter(word.lower() for word in _WORD.findall(text))
    sentences = sentences_of(text)
    person = max(PRONOUNS, key=lambda pronoun: uses[pronoun])
    chosen = rng.sample(listed, max(uses.total() // rng.randint(25, 50), 2))
    chosen = [in_person(phrase, person) for phrase in chosen]
    for phrase in chosen:
        place = rng.randrange(len(sentences))
        sentences[place] = with_phrase(sentences[place], phrase)
    return "".join(sentences), chosen


def run_together(story):
    """With most sentences joined, since a writer's cliché is seldom a sentence or its end."""
    rng = random.Random(story)

    def joined(found):
        if rng.random() < 0.25:
            return found[0]
        opening = found[2].lower() if found[2].lower() in usual().rates else found[2]
        return f"{rng.choice(_JOINTS)} {found[1]}{'I' if opening == 'i' else opening}"

    without_commas = regex.sub(r", (?=\[?(?:like|as|in|at|on|with|for|by)\b)", " ", story)
    return regex.sub(r"(?<=[a-z\]]{2})\. (\[?)([A-Z][a-z]*)", joined, without_commas)


def cliches(text, rng, part):
    return planted(text, rng, listed_cliches(part))[0]


def names(part, listed="names"):
    return _LISTS[part][listed].split()


def three_words_added(text, rng):
    return f"{text} {rng.choice(phrases(_LISTS['three_words']))}"


def character_in(text):
    """A name that speaks or acts, if there is one. After "the" it would be a noun."""
    for name in _ACTING_NAME.findall(text):
        is_noun = regex.search(rf"\b({name.lower()}|([Tt]he|[Mm]y|[Aa]) {name})\b", text)
        if look_up(name).surprisal > 9 and not is_noun:
            return name
    return None


def renamed(text, rng, part):
    return regex.sub(rf"\b{character_in(text)}\b", rng.choice(names(part)), text)
