"""Run as a program: one participant's run, with the app killed on every page of it.

Each attempt is a fork, which saves starting Python again. It prints a line of JSON and dies.
"""

import hashlib
import json
import os
import random
import signal
import sys
import time
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from cnstudio.study.open_runs import studies_with_open_runs
from cnstudio.study.running.run import Run
from cnstudio.study.storage.opening import open_study
from cnstudio.ui.study.launcher import Launcher
from cnstudio.ui.study.participant_window import pages
from cnstudio.ui.study.participant_window.trial import TrialPage
from tests.ui.participant import advance, shown, type_keys


def sit(path, key, who):
    """Gets past the pages that earlier attempts died on, and dies on the next."""
    pages.SETTLING_MILLISECONDS = 0
    app, screen = QApplication([]), QWidget()
    (launcher := Launcher(screen)).launch(run := Run(open_study(path, key), who))
    frame, typed, report = launcher.controller.frame, [], {}
    while (grave := path.with_name(_name_of(frame))).exists():
        if isinstance(frame.page, TrialPage):
            report["found"] = frame.page.box.toPlainText()
        advance(frame, "")
    grave.touch()
    if isinstance(frame.page, TrialPage):
        end = time.monotonic() + random.Random(os.getpid()).uniform(1.2, 1.5)
        while time.monotonic() < end:
            type_keys(frame, "abcdefg "[len(typed) % 8])
            typed.append(time.monotonic())
            QTest.qWait(20)
        report["text"] = frame.page.box.toPlainText()
    report["ages"] = [time.monotonic() - each for each in typed]
    report["is_noticed"] = studies_with_open_runs() == [path]
    report["page"] = type(frame.page).__name__.removesuffix("Page")
    print(json.dumps(report), flush=True)
    if run.participant.allocation and len(run.steps()) == 1:
        (path.parent / "done").touch()
    os.kill(app.applicationPid(), signal.SIGKILL)


def _name_of(frame):
    return hashlib.sha256(
        f"{frame.title.text()} {shown(frame.page).splitlines()[0]}".encode()
    ).hexdigest()


def main(path, key, who):
    for _ in range(40):
        if not os.fork():
            try:
                sit(path, key, who)
            except BaseException:
                sys.excepthook(*sys.exc_info())
                os._exit(1)
        assert os.waitstatus_to_exitcode(os.wait()[1]) == -signal.SIGKILL
        if (path.parent / "done").exists():
            return


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
