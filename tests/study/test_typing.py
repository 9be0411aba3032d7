import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnstudio.study.keystrokes import Event, Kind, Timings, flags_of, replay, timings
from cnstudio.study.running import writing as writing_module
from cnstudio.study.running.writing import Writing


class Clocks:
    def __init__(self):
        self.steady = self.wall = 0.0

    def perf_counter(self):
        return self.steady

    def time(self):
        return self.wall

    def pass_(self, seconds):
        self.steady += seconds
        self.wall += seconds


@pytest.fixture
def clocks(monkeypatch):
    monkeypatch.setattr(writing_module, "time", fake := Clocks())
    return fake


@given(st.lists(st.tuples(st.text("ab \n😀é", max_size=6), st.integers(0, 6)), max_size=8))
def test_the_log_replays_to_each_text(states):
    writing = Writing(0)
    for text, cursor in states:
        writing.edit(text, min(cursor, len(text)))
        assert replay(writing.events)[0] == text


def test_a_doubled_letter_is_logged_where_it_was_typed():
    writing = Writing(0, [Event(0, Kind.EDIT, "aa")])
    writing.edit("aaa", 1)
    assert writing.events[-1][2:] == ("a", 0, 0)


def test_pauses_bursts_and_revisions():
    edits = [
        (1000, "a", 0, 0),
        (1200, "b", 1, 0),
        (1400, "x", 2, 0),
        (1600, "", 2, 1),  # two backspaces are one revision
        (1800, "", 1, 1),
        (4800, "c", 1, 0),  # after a pause
        (5000, "z", 0, 0),  # going back is another
        (5200, "d", 3, 0),  # returning to the end is not
    ]
    events = [Event(time, Kind.EDIT, *rest) for time, *rest in edits]
    events += [
        Event(5300, Kind.INTERRUPTED),
        Event(9000, Kind.DOWN, "E"),
        Event(9000, Kind.EDIT, "e", 4),
    ]
    assert replay(events) == ("zacde", 5)
    assert replay(events, 1500)[0] == "abx"
    assert timings(events) == Timings(1.0, 1, 7, 2, 100.0, 200, 1, 3.0, 3, 7 / 3, 2)
    assert timings([]) == Timings(None, 0, 0, 0, None, None, 0, 0, 0, None, 0)


def test_nothing_is_taken_at_or_after_the_deadline(clocks):
    writing = Writing(2, milliseconds=500)
    clocks.pass_(60)  # before the prompt is drawn
    writing.start()
    clocks.pass_(1.499)
    assert writing.edit("in time", 7)
    clocks.pass_(0.001)
    assert not writing.edit("in time!", 8)
    assert (writing.text, writing.milliseconds_left()) == ("in time", 0)


@pytest.mark.parametrize(
    ("steady", "wall", "flags"), [(600, 600, [Kind.SLEEP]), (0, 600, [Kind.SLEEP]), (0, -3600, [])]
)
def test_neither_sleep_nor_the_wall_clock_uses_up_the_time(clocks, steady, wall, flags):
    writing = Writing(120)
    writing.start()
    clocks.pass_(1)
    assert writing.milliseconds() == 1000
    clocks.steady += steady
    clocks.wall += wall
    assert (writing.milliseconds_left(), flags_of(writing.events)) == (119_000, flags)
