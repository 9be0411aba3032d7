import re
import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnstudio.text.normalise import normalise
from tests.support import STORY

AWKWARD = st.text(
    st.sampled_from(list("ab.-— \t\r\n“’…ﬁe\u0301\u200b\u200d\xa0\u2028\u2029😀가\u1100\u1161"))
)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("“It’s here,” she said…", '"It\'s here," she said...'),
        ("cafe\u0301", "café"),
        ("\ufeffso\xadft zero\u200bwidth\x00", "soft zerowidth"),
        ("  a \t b\xa0c  ", "a b c"),
        ("wrapped\r\nline\nhere\u2028too", "wrapped line here too"),
        ("one\r\n \r\n\r\ntwo\u2029three", "one\n\ntwo\n\nthree"),
        ("so--then", "so—then"),
        ("well-\nknown so—\nthen, a -\nb", "well-known so—then, a - b"),
        ("ﬁne ❤\ufe0f", "fine ❤"),
        ("a\n\n---\n\nb\u2029#\u2029c\n\n *  *  * ", "a\n\n* * *\n\nb\n\n* * *\n\nc\n\n* * *"),
        ("# Bees\u2029## Two\u2029#1 fan # 2", "Bees\n\nTwo\n\n#1 fan # 2"),
        ("half \ud83d emoji", "half emoji"),
    ],
)
def test_spellings_of_one_text_become_one(typed, clean):
    assert normalise(typed).text == clean


def test_hard_wrapping_changes_nothing():
    text = STORY + " A well-meant, long-winded, sea-green note—never sent—lay there."
    for width in range(20, 80):
        wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in text.split("\n\n"))
        assert normalise(wrapped).text == normalise(text).text


def test_positions_lead_back_to_what_was_typed():
    typed = "  😀\u200b “Cafe\u0301”…\r\n\r\nﬁn"
    result = normalise(typed)
    for clean, original in [("Café", "Cafe\u0301"), ("...", "…"), ("fin", "ﬁn"), ("😀", "😀")]:
        start = result.text.index(clean)
        assert typed[slice(*result.typed_span(start, start + len(clean)))] == original


@given(st.lists(AWKWARD | st.sampled_from(["# A", "***", "a-", "--"]), max_size=6))
def test_the_editors_paragraphs_read_like_those_between_blank_lines(paragraphs):
    assert normalise("\u2029".join(paragraphs)).text == normalise("\n\n".join(paragraphs)).text


def test_positions_lead_back_across_remembered_paragraphs():
    typed = "\u2029".join(["", "“One”", " ", "two…", "“One”", "😀 three"])
    result = normalise(typed)
    spans = [result.typed_span(*found.span()) for found in re.finditer(r"\w+", result.text)]
    assert spans == [found.span() for found in re.finditer(r"\w+", typed)]


@given(AWKWARD | st.text())
def test_any_text_is_clean_and_mapped_in_order(typed):
    result = normalise(typed)
    assert result.text == result.text.strip()
    assert "  " not in result.text
    assert unicodedata.is_normalized("NFC", result.text)
    assert len(result.origins) == len(result.text)
    starts = result.origins[:, 0].tolist()
    assert starts == sorted(starts)
    assert all(0 <= start < end <= len(typed) for start, end in result.origins)
