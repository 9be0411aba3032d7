"""Seeded ways in which honest writers make a story worse, and changes that should not matter."""

import tomllib
from collections import Counter
from itertools import pairwise
from pathlib import Path

import regex

from cnstudio.text.lexicon import look_up
from cnstudio.text.sentences import sentence_starts

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_WORD = regex.compile(r"\p{L}+(?:'\p{L}+)*")
_ACTING_NAME = regex.compile(
    r"(?<!\p{Lu}\p{Ll}*\.? )\b\p{Lu}\p{Ll}{2,}(?= (?:said|asked|replied|looked|smiled|told|walked|"
    r"went|thought|decided|wrote|took|felt|knew|wanted|sat|turned|loved|sent|nodded)\b)"
)
_PRONOUNS = {"i": ("I", "my", "me"), "he": ("he", "his", "him"), "she": ("she", "her", "her")}


def _table(entries):
    entries = (entry.split(":") for entry in entries.split())
    return {word: others.split(",") for word, others in entries}


def _phrases(listed):
    return regex.split(r" \| |\n", listed.strip())


def _replace_words(text, rng, others_for, share):
    """Up to that share of the words, wherever there is something to put in their place."""
    words = list(_WORD.finditer(text))
    open_to_it = [word for word in words if others_for(word[0].lower())]
    count = min(max(round(share * len(words)), 2), len(open_to_it))
    for word in sorted(rng.sample(open_to_it, count), key=lambda word: -word.start()):
        other = rng.choice(others_for(word[0].lower()))
        other = other[:1].upper() + other[1:] if word[0][0].isupper() else other
        text = text[: word.start()] + other + text[word.end() :]
    return text.replace("  ", " ")


def real_word_mistakes(text, rng):
    """In 3% to 12% of the words."""
    return _replace_words(text, rng, _table(_LISTS["mix_ups"]).get, rng.uniform(0.03, 0.12))


def grammar_mistakes(text, rng):
    """In 3% to 12% of the words: agreement, tense, articles, prepositions and pronouns."""
    table = _table(_LISTS["grammar"]) | {"the": ["", "the the"]}

    def others_for(word):
        is_regular_past = word.endswith("ed") and len(word) > 5 and look_up(word[:-2]).is_word
        return table.get(word, [word[:-2]] if is_regular_past else [])

    return _replace_words(text, rng, others_for, rng.uniform(0.03, 0.12))


def thesaurus_words(text, rng, part):
    """For 5% to 20% of the words."""
    table = _table(_LISTS[part]["thesaurus"])
    return _replace_words(text, rng, table.get, rng.uniform(0.05, 0.2))


def cliches(text, rng, part):
    """One for every 25 to 50 words, as a sentence of its own or to close one."""
    uses = Counter(word.lower() for word in _WORD.findall(text))
    they, their, them = _PRONOUNS[max(_PRONOUNS, key=lambda pronoun: uses[pronoun])]
    pronouns = {"they": they, "their": their, "them": them}
    pronouns |= {key.title(): word.title() for key, word in pronouns.items()}
    sentences = [text[a:b] for a, b in pairwise([0, *sentence_starts(text), len(text)])]
    phrases = _phrases(_LISTS[part]["stock_sentences"]) + _phrases(_LISTS[part]["stock_endings"])
    for phrase in rng.sample(phrases, max(uses.total() // rng.randint(25, 50), 2)):
        place = rng.randrange(len(sentences))
        body = sentences[place].rstrip()
        gap = sentences[place][len(body) :]
        phrase = phrase.format(**pronouns)
        if phrase.endswith("."):
            sentences[place] = f"{body} {phrase}{gap}"
        else:
            sentences[place] = regex.sub(r"([.!?]*\W*)$", rf", {phrase}\1", body, count=1) + gap
    return "".join(sentences)


def three_words_added(text, rng):
    return f"{text} {rng.choice(_phrases(_LISTS['three_words']))}"


def character_in(text):
    """A name that speaks or acts, if there is one. After "the" it would be a noun."""
    for name in _ACTING_NAME.findall(text):
        is_noun = regex.search(rf"\b({name.lower()}|([Tt]he|[Mm]y|[Aa]) {name})\b", text)
        if look_up(name).surprisal > 9 and not is_noun:
            return name
    return None


def renamed(text, rng, part):
    other = rng.choice(_LISTS[part]["names"].split())
    return regex.sub(rf"\b{character_in(text)}\b", other, text)
