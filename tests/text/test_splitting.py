import random
import string

import pytest
from nltk.tokenize.punkt import PunktSentenceTokenizer
from wordfreq import get_frequency_dict

from cnstudio.text.dsi_sentences import dsi_sentences
from cnstudio.text.lexicon import english_frequency, look_up
from cnstudio.text.normalise import normalise
from cnstudio.text.sentences import sentence_starts
from cnstudio.text.words import count_words, lexical_spans
from tests.support import data_rows


@pytest.mark.parametrize(
    ("text", "words"),
    [("", 0), ("... ! 😀", 0), ("a well-set line", 3), ("so—then - 42", 3), ("didn't\n\nstop", 2)],
)
def test_words_are_counted_as_a_writer_would(text, words):
    assert count_words(text) == words


def test_lexical_words_keep_apostrophes_and_lose_punctuation():
    text = "\"Didn't,\" said the well-set 'ox'."
    found = [text[start:end] for start, end in lexical_spans(text)]
    assert found == ["Didn't", "said", "the", "well", "set", "ox"]


def test_sentences_go_on_after_titles_and_quoted_speech():
    text = 'Mr. J. Ash left. "Stop!" she said. "No." He ran\n\nAway'
    beginnings = [text[start:].split()[0] for start in sentence_starts(text)]
    assert beginnings == ['"Stop!"', '"No."', "He", "Away"]


def test_dsi_sentences_follow_the_published_procedure():
    text = "Mr. Ash didn't go. A well-set trap—sprung\n\nThe end\n\n* * *"
    assert dsi_sentences(text) == ["Mr", "Ash didnt go", "A wellset trap sprung", "The end"]


def check_against_nltk(typed):
    text, bare = normalise(typed).text, str.maketrans("—–", "  ", string.punctuation)
    split = map(PunktSentenceTokenizer().tokenize, text.split("\n\n"))
    expected = [" ".join(each.translate(bare).split()) for some in split for each in some]
    assert dsi_sentences(text) == [each for each in expected if each], text


@pytest.mark.parametrize(
    "table", ["personal-stories.csv", "web-fiction.csv", "fiction-passages.csv"]
)
def test_real_texts_are_split_as_nltk_splits_them(table):
    for row in data_rows(table)[::10]:
        check_against_nltk(row["text"])


def test_so_is_odd_punctuation():
    rng = random.Random(0)
    parts = ["a", "B", "Mr", "word", "The", "3", "1.5", "é", "...", " . ", *"...!?    \"')(],;:-—*"]
    for _ in range(3000):
        check_against_nltk("".join(rng.choices(parts, k=rng.randint(1, 18))))


@pytest.mark.parametrize("word", ["Letter", "gloaming", "trawler's", "didn't", "gulls"])
def test_real_words_are_in_the_lexicon(word):
    assert look_up(word).is_word


@pytest.mark.parametrize("word", ["freind", "becuase", "leter", "xqzvb"])
def test_misspellings_are_not_even_where_wordfreq_lists_them(word):
    assert not look_up(word).is_word


def test_frequencies_are_those_of_wordfreq():
    listed = get_frequency_dict("en", "large")
    words = [*listed, "", "xqzvb", "two words", "慢", "\ud800"]
    assert [*map(english_frequency, words)] == [listed.get(word, 0) for word in words]
