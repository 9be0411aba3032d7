import random

import pytest

from cnstudio.text.language import is_another_language
from tests.benchmarks.guard_texts import DEVELOPMENT, unusual_texts
from tests.support import STORY, keyboard_mash, long_text, random_words

UNUSUAL = unusual_texts(DEVELOPMENT)
FOREIGN = UNUSUAL.pop("Another language")


def test_other_languages_are_told_in_any_case_and_at_any_length():
    for text in FOREIGN:
        assert is_another_language(text)
        assert is_another_language(text.upper())
    assert is_another_language(" ".join([STORY, *[FOREIGN[0]] * 500]))


def test_a_language_that_has_no_word_list_is_told_by_its_shape():
    assert is_another_language("Mvuvi mzee aliimba wimbo mrefu huku akitengeneza nyavu zake.")


@pytest.mark.parametrize(
    "text",
    [
        *(text for texts in UNUSUAL.values() for text in texts),
        "They ate, they drank, they sang and they danced.",
        "Let α, β and γ be the angles, and π their sum.",
        "She wrote «спасибо» on the back of the photograph and posted it.",
        f"{FOREIGN[0]} {long_text(100)}",
        keyboard_mash(30, random.Random(0)),
        random_words(30, random.Random(0)),
        "la la la la la la la la la la la la",
        "12 34 56",
        "",
    ],
    ids=lambda text: text[:20],
)
def test_unusual_english_and_nonsense_are_no_other_language(text):
    assert not is_another_language(text)
