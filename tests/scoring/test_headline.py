"""What raises guarded CN, and what must not. The scene is model-written."""

import csv
import random
from pathlib import Path

import numpy as np
import pytest

from cnstudio.progress import finish
from cnstudio.scoring.openings import opening
from cnstudio.scoring.scores import RANKED, Verdict
from cnstudio.text.lexicon import slip_odds
from cnstudio.text.names import with_plain_names
from tests.benchmarks import headline_texts
from tests.benchmarks.guard_texts import DEVELOPMENT, spoilt
from tests.support import SHORT_STORY, STORY

with Path(__file__).with_name("one-scene-many-ways.csv").open(encoding="utf-8", newline="") as file:
    SCENE = {row["name"]: row["text"] for row in csv.DictReader(file)}


@pytest.fixture
def percentile(score):
    return lambda text: score(text).percentiles["guarded_cn"]


@pytest.mark.parametrize("worse", ["purple", "errors", "cliche", "flat", "plain_4_cliches"])
def test_the_plain_scene_is_above_each_worse_one(percentile, worse):
    assert percentile(SCENE["plain"]) > percentile(SCENE[worse]) + 2


def test_the_scenes_verdicts(score):
    verdicts = [score(SCENE[name]).verdict for name in ("plain", "purple", "cliche")]
    assert verdicts == [Verdict.CREATIVE, Verdict.OVERWRITTEN, Verdict.CONVENTIONAL]


@pytest.mark.parametrize(
    ("name", "most"), [("Thesaurus words", 100), ("Clichés", 100), ("Real-word mistakes", 22)]
)
def test_worse_writing_lowers_it_and_mistakes_within_bounds(percentile, name, most):
    spoil = headline_texts.worsenings(DEVELOPMENT)[name]
    stories = headline_texts.stories(DEVELOPMENT)[:60:5]
    moves = np.array([percentile(spoilt(s, name, spoil)) - percentile(s) for s in stories])
    assert -most < moves.mean() < -2
    assert np.sum(moves > 3) <= 3


@pytest.mark.parametrize("name", ["Oluwaseun", "Xiaoling", "Mary"])
def test_a_name_hardly_moves_it(percentile, name):
    story = SCENE["flash_first_half"]
    assert percentile(story.replace("Priya", name)) == pytest.approx(percentile(story), abs=5)


def test_many_mistakes_are_not_charged_for_twice(percentile):
    spoil = headline_texts.worsenings(DEVELOPMENT)["Many mistakes"]
    stories = headline_texts.stories(DEVELOPMENT)[:60:5]
    moves = [percentile(spoilt(s, "Many mistakes", spoil)) - percentile(s) for s in stories]
    assert -25 < np.mean(moves) < 0


def test_gaining_a_passage_makes_no_jump(percentile, measurer):
    story = SCENE["flash"]
    words = next(n for n in range(150, 260) if len(measurer.passages(opening(story, n))) > 1)
    before, after = opening(story, words - 1), opening(story, words + 2)
    assert percentile(after) == pytest.approx(percentile(before), abs=8)


def test_a_long_texts_percentiles_are_those_of_its_passages(score, measurer):
    parts = [STORY, SCENE["plain"], SCENE["flat"], SHORT_STORY]
    text = "\n\n".join(random.Random(0).sample(parts, len(parts)))
    apart = [score(passage.text) for passage in measurer.passages(text)]
    assert len(apart) > 2
    for name in RANKED:
        mean = np.average([s.percentiles[name] for s in apart], weights=[s.words for s in apart])
        assert score(text).percentiles[name] == pytest.approx(mean, abs=0.01), name


def test_a_word_that_is_one_slip_from_a_far_commoner_one_is_suspect():
    assert slip_odds("too") > 3
    assert slip_odds("the") == slip_odds("garage") == slip_odds("zxqv") == 0


def test_bert_finds_no_flaw_in_an_uncommon_name(measurer):
    story = "{0} missed the ferry, so {0}'s aunt taught the gulls to queue."
    names = ("Yetunde", "Małgorzata", "Xochitl", "DeShawn")
    assert len({finish(measurer.flaws(story.format(name))) for name in names}) == 1
    assert with_plain_names("Shuddering, Ngaire left London.") == "Shuddering, Sam left London."


def test_a_sentence_that_is_still_being_typed_is_read_only_once():
    assert with_plain_names("Ngaire left. Then Ngaire ca") == "Sam left. Then Ngaire ca"
    without_stops = "and Ngaire went on " * 20
    assert with_plain_names(without_stops) == without_stops.replace("Ngaire", "Sam")
