from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest

from cnstudio.errors import UserError
from cnstudio.study.protocol.checks import check_protocol
from cnstudio.study.protocol.counterbalance import plan_for, williams_square
from cnstudio.study.protocol.definition import Condition, Field, Question
from cnstudio.study.protocol.file import TEMPLATES, protocol_text, read_protocol, template
from cnstudio.study.protocol.synthesis import RATE, synthesise
from cnstudio.study.storage import codes
from tests.study.simulation import changed


def test_every_slip_and_swap_in_an_id_is_caught():
    for laptop in (1, 2, 37, 99):
        good = codes.new_id(laptop)
        assert codes.read_id(f" {good.lower().replace('-', ' ').replace('0', 'o')} ") == good
        places = [1, 2, 4, 5, 6, 7, 8]
        wrong = {
            good[:at] + c + good[at + 1 :]
            for at in places
            for c in "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
        }
        for a, b in combinations(places, 2):
            wrong.add(good[:a] + good[b] + good[a + 1 : b] + good[a] + good[b + 1 :])
        for typed in wrong - {good}:
            with pytest.raises(UserError):
                codes.read_id(typed)


def test_a_recovery_key_is_read_as_it_is_typed_and_checked():
    printed = codes.recovery_key(key := bytes(range(32)))
    assert codes.read_recovery_key(printed.lower().replace("-", " ").replace("0", "O")) == key
    assert codes.read_recovery_key(printed.replace("0", "2", 1)) is None


@pytest.mark.parametrize("size", range(1, 9))
def test_a_williams_square_balances_places_and_neighbours(size):
    rows = williams_square(size)
    places = Counter(pair for row in rows for pair in enumerate(row))
    neighbours = Counter(pair for row in rows for pair in pairwise(row))
    assert (len(places), len(neighbours)) == (size**2, size * (size - 1))
    assert len(set(places.values())) == 1 >= len(set(neighbours.values()))


@pytest.mark.parametrize("seed", "abc")
def test_orders_and_topics_are_balanced_after_every_pair_and_crossed_after_every_block(seed):
    plans = [tuple(plan_for(template("experiment-3"), seed, slot).trials) for slot in range(40)]
    for count in range(2, 41, 2):
        assert Counter(plan[0].condition for plan in plans[:count]) == {0: count / 2, 1: count / 2}
        assert (
            list(Counter(trial for plan in plans[:count] for trial in plan).values())
            == [count / 2] * 4
        )
    assert all(len(set(plans[start : start + 4])) == 4 for start in range(0, 40, 4))
    assert len({tuple(plans[start : start + 4]) for start in range(0, 40, 4)}) > 1


def test_the_templates_are_the_papers_tasks():
    supported, unsupported = (protocol := template("experiment-3")).conditions
    assert protocol.groups == ("ADHD", "Control")
    assert (supported.seconds, supported.sound) == (0, "")
    assert (unsupported.seconds, unsupported.sound) == (120, "chatter")
    assert protocol.prompt(0, 1) == "Write a paragraph combining two concepts: a garden and money."
    stories = template("five-sentences")
    assert stories.prompt(0, 0).endswith("stamp, letter, send.")
    assert sorted(trial.topic for trial in plan_for(stories, "", 3).trials) == [*range(7)]


@pytest.mark.parametrize("name", TEMPLATES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_protocol_comes_back_from_its_file_however_it_is_saved(name, encoding, tmp_path):
    protocol = changed(template(name), consent='Café """ \\ {A}\n\nSecond <b>paragraph</b>')
    (file := tmp_path / "p.toml").write_text(protocol_text(protocol), encoding, newline="\r\n")
    assert read_protocol(file) == protocol


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 2", "format = 3\nhologram = 1", "newer CN Studio"),
        ("group_size", "groupsize", "unknown field `groupsize`"),
        ("seconds = 120", 'seconds = "2 min"', r"conditions\[1\].seconds"),
        ("[[fields]]", "[[fields]", "line"),
    ],
)
def test_a_faulty_protocol_file_is_refused_by_its_fault(old, new, message, tmp_path):
    text = protocol_text(template("experiment-3")).replace(old, new)
    (file := tmp_path / "p.toml").write_text(text, "utf-8")
    with pytest.raises(UserError, match=message):
        read_protocol(file)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"groups": ("ADHD", "adhd")}, "More than one group"),
        ({"groups": ()}, "at least one group"),
        ({"topics": (("one", "two"),)}, "needs 2 topics"),
        ({"topics": (("one", "two"), ("three",))}, "topic 'three' has no such cue"),
        ({"conditions": (Condition("x", prompt="About {concept}"),)}, "Write {A} to {E}"),
        ({"conditions": (Condition("x", prompt="Go", decibels=110),)}, "from 0 to 85"),
        ({"consent": " "}, "consent text is empty"),
        ({"fields": (Field("surname"),)}, "would identify people"),
        ({"fields": (Field("Verbal IQ"),)}, "cannot name a column"),
        ({"fields": (Field("dsi"),)}, "already uses the name"),
        ({"questions": (Question("age", "How old do you feel?"),)}, "More than one field"),
    ],
)
def test_a_protocol_that_cannot_be_run_says_why(changes, message):
    with pytest.raises(UserError, match=message):
        check_protocol(changed(**changes))


def test_the_tracks_are_equally_strong_and_only_the_chatter_keeps_changing():
    swings = {}
    for name in ("chatter", "white", "pink"):
        track = synthesise(name)
        assert np.sqrt(np.mean(track**2)) == pytest.approx(0.1, rel=0.01)
        assert np.abs(track).max() < 0.5
        levels = 10 * np.log10(np.mean(track.reshape(-1, RATE // 5) ** 2, axis=1))
        swings[name] = levels.std()
    assert swings["chatter"] > 3 > 1 > max(swings["white"], swings["pink"])
