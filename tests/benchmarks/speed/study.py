"""A simulated study of 20 and of 600 participants, in the window and through the command."""

from functools import partial

from PySide6.QtWidgets import QApplication

from cnstudio.locations import home_folder
from cnstudio.study.storage import opening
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
    def do(work, act):
        held(f"  {work}", act)

    def unlock(work):
        window.open_files([path])
        window.study.unlock_page.entry.setText(PASSPHRASE)
        do(work, partial(press, window, "Unlock"))
        return window.study.opened.tabs

    do("Merge their bundle", partial(unlock("Unlock it, empty").laptops.merge, [bundle]))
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
    window.study.lock()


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
