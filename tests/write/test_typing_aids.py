"""Smart punctuation and spelling."""

import pytest

from cnstudio.text.normalise import normalise
from cnstudio.write.punctuation import smart_ending
from cnstudio.write.spelling import Speller


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ('"It\'s \'odd\'," ("very")', "“It’s ‘odd’,” (“very”)"),
        ('"Wait--" she said--"no---never..."', "“Wait—” she said—“no—never…”"),
        ("\"'Hi,' he said.\" A well-known - thing", "“‘Hi,’ he said.” A well-known - thing"),
        ("---", "---"),
    ],
)
def test_smart_punctuation_changes_the_look_and_not_what_is_scored(keys, shown):
    text = ""
    for key in keys:
        text += key
        if ending := smart_ending(text):
            text = text[: -ending[0]] + ending[1]
    assert text == shown
    assert normalise(text).text == normalise(keys).text


def mistakes(text, language="en_US", own=()):
    return [text[start:end] for start, end in Speller(language, own).mistakes(text, 0, len(text))]


def test_each_country_has_its_spelling():
    text = "The colour of the color, gray and grey-ish, recieved."
    assert {"colour", "recieved"} <= set(mistakes(text)) - {"color"}
    assert {"color", "recieved"} <= set(mistakes(text, "en_GB"))
    assert "color" not in mistakes(text)
    assert "colour" not in mistakes(text, "en_GB")
    assert Speller("en_GB", ()).suggestions("recieved")[0] == "received"


def test_what_is_no_mistake():
    text = (
        "😀 Don’t, NASA’s naïve cafe\u0301 isn't doin’ well-known 3rd B52s at www.exmple.org or "
        "mxq@exmple.org, привет. Zorblat met Zorblat’s aunt, and Zorblat left. Qwil’s snorf."
    )
    assert mistakes(text) == ["Qwil’s", "snorf"]
    assert mistakes(text, own=["qwil", "snorf"]) == []


def test_a_part_of_a_text_cuts_no_word():
    text = "an extraordinary mistaek " * 9
    spans = list(Speller("en_US", ()).mistakes(text, 105, 118))
    assert spans == [(117, 124)]
