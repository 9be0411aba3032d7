"""On the real WordNet, with no model."""

import pytest

from cnstudio.errors import UserError
from cnstudio.write.other_words import wordnet
from cnstudio.write.other_words.place import place_at
from cnstudio.write.other_words.thesaurus import phrase_around, synonyms


def listed(words):
    *before, word = words.split()
    return {each.word for each in synonyms(word, before)}


def test_wordnet_is_searched_from_its_first_line_to_its_last():
    assert [len(wordnet.senses(each)) for each in ("'hood", "dog", "zyrian")] == [1, 8, 1]
    assert [wordnet.senses(each) for each in ("", "!", "dogg", "zzz", "é", "dog%1")] == [[]] * 6
    (sense,) = wordnet.senses("sofa")
    assert wordnet.synset(sense.part, sense.synset)[:2] == (
        ["sofa", "couch", "lounge"],
        "an upholstered seat for more than one person",
    )


@pytest.mark.parametrize(
    ("words", "right", "wrong"),
    [
        ("she purchased", "bought", "buy"),
        ("had started", "begun", "began"),
        ("he started", "began", "begun"),
        ("two kids", "children", "child"),
        ("was yelling", "shouting", "shout"),
        ("the largest", "biggest", "big"),
        ("the neighbourhood", "vicinity", "neighborhood"),
        ("the dark", "gloomy", "darkness"),
    ],
)
def test_a_synonym_is_another_word_in_the_same_form(words, right, wrong):
    assert listed(words) & {right, wrong} == {right}


def test_a_phrase_is_found_in_any_of_its_forms():
    assert phrase_around(["she"], "gave", ["up", "hope"]) == "gave up"
    assert phrase_around(["two", "ice"], "creams", []) == "ice creams"
    assert phrase_around(["the", "cold"], "kitchen", ["smelt"]) == ""


def replaced(typed, word, other):
    place = place_at(typed, typed.index(word) + 1)
    for start, end, text in reversed(place.changes(place.cased(other))):
        typed = typed[:start] + text + typed[end:]
    return typed


@pytest.mark.parametrize(
    ("typed", "word", "other", "result"),
    [
        ("🌙 A  huge moon", "huge", "enormous", "🌙 An  enormous moon"),
        ("an odd, odd day", "odd", "unique", "a unique, odd day"),
        ("a frank reply", "frank", "honest", "an honest reply"),
        ("A HUGE MOON", "HUGE", "enormous", "AN ENORMOUS MOON"),
        ("Plan A\u2029Start now", "Start", "open", "Plan A\u2029Open now"),
        ("Plan A failed", "failed", "ended", "Plan A ended"),
        ("the doctor’s bag", "doctor", "physician", "the physician’s bag"),
        ("So. " * 500 + "“Quick, run”", "Quick", "fast", "So. " * 500 + "“Fast, run”"),
    ],
    ids=range(8),
)
def test_case_and_article_follow_and_nothing_else_changes(typed, word, other, result):
    assert replaced(typed, word, other) == result


@pytest.mark.parametrize("text", ["", "?! …", "one   —   two"])
def test_the_cursor_must_be_in_a_word(text):
    with pytest.raises(UserError, match="cursor in a word"):
        place_at(text, len(text) // 2 + 1)
