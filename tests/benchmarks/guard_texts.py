"""The guard benchmark's texts, in two parts. A text and its spoilt copies share a part."""

import hashlib
import random
import tomllib
from pathlib import Path

from cnstudio.inference.generation import Writer, prompt_tokens
from cnstudio.metrics.sampling import Cuts
from cnstudio.progress import finish
from cnstudio.text.normalise import normalise
from cnstudio.text.sentences import sentence_starts
from cnstudio.text.words import count_words
from tests.support import data_rows

DEVELOPMENT, HELD_OUT = PARTS = ("development", "held-out")
HOT = (1.8, 2.0, 2.5)


def part_of(source):
    """Two in five are for development. `source` is a text, or the title that passages share."""
    return PARTS[hashlib.sha256(f"guard {source}".encode()).digest()[0] % 5 >= 2]


def first_sentences(text, words):
    ends = [end for end in sentence_starts(text) if count_words(text[:end]) >= words]
    return text[: ends[0]].strip() if ends else text


def stories_to_spoil(part):
    stories = [row["Story"] for row in data_rows("dsi-study1.csv")]
    stories += [
        row["story_text"]
        for row in data_rows("cue-word-stories.csv")
        if row["story_author"] == "human"
    ]
    texts = [normalise(story).text for story in stories if part_of(story) == part]
    for name in ("very-short-stories.csv", "fiction-passages.csv"):
        for row in random.Random(0).sample(data_rows(name), 25):
            if part_of(row["title"]) == part:
                texts.append(first_sentences(normalise(row["text"]).text, 40))
    return texts


def spoilt(story, name, spoil):
    return spoil(story, random.Random(f"{name} {story}"))


def rated_sets():
    """Texts with their creativity ratings. People's and models' texts are kept apart."""
    sets = {"Study 1": [(r["Story"], r["StoryRaterMean"]) for r in data_rows("dsi-study1.csv")]}
    for row in data_rows("cue-word-stories.csv"):
        name = f"Cue words, {row['story_author']}, {row['story_item_id']}"
        sets.setdefault(name, []).append((row["story_text"], row["expert_mean_creativity"]))
    for row in data_rows("rated-synopses.csv"):
        sets.setdefault(f"Synopses, {row['writer']}", []).append(
            (row["text"], row["creativity_mean"])
        )
    return {name: [(text, float(rating)) for text, rating in sets[name]] for name in sorted(sets)}


def hot_samples(part, model):
    """The generator's stories at pure temperature: 10 at each for development, and 20 held out."""
    seeds = range(1, 11) if part == DEVELOPMENT else range(11, 31)
    prompt = prompt_tokens(model, "Write a very short story about a letter.", continues=False)
    writer = Writer(model, prompt, max_tokens=40, at_once=10)
    return [
        written.text
        for temperature in HOT
        for first in seeds[::10]
        for written in finish(
            writer.write([(temperature, seed) for seed in range(first, first + 10)], Cuts())
        )
    ]


def unusual_texts(part):
    kinds = tomllib.loads(Path(__file__).with_name("unusual_texts.toml").read_text("utf-8"))
    return {
        kind: [text.replace(" / ", "\n\n") for text in texts if part_of(text) == part]
        for kind, texts in kinds.items()
    }
