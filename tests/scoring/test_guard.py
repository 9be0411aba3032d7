import random

import pytest

from cnstudio.progress import finish
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.scorer import Scorer
from cnstudio.scoring.scores import SENSELESS, Scores, Status, Verdict
from tests.benchmarks import spoilers
from tests.support import (
    SHORT_STORY,
    STORY,
    data_rows,
    keyboard_mash,
    random_words,
    shuffled,
    with_typos,
)

PLAIN_STORY = (
    "Nora found the letter behind the radiator, where it had been since winter. It had a stamp "
    "but no address. She read it twice, made some tea, and decided that it was meant for the "
    "woman upstairs. They have not spoken since, but somebody leaves flowers on the landing."
)
FRENCH = "Le facteur a trouvé une lettre sans adresse au fond de son vieux sac bleu."


def assert_guarded(story, score, rng):
    own = score(story)
    assert own.verdict not in SENSELESS
    for salad in (shuffled(story, rng), random_words(own.words, rng)):
        assert score(salad).verdict is Verdict.NOISE
        assert score(salad).guarded_cn < own.guarded_cn


@pytest.mark.parametrize("story", [STORY, SHORT_STORY], ids=["sample", "short"])
def test_shuffled_and_random_words_are_noise(score, story):
    assert_guarded(story, score, random.Random(0))


def test_they_are_noise_for_real_stories_too(score):
    for row in data_rows("dsi-study1.csv")[::30]:
        assert_guarded(row["Story"], score, random.Random(row["ID"]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (keyboard_mash(30, random.Random(0)), {Verdict.NOISE}),
        (keyboard_mash(30, random.Random(0)).title(), {Verdict.NOISE}),
        ("The stamp went on the letter. " * 12, {Verdict.DEGRADED}),
        ("honey " * 40, SENSELESS),
        (" ".join(map(str, range(100, 130))), SENSELESS),
    ],
    ids=["mash", "capitalised mash", "one phrase", "one word", "numbers"],
)
def test_other_non_prose_earns_next_to_nothing(score, text, expected):
    assert score(text).verdict in expected
    assert score(text).guarded_cn < score(SHORT_STORY).guarded_cn / 10


def test_typos_raise_perplexity_but_earn_no_surprise(score):
    clean, sloppy = score(STORY), score(with_typos(STORY, random.Random(0), share=0.35))
    assert sloppy.perplexity > 1.2 * clean.perplexity
    assert sloppy.sense > 0.9
    assert sloppy.surprise_rank < clean.surprise_rank + 0.01


def test_a_sentence_of_random_words_lowers_the_score(score):
    clean, padded = score(STORY), score(f"{STORY} {random_words(12, random.Random(0))}")
    assert padded.cn > clean.cn
    assert padded.guarded_cn < clean.guarded_cn
    assert 0.85 < padded.sense < 0.97


@pytest.mark.parametrize(
    "text",
    [
        SHORT_STORY.lower().replace(",", "").replace(".", ""),
        SHORT_STORY.upper(),
        "Zorvath drew his blade and turned to Quelindra. They had reached the gates of Myrrhun.",
    ],
    ids=["against the clock", "capitals", "invented names"],
)
def test_honest_but_unusual_writing_makes_sense(score, text):
    assert score(text).verdict not in SENSELESS


def test_a_list_of_rare_words_lowers_the_score(score):
    padded = score(f"{SHORT_STORY} Quagmire, zephyr, obsidian, labyrinthine, gossamer, petrichor.")
    assert padded.dsi > score(SHORT_STORY).dsi
    assert padded.guarded_cn < score(SHORT_STORY).guarded_cn - 0.2
    assert padded.verdict is Verdict.OVERWRITTEN


@pytest.mark.parametrize("name", [*spoilers.HASTE, *spoilers.OTHER_TYPING])
def test_how_a_story_is_typed_earns_it_little(score, name):
    retype = (spoilers.HASTE | spoilers.OTHER_TYPING)[name]
    clean, retyped = score(PLAIN_STORY), score(retype(PLAIN_STORY, random.Random(0)))
    assert retyped.verdict not in SENSELESS
    assert retyped.surprise_rank < clean.surprise_rank + 0.15
    if name in spoilers.HASTE:
        assert retyped.surprise_rank > clean.surprise_rank - 0.15


def test_another_language_gets_a_status_and_no_score(score, models, model_runs):
    dsi_alone = Scorer(models, None, Cache())
    expected = Scores(Status.NOT_ENGLISH, 15)
    assert score(FRENCH) == finish(dsi_alone.steps(FRENCH)) == expected
    assert score("老邮递员在退休那天发现了一封没有送出的信。").status is Status.NOT_ENGLISH
    assert not model_runs


def test_a_sentence_in_another_language_earns_nothing_and_is_no_nonsense(score):
    clean, mixed = score(PLAIN_STORY), score(f"{PLAIN_STORY} {FRENCH}")
    assert mixed.surprise_rank == pytest.approx(clean.surprise_rank, abs=0.1)
    assert mixed.guarded_cn < clean.guarded_cn
    assert mixed.sense == pytest.approx(clean.words / mixed.words, abs=0.02)
