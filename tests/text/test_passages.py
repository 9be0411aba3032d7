import random

import pytest

from cnstudio.text.normalise import normalise
from cnstudio.text.passages import MAX_PASSAGE_BYTES, passage_spans
from tests.support import STORY, long_text


@pytest.fixture
def cut(models):
    fits = models.passage_encoder.fits
    return lambda text: [text[start:end] for start, end in passage_spans(text, fits)]


def test_a_text_that_fits_the_window_is_one_passage(cut):
    assert cut(STORY) == [STORY]
    assert len(cut("the " * 253 + "end")) == 1
    assert len(cut("the " * 254 + "end")) == 2


@pytest.mark.parametrize(
    "text",
    [
        long_text(60),
        "on and " * 900,
        "x" * 9000,
        "😀" * 3000,
        "!?" * 3000,
        "遗忘" * 900,
        "A.\n\n" * 900,
    ],
    ids=["prose", "run-on", "one word", "emoji", "punctuation", "chinese", "tiny paragraphs"],
)
def test_passages_fit_and_lose_nothing(text, cut, models):
    text = normalise(text).text
    passages = cut(text)
    assert "".join("".join(passages).split()) == "".join(text.split())
    for passage in passages:
        assert passage == passage.strip() != ""
        assert models.passage_encoder.fits(passage)
        assert len(passage.encode()) <= MAX_PASSAGE_BYTES


def test_prose_is_cut_at_paragraph_ends_by_preference(cut):
    passages = cut(long_text(200))
    at_paragraph_end = [passage.split()[-2] == "day" for passage in passages]
    assert all(passage.endswith((".", '"')) for passage in passages)
    assert sum(at_paragraph_end) > 0.9 * len(passages)


def test_an_edit_moves_only_the_passages_near_it(cut):
    text, rng = long_text(200), random.Random(0)
    before = set(cut(text))
    moved = []
    for _ in range(30):
        at = text.index(" ", rng.randrange(len(text) - 50))
        moved.append(len(set(cut(f"{text[:at]} quite suddenly{text[at:]}")) - before))
    assert len(before) > 50
    assert max(moved) <= 3


@pytest.mark.parametrize("heading", ["Chapter {}.", "The winter of year {}", "* * *"])
def test_a_chapter_is_cut_alike_alone_and_in_its_book(cut, heading):
    chapters = [f"{heading.format(number)}\n\n{long_text(15, number)}" for number in range(5)]
    assert cut("\n\n".join(chapters)) == [passage for each in chapters for passage in cut(each)]
