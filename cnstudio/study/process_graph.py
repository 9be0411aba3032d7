"""How a text grew: what was typed, what was kept, where the cursor was, and the pauses."""

from collections.abc import Sequence
from itertools import accumulate

from cnstudio.reports.charts import Axis, Chart, Panel, Series, round_ticks
from cnstudio.study.keystrokes import Event
from cnstudio.study.writing_process import edits_in, pauses_in


def process_graph(events: Sequence[Event], seconds: float, threshold: int) -> Chart:
    edits = list(edits_in(events))
    times = [0.0, *(edit.event.milliseconds / 1000 for edit in edits)]
    typed = [0, *accumulate(len(edit.event.text) for edit in edits)]
    kept = [0, *(edit.length for edit in edits)]
    cursor = [0, *(edit.event.at + len(edit.event.text) for edit in edits)]
    pauses = pauses_in(edits, threshold)
    starts = [each.start / 1000 for each in pauses]
    lengths = [each.milliseconds / 1000 for each in pauses]
    across = _axis(seconds, "Seconds")
    growth = [
        _steps(times, typed)._replace(colour="second", line="--"),
        _steps(times, cursor)._replace(colour="muted", line=":"),
        _steps(times, kept)._replace(width=2),
    ]
    panels = [
        Panel(across, _axis(typed[-1], "Characters"), growth),
        Panel(
            across,
            _axis(1.1 * max(lengths, default=threshold / 1000), "Pause (s)"),
            [Series(starts, lengths, "first", line="", marker="o")],
        ),
    ]
    return Chart(
        panels,
        (9, 3.4),
        [("╌ Typed", "second"), ("━ In the text", "first"), ("┈ Cursor", "muted")],
        has_key_above=True,
    )


def _axis(highest: float, title: str) -> Axis:
    ticks = round_ticks(0, max(highest, 1), 4)
    return Axis((0, ticks[-1] * 1.04), ticks, title)


def _steps(times: Sequence[float], values: Sequence[int]) -> Series:
    """Level between edits, so that a pause shows as one."""
    xs = [time for time in times for _ in range(2)][1:]
    ys = [value for value in values for _ in range(2)][:-1]
    return Series(xs, ys, "first")
