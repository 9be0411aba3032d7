"""A study's run: how late a deadline falls, and how much typing kill -9 loses.

python -m tests.benchmarks.study_run
"""

import os
import tempfile
import time
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from cnstudio.study.running.run import Run
from cnstudio.ui.study.launcher import Launcher
from cnstudio.ui.study.participant_window import pages
from cnstudio.ui.study.participant_window.frame import Frame
from tests.study.crashes import killed_run
from tests.study.simulation import changed, enrolled, new_study, quiet_protocol
from tests.ui.participant import advance_to_trial, type_keys

TRIALS, SECONDS, KILLED_RUNS = 20, 2, 5


def lateness(folder):
    """From the prompt's drawing to the next page's, by our own clock, while keys are coming."""
    protocol = quiet_protocol(
        conditions=(changed(changed().conditions[0], seconds=SECONDS),),
        trials_per_condition=TRIALS,
        topics=tuple((f"cue {number}", "another") for number in range(TRIALS)),
        break_seconds=0,
    )
    study, drawn, show_page = new_study(folder / "timed.cnstudy", protocol), [], Frame.show_page
    Frame.show_page = lambda *arguments: (show_page(*arguments), drawn.append(time.perf_counter()))
    (launcher := Launcher(QWidget(screen := QWidget()))).launch(Run(study, enrolled(study)))
    frame = launcher.controller.frame
    for number in range(1, TRIALS + 1):
        trial = advance_to_trial(frame, number)
        while frame.page is trial:
            type_keys(frame, "a")
            QTest.qWait(20)
        closed = trial.writing.milliseconds() - 1000 * SECONDS
        yield closed, 1000 * (drawn[-1] - drawn[-2] - SECONDS)
    launcher.controller.leave()
    screen.close()


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    pages.SETTLING_MILLISECONDS = 0
    app = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CNSTUDIO_HOME"] = folder
        closed, drawn = zip(*lateness(Path(folder)), strict=True)
        print(f"{TRIALS} deadlines. The text closed {min(closed)} to {max(closed)} ms after them,")
        print(f"and the next page was drawn {min(drawn):.0f} to {max(drawn):.0f} ms after them.")
        kills, lost = 0, []
        for number in range(KILLED_RUNS):
            (own := Path(folder, str(number))).mkdir()
            _, reports, seconds = killed_run(own)
            kills, lost = kills + len(reports), lost + seconds
        print(f"{kills} kills, {len(lost)} of them while typing: at most {max(lost):.2f} s lost.")
    app.quit()


if __name__ == "__main__":
    main()
