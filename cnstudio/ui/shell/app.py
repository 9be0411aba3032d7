"""Starting the app."""

import os
import signal
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QApplication

from cnstudio.errors import UserError
from cnstudio.locations import home_folder
from cnstudio.ui.help.faults import FaultWatch, report_failed_start
from cnstudio.ui.shell.garbage import collect_garbage_here
from cnstudio.ui.shell.startup import Startup
from cnstudio.ui.shell.window import Window
from cnstudio.ui.widgets.controls import message_box
from cnstudio.ui.widgets.theme import follow_system_theme
from cnstudio.ui.write.preferences import remember
from cnstudio.write.drafts.library import Library

_SMALLEST_FONT_POINTS = 10
_GEOMETRY = "window"
# Each call from Qt into Python waits this long for a thread that is saving, and a key makes dozens.
_THREAD_TURN_SECONDS = 0.0002


def run_app(file: Path | None) -> int:
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):  # Qt would abort
        raise UserError("There is no screen to open the app on. `cnstudio score` needs none.")
    # Python would not see Ctrl+C while Qt waits. The draft is saved as it is typed.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    app = QApplication(["cnstudio"])
    set_up(app)
    try:
        with closing(Library(home_folder())) as library, FaultWatch() as faults:
            window = Window(library, draft_only=True)
            window.restoreGeometry(QByteArray.fromBase64(library.setting(_GEOMETRY, "").encode()))
            window.begin_on(file)
            Startup(window, partial(_begin, window, file))
            window.show()
            faults.report_on(window.open_draft)
            status = app.exec()
            remember(library, _GEOMETRY, window.saveGeometry().toBase64().toStdString())
            return status
    except UserError as error:
        message_box(None, str(error)).exec()
        raise
    except Exception as error:
        return report_failed_start(error)


def _begin(window: Window, file: Path | None) -> None:
    collect_garbage_here(window)
    if file:
        window.open_files([file])
    elif window.screen_in_view == "write":
        window.help.tour.offer()


def set_up(app: QApplication) -> None:
    app.setApplicationName("CN Studio")
    sys.setswitchinterval(_THREAD_TURN_SECONDS)
    font = app.font()
    font.setPointSizeF(max(font.pointSizeF(), _SMALLEST_FONT_POINTS))
    app.setFont(font)
    follow_system_theme(app)
