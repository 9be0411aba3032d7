"""The real window in a process of its own, typing steadily until it is killed."""

import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cnstudio.ui.shell.window import Window
from cnstudio.write.drafts.library import Library
from tests.support import ROOT, SHORT_STORY

KEY_INTERVAL_MS = 20


class Run(NamedTuple):
    found: str
    recovery_notice: str
    shown_as_saved: int  # keys
    seconds_lost: float


def keys(count):
    return (SHORT_STORY * (count // len(SHORT_STORY) + 1))[:count]


def type_until_killed(home, text, seconds):
    """It types at the start of `text`, and is killed that long after its first save."""
    with closing(Library(home)) as library:
        library.create(text)
    command = [sys.executable, "-m", "tests.ui.typist", home]
    environment = {**os.environ, "CNSTUDIO_HOME": str(home)}
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE) as app:
        lines = [app.stdout.readline()]
        while lines[-1].startswith(b"key"):
            lines.append(app.stdout.readline())
        time.sleep(seconds)
        app.kill()
        killed = time.time()
        events = [line.split() for line in [*lines, *app.stdout] if line.endswith(b"\n")]
    with closing(Library(home)) as library:
        found, notice = library.latest().body, library.storage.recovery_notice
    lost = [float(when) for kind, when in events if kind == b"key"][len(found) - len(text) :]
    saved = max(int(count) for kind, count in events if kind == b"saved")
    return Run(found, notice, saved, killed - lost[0] if lost else 0)


def main():
    app = QApplication([])
    window = Window(Library(Path(sys.argv[1])))
    window.show()
    autosave, typed = window.write.open_draft.autosave, []

    def type_a_key():
        typed.append(keys(len(typed) + 1)[-1])
        print("key", time.time(), flush=True)
        QTest.keyClicks(window.write.editor, typed[-1])

    def report():
        if autosave._saved_revision:  # there is one revision for each key
            print("saved", autosave._saved_revision, flush=True)

    autosave._attempted.connect(lambda: QTimer.singleShot(0, report))
    timer = QTimer(interval=KEY_INTERVAL_MS, timeout=type_a_key)
    timer.start()
    app.exec()


if __name__ == "__main__":
    main()
