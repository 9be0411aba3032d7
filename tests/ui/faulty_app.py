"""The real app in a process of its own, with a fault:  python -m tests.ui.faulty_app HOW"""

import os
import signal
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from cnstudio.jobs.process import forbid_core_dumps
from cnstudio.ui import app
from cnstudio.ui.window import Window
from tests.ui.participant import dialog, dismiss, shown

WORDS = "The zeppelin moored at dusk."


class Faulty(Window):
    def __init__(self, library, bare):
        if sys.argv[1] == "start":
            QTimer.singleShot(0, lambda: print(dismiss()))
            raise KeyError(WORDS)
        super().__init__(library, bare=bare)

    def furnish(self):
        super().furnish()
        QTimer.singleShot(50, getattr(self, sys.argv[1]))

    def crash(self):
        print(shown(self), flush=True)
        self.write.editor.insertPlainText(WORDS)
        self.write.desk.autosave.flush()
        forbid_core_dumps()
        os.kill(os.getpid(), signal.SIGSEGV)

    def look(self):
        print(shown(dialog()), self.write.editor.text())
        QApplication.closeAllWindows()


if __name__ == "__main__":
    app.Window = Faulty
    sys.exit(app.run_app(None))
