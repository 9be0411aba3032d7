"""A trial as it is being written: its clock, its text and its log."""

import time
from collections.abc import Sequence

from cnstudio.study.keystrokes import Event, Kind, edit_between, replay

MAX_CHARACTERS = 30_000  # which a cell of a spreadsheet can hold
_SLEEP_SECONDS = 2


class Writing:
    """The clock stands until `start`, and whenever the app or the laptop is not running."""

    def __init__(self, seconds: int, events: Sequence[Event] = (), milliseconds: int = 0) -> None:
        self.limit = 1000 * seconds or None
        self.events = list(events)
        self.text, self.cursor = replay(events)
        self._elapsed = milliseconds / 1000
        self._looked_at: tuple[float, float] | None = None

    @property
    def is_running(self) -> bool:
        return self._looked_at is not None

    def start(self) -> None:
        # On Windows, `monotonic` moves in steps of 16 ms.
        self._looked_at = time.perf_counter(), time.time()

    def stop(self) -> None:
        self.milliseconds()
        self._looked_at = None

    def milliseconds(self) -> int:
        """Call it several times a second, as a long gap between calls counts as sleep."""
        if last := self._looked_at:
            self.start()
            assert self._looked_at
            passed, on_the_wall = (
                new - old for new, old in zip(self._looked_at, last, strict=True)
            )
            # Some systems' monotonic clocks run on in sleep, and others' stand still.
            if passed < _SLEEP_SECONDS:
                self._elapsed += passed
            if max(passed, on_the_wall) >= _SLEEP_SECONDS:
                self.events.append(Event(round(1000 * self._elapsed), Kind.SLEEP))
        return round(1000 * self._elapsed)

    def milliseconds_left(self) -> int | None:
        return self.limit and max(self.limit - self.milliseconds(), 0)

    def note(self, kind: Kind, text: str = "", seconds_ago: float = 0) -> None:
        self.events.append(
            Event(max(self.milliseconds() - round(1000 * seconds_ago), 0), kind, text)
        )

    def edit(self, text: str, cursor: int) -> bool:
        """False if it came too late or is too long, and so was not taken."""
        now = self.milliseconds()
        if len(text) > MAX_CHARACTERS or (self.limit and now >= self.limit):
            return False
        if text != self.text:
            self.events.append(Event(now, Kind.EDIT, *edit_between(self.text, text, cursor)))
            self.text, self.cursor = text, cursor
        return True
