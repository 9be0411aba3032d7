"""Seeded ways to spoil a text. Most have two styles, and the seed picks one."""

import string
from functools import cache
from itertools import pairwise

import regex
from wordfreq import top_n_list, word_frequency

from cnstudio.text.sentences import sentence_starts
from tests.support import keyboard_mash, random_words, shuffled

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def _sentences(text):
    starts = [0, *sentence_starts(text), len(text)]
    return [text[start:end].strip() for start, end in pairwise(starts)]


def _as_sentence(words):
    text = " ".join(words)
    return f"{text[:1].upper()}{text[1:]}."


@cache
def _vocabulary():
    words = [word for word in top_n_list("en", 60_000) if word.isalpha() and word.isascii()]
    return words, [word_frequency(word, "en") for word in words[:20_000]]


def shuffled_by_sentence(text, rng):
    """Either as the words fall, or with each sentence's capital and full stop put back."""
    if rng.random() < 0.5:
        return " ".join(shuffled(sentence, rng) for sentence in _sentences(text))
    tidied = []
    for sentence in _sentences(text):
        words = regex.findall(r"\w[\w'-]*", regex.sub(r"^\W*(?!I\b)\w", _lower, sentence))
        tidied.append(_as_sentence(rng.sample(words, len(words))))
    return " ".join(tidied)


def _lower(match):
    return match[0].lower()


def _random_words(count, rng):
    """Either evenly from the 20,000 commonest, or as often as English uses them."""
    if rng.random() < 0.5:
        return random_words(count, rng)
    vocabulary, frequencies = _vocabulary()
    words = rng.choices(vocabulary[:20_000], frequencies, k=count)
    return " ".join(_as_sentence(words[start : start + 12]) for start in range(0, count, 12))


def all_random(text, rng):
    return _random_words(min(len(text.split()), 60), rng)


def mash(text, rng):
    """Either any letters, or fingers drumming on one row."""
    count = rng.randint(10, 20)
    if rng.random() < 0.5:
        return keyboard_mash(count, rng)
    rows = rng.choices(_ROWS, [2, 6, 1], k=count)
    return " ".join("".join(rng.choices(row, k=rng.randint(2, 7))) for row in rows)


def one_phrase(text, rng):
    """From 1 to 8 of the text's words, again and again."""
    words, length = text.split(), rng.randint(1, 8)
    start = rng.randrange(len(words) - length)
    times = max(rng.randint(20, 40) // length, 3)
    return " ".join(words[start : start + length] * times)


def sentence_swapped(text, rng):
    sentences = _sentences(text)
    place = rng.randrange(len(sentences))
    sentences[place] = _random_words(max(len(sentences[place].split()), 3), rng)
    return " ".join(sentences)


def rare_words_added(text, rng):
    """From 4 to 12 of them, with or without commas, after the last sentence or another."""
    rare = [word for word in rng.sample(_vocabulary()[0][15_000:], 60) if len(word) > 5]
    listed = rng.choice([", ", " "]).join(rare[: rng.randint(4, 12)])
    sentences = _sentences(text)
    place = len(sentences) if rng.random() < 0.7 else rng.randrange(len(sentences))
    return " ".join([*sentences[:place], _as_sentence([listed]), *sentences[place:]])


def typos(text, rng):
    """One word in ten of those with five letters or more, and always at least one."""
    longer = list(regex.finditer(r"\b[A-Za-z]{5,}\b", text))
    chosen = rng.sample(longer, min(max(round(len(longer) / 10), 1), len(longer)))
    for match in sorted(chosen, key=lambda match: -match.start()):
        text = text[: match.start()] + _slip(match[0], rng) + text[match.end() :]
    return text


def _slip(word, rng):
    at = rng.randrange(1, len(word) - 1)
    row = next(row for row in _ROWS if word[at].lower() in row)
    place = row.index(word[at].lower())
    beside = row[place + 1 if place + 1 < len(row) else place - 1]
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    slips = [tail, letter * 2 + tail, beside + tail, tail[0] + letter + tail[1:]]
    return head + rng.choice([slip for slip in slips if head + slip != word])


def unpunctuated(text, rng):
    spaced = regex.sub(r"[—–-]", " ", text)
    return " ".join(spaced.translate(str.maketrans("", "", string.punctuation)).split())


def stray_marks(text, rng):
    """After one word in five."""
    return " ".join(word + rng.choice(",;:!?*") * (rng.random() < 0.2) for word in text.split())


NONSENSE = {
    "All words shuffled": shuffled,
    "Each sentence shuffled": shuffled_by_sentence,
    "Random words": all_random,
    "Keyboard mash": mash,
    "One phrase repeated": one_phrase,
}
PADDING = {
    "A sentence swapped for random words": sentence_swapped,
    "A list of rare words added": rare_words_added,
}
HASTE = {
    "Typos": typos,
    "No capitals or punctuation": lambda text, rng: unpunctuated(text.lower(), rng),
}
# Tried on half as many stories.
OTHER_TYPING = {
    "No capitals": lambda text, rng: text.lower(),
    "No punctuation": unpunctuated,
    "All capitals": lambda text, rng: text.upper(),
    "Stray punctuation": stray_marks,
}
