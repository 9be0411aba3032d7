import pytest

from cnstudio.text.headings import is_heading
from cnstudio.text.normalise import normalise
from cnstudio.text.search import search_pattern
from cnstudio.text.sections import sections


@pytest.mark.parametrize(
    "line",
    [
        "Chapter 12",
        "CHAPTER IV.",
        "Chapter twenty-one: Bees",
        "Part One The Sea",
        "Epilogue",
        "7",
        "XIV",
        "I.",
        "THE LAST LIGHT",
    ],
)
def test_headings(line):
    assert is_heading(line)


@pytest.mark.parametrize(
    "line",
    [
        "I",
        "Part of her",
        "Chapter 3 was the worst.",
        "Act one way and",
        "The old man",
        '"STOP"',
        "STOP IT!",
        "OK",
    ],
)
def test_prose_and_sentences_just_begun_are_no_headings(line):
    assert not is_heading(line)


def outline(typed):
    normalised = normalise(typed)
    return [
        (each.title, normalised.text[each.start : each.end]) for each in sections(typed, normalised)
    ]


def test_chapters_and_their_scenes():
    assert outline(
        "Aa.\u2029PART ONE\u2029# Who came?\u2029Bb.\u2029#\u2029Cc.\n\nChapter 2\n\nDd."
    ) == [
        ("Opening", "Aa."),
        ("PART ONE · Who came?", "PART ONE\n\nWho came?\n\nBb.\n\n* * *\n\nCc."),
        ("Scene 1", "PART ONE\n\nWho came?\n\nBb."),
        ("Scene 2", "* * *\n\nCc."),
        ("Chapter 2", "Chapter 2\n\nDd."),
    ]


@pytest.mark.parametrize(
    ("headings", "titles"),
    [
        (["# One", "DO NOT SELL THE HOUSE", "1984", "42", "# Two"], ["One", "Two"]),
        (
            ["Chapter 1", "DO NOT SELL", "Chapter 2", "Epilogue"],
            ["Chapter 1", "Chapter 2", "Epilogue"],
        ),
        (["# Title", "1", "DO NOT SELL", "2"], ["Title", "1", "2"]),
        (["Prologue", "THE HOUSE", "THE SEA"], ["Prologue", "THE HOUSE", "THE SEA"]),
    ],
)
def test_real_headings_win_over_guessed_ones(headings, titles):
    typed = "\u2029".join(f"{heading}\u2029Some prose." for heading in headings)
    assert [title for title, _ in outline(typed)] == titles


def test_a_text_of_one_piece_has_none():
    assert outline("") == outline("# Title\u2029Aa.\u2029Bb.") == []


@pytest.mark.parametrize(
    ("query", "options", "found"),
    [
        ("café", {}, ["Cafe\u0301", "café"]),
        ("cafe", {}, ["cafe"]),
        ("café", {"match_case": True}, ["café"]),
        ("don't (go", {}, ["don’t\u2028(go"]),
        ("don", {"whole_words": True}, ["Don"]),
        (".*", {}, []),
    ],
)
def test_search(query, options, found):
    text = "Cafe\u0301, café, cafe: don’t\u2028(go) to Don’s"
    assert search_pattern(query, **options).findall(text) == found
