"""A simulated study of 20 and of 600 participants, in the window and through the command."""

from functools import partial
from unittest.mock import patch

from PySide6.QtWidgets import QApplication

from cnstudio.locations import home_folder
from cnstudio.study.running.run import Run
from cnstudio.study.storage import opening
from cnstudio.ui.study.participant_window.pages import SETTLING_MILLISECONDS
from tests.benchmarks.speed.commands import timed
from tests.benchmarks.speed.figures import note
from tests.benchmarks.speed.holds import held, saving_to
from tests.benchmarks.speed.large_study import simulated_study
from tests.benchmarks.speed.memory import megabytes, processes
from tests.benchmarks.window import opened, pause
from tests.study.simulation import PASSPHRASE, bundle_of
from tests.support import STORY
from tests.ui.driving import press

SIZES = (20, 600)


def in_the_window(window, path, bundle):
    def do(work, act, until=lambda: True):
        held(f"  {work}", act, until)

    def unlock(work):
        window.open_files([path])
        window.study.unlock_page.entry.setText(PASSPHRASE)
        do(work, partial(press, window, "Unlock"))
        return window.study.opened.tabs

    do("Merge their bundle", partial(unlock("Unlock it, empty").laptops.content.merge, [bundle]))
    QApplication.activeModalWidget().close()
    do("Lock", window.study.lock)
    tabs = unlock("Unlock")
    do("Find an ID", partial(tabs.participants.search.setText, "P02"))
    for number in range(1, tabs.count()):
        do(f"Show {tabs.tabText(number)}", partial(tabs.setCurrentIndex, number))
    tabs.setCurrentWidget(tabs.data)
    press(tabs.data, "Export…")
    dialog = QApplication.activeModalWidget()
    dialog.form.fill({"shape": "bursts", "passphrase": PASSPHRASE})
    with saving_to(path.with_name("bursts.csv")):
        do("Export the bursts", dialog.go.click)
    QApplication.activeModalWidget().close()
    do("Analyse it", partial(window.go_to, analysis := window.analysis), lambda: analysis.source)
    window.go_to(window.study)
    tabs.setCurrentIndex(0)
    press(tabs, "Enrol…")
    dialog = QApplication.activeModalWidget()
    dialog.form.fill({"group": "ADHD"})
    do("Enrol someone", dialog.go.click)
    run(window, do)


def run(window, do):
    """Of someone who consents and then stops. The sound check is passed over."""
    opened = window.study.opened
    with patch.object(Run, "sounds", return_value={}):
        do("Start their run", partial(press, opened, "Start the run"))
    frame = opened.launcher.controller.frame
    pause(SETTLING_MILLISECONDS)
    do("Take their consent", partial(press, frame, "I agree"))
    press(frame, "Stop")
    do("End the run, with its backup", partial(press, frame, "Stop taking part"))
    press(frame, "Researcher")
    do("Leave it", partial(press, frame, "Leave"))


def main():
    for size in SIZES:
        print(f"A study of {size} participants")
        path, laptop = simulated_study(home_folder() / str(size), size)
        bundle = bundle_of(laptop)
        opening.close_study(laptop)
        with opened(home_folder(), STORY, file=path) as window:
            pause(500)
            if size == SIZES[0]:
                memory = f"{megabytes():,.0f} MB, in {len(processes())} process"
                note("  Memory, opened on Study", memory)
            in_the_window(window, path, bundle)
        for shape in ("long", "keys"):
            output = path.with_name(f"{shape}.csv")
            timed(
                f"  study export --shape {shape}",
                "study",
                "export",
                path,
                "--shape",
                shape,
                "-o",
                output,
                CNSTUDIO_PASSPHRASE=PASSPHRASE,
            )
        with output.open("rb") as file:
            note("    rows of keys", f"{sum(1 for _ in file):,}")
