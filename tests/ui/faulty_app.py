"""The real app in a process of its own, with a fault:  python -m tests.ui.faulty_app HOW"""

import os
import signal
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from cnstudio.ui.shell import app
from cnstudio.ui.shell.window import Window
from cnstudio.worker.process import forbid_core_dumps
from tests.ui.participant import dialog, dismiss, shown

WORDS = "The zeppelin moored at dusk."


class Faulty(Window):
    def __init__(self, library, draft_only):
        if sys.argv[1] == "start":
            QTimer.singleShot(0, lambda: print(dismiss()))
            raise KeyError(WORDS)
        super().__init__(library, draft_only=draft_only)

    def complete(self):
        super().complete()
        QTimer.singleShot(50, getattr(self, sys.argv[1]))

    def crash(self):
        print(shown(self), flush=True)
        self.write.editor.insertPlainText(WORDS)
        self.write.open_draft.autosave.flush()
        forbid_core_dumps()
        os.kill(os.getpid(), signal.SIGSEGV)

    def look(self):
        print(shown(dialog()), self.write.editor.text())
        QApplication.closeAllWindows()


if __name__ == "__main__":
    app.Window = Faulty
    sys.exit(app.run_app(None))
