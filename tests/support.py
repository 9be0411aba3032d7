"""Texts and helpers that tests and benchmarks share."""

import csv
import io
import itertools
import os
import random
import string
import subprocess
import sys
from pathlib import Path

from cnstudio.locations import SAMPLE_STORY

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("CNSTUDIO_TEST_DATA", ROOT.parent / "shared" / "data"))

STORY = SAMPLE_STORY.read_text(encoding="utf-8").strip()
SHORT_STORY = (
    "The ferry was late again, so Ines taught the gulls to queue. "
    "By noon they had elected a spokesman, and he wanted to see her ticket."
)


def data_file(name):
    if not (DATA / name).exists():
        import pytest  # not at the top, or a benchmark would count its memory as the app's

        pytest.skip(f"{name} is other people's writing and is not in {DATA}; see CONTRIBUTING.md")
    return DATA / name


def each_data_row(name):
    with data_file(name).open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)


def data_rows(name):
    return list(each_data_row(name))


def shuffled(text, rng):
    words = text.split()
    rng.shuffle(words)
    return " ".join(words)


def random_words(count, rng):
    """Drawn evenly from the 20,000 commonest English words, and set out as sentences."""
    from wordfreq import top_n_list

    words = rng.choices([word for word in top_n_list("en", 20_000) if word.isalpha()], k=count)
    sentences = (" ".join(words[start : start + 12]) for start in range(0, count, 12))
    return " ".join(f"{sentence.capitalize()}." for sentence in sentences)


def keyboard_mash(count, rng):
    lengths = [rng.randint(3, 9) for _ in range(count)]
    return " ".join("".join(rng.choices(string.ascii_lowercase, k=length)) for length in lengths)


def with_typos(text, rng, share=0.1):
    """Two inner letters swapped in that share of the longer words."""
    words = text.split(" ")
    for index, word in enumerate(words):
        if len(word) > 4 and word.isalpha() and rng.random() < share:
            at = rng.randrange(1, len(word) - 2)
            words[index] = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    return " ".join(words)


def long_text(paragraphs, seed=0):
    """The sample's sentences in random orders, each paragraph made distinct by a number."""
    rng = random.Random(seed)
    sentences = [f"{sentence.strip('.')}." for sentence in " ".join(STORY.split()).split(". ")]
    return "\n\n".join(
        " ".join([*rng.sample(sentences, rng.randint(1, 5)), f"That was day {day}."])
        for day in range(paragraphs)
    )


def little_stories(count, seed=0):
    """Different from each other, and just long enough to score."""
    who = [
        "The old sailor",
        "A young doctor",
        "My tired mother",
        "The new teacher",
        "Our little dog",
    ]
    did = ["found a letter", "lost the key", "baked some bread", "heard a song", "broke the window"]
    where = ["near the harbour", "in the dark forest", "behind the school", "on the last train"]
    when = ["before it began to rain.", "and nobody ever knew.", "while the town was asleep."]
    stories = [" ".join(parts) for parts in itertools.product(who, did, where, when)]
    return random.Random(seed).sample(stories, count)


def write_csv(path, columns, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *rows])
    return path


def book(chapters):
    return "\n\n".join(f"Chapter {n}\n\n{long_text(6, seed=n)}" for n in range(1, chapters + 1))


def cnstudio(*arguments, **environment):
    """Run the real command. The result's `rows` are its standard output, read as CSV."""
    result = subprocess.run(
        [sys.executable, "-m", "cnstudio", *map(str, arguments)],
        capture_output=True,
        cwd=ROOT,
        env={**os.environ, **{name: str(value) for name, value in environment.items()}},
    )
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
    result.stderr = result.stderr.replace(os.linesep, "\n")
    result.rows = list(csv.DictReader(io.StringIO(result.stdout, newline="")))
    return result
