"""Run as a program, on an X server of its own: real keys on US-International, into a trial."""

import subprocess

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cnstudio.study.keystrokes import Kind
from cnstudio.study.running.run import start_preview
from cnstudio.ui.study.participant_window.trial import TrialPage
from tests.ui.participant import wait_until
from tests.ui.study.staff import one_trial

# By their codes. The last is Shift and 1, of which Shift comes up first.
PRESSES = [
    f"keydown {code} sleep 0.03 keyup {code}" for code in (54, 38, 41, 48, 26, 65, 57, 48, 26)
]
PRESSES.append("keydown 50 keydown 10 keyup 50 keyup 10")


def main():
    app = QApplication([])  # first, or the server would forget the layout with its last client
    subprocess.run(["setxkbmap", "us", "-variant", "intl"], check=True)
    run = start_preview(one_trial(), {})
    run.consent()
    page = TrialPage(run, run.steps()[0].task, app.quit)
    page.show()
    page.activateWindow()
    page.setFocus()
    wait_until(page.isActiveWindow)
    page.start()
    with subprocess.Popen(["xdotool", *" ".join(PRESSES).split()]) as typist:
        wait_until(lambda: typist.poll() is not None)
    QTest.qWait(200)
    page.stop()
    page.recorder.stop()
    events = sorted(page.writing.events, key=lambda event: event.milliseconds)
    downs, ups = ([each for each in events if each.kind == kind] for kind in (Kind.DOWN, Kind.UP))
    print(page.writing.text, *(" ".join(e.text for e in each) for each in (downs, ups)), sep="\n")
    print(min(up.milliseconds - down.milliseconds for down, up in zip(downs, ups, strict=False)))


if __name__ == "__main__":
    main()
