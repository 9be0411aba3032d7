import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnstudio.study.keystrokes import Event, Kind, flags_of, replay
from cnstudio.study.running import writing as writing_module
from cnstudio.study.running.writing import Writing
from cnstudio.study.writing_process import bursts_in, edits_in, pauses_in, process_measures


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
    assert (
        process_measures(events, 2000).items()
        >= {
            "first_key_seconds": 1.0,
            "keystrokes": 1,
            "characters_typed": 7,
            "characters_deleted": 2,
            "characters_per_minute": 100.0,
            "key_interval_ms": 200,
            "pauses": 1,
            "pause_seconds": 3.0,
            "bursts": 3,
            "burst_characters": 7 / 3,
            "revisions": 2,
            "product_process_ratio": 5 / 7,
        }.items()
    )
    assert set(process_measures([], 2000).values()) == {None, 0, 2000}


def typed(script):
    """A key each 100 ms. A bar is a wait of a second, and ⌫ is Backspace."""
    events, now, length = [], 0, 0
    for key in script:
        now += 1000 if key == "|" else 100
        if key == "⌫":
            events.append(Event(now, Kind.EDIT, "", length := length - 1, 1))
        elif key != "|":
            events.append(Event(now, Kind.EDIT, key, length))
            length += 1
    return events


@pytest.mark.parametrize(
    ("script", "location"),
    [
        ("wa|lk", "within_words"),
        ("café|s", "within_words"),
        ("don'|t", "within_words"),
        ("well|-known", "within_words"),
        ("3.|5", "within_words"),
        ("I| walk", "between_words"),
        ("I |walk", "between_words"),
        ("So, |I", "between_words"),
        ("End|.", "between_words"),
        ("End.| Next", "between_sentences"),
        ("“Go!” |She", "between_sentences"),
        ("End.\n|Next", "between_paragraphs"),
        ("End.|\nNext", "between_paragraphs"),
        ("walk|⌫", "before_revisions"),
    ],
)
def test_a_pause_is_placed_in_the_text(script, location):
    (pause,) = pauses_in(list(edits_in(typed(script))), 1000)
    assert (pause.location, pause.milliseconds) == (location, 1100)


def test_bursts_end_in_a_pause_or_a_revision_at_the_chosen_threshold():
    events = typed("The cat|| sta⌫⌫at| down|||⌫n.")

    def bursts(threshold):
        found = bursts_in(list(edits_in(events)), threshold)
        return [(each.characters, each.ended_by.name[0]) for each in found]

    assert bursts(2000) == [(7, "P"), (4, "R"), (7, "P"), (2, "O")]
    assert bursts(1000) == [(7, "P"), (4, "R"), (2, "P"), (5, "P"), (2, "O")]
    assert bursts(5000) == [(11, "R"), (7, "R"), (2, "O")]
    measures = process_measures(events, 2000)
    assert (measures["p_bursts"], measures["p_burst_characters"], measures["r_bursts"]) == (2, 7, 1)
    assert measures["pause_seconds_between_words"] == 2.1
    assert measures["pause_seconds_before_revisions"] == 3.1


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
