"""An empty window, or the app, which reports how its start goes and then quits."""

import sys
import time


def report(event):
    print(event, time.time(), flush=True)


def after_paint(widget, act):
    from PySide6.QtCore import QEvent, QObject, QTimer

    class Watch(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                widget.removeEventFilter(self)
                QTimer.singleShot(0, act)
            return False

    widget.installEventFilter(Watch(widget))


def open_empty_window():
    from PySide6.QtWidgets import QApplication, QMainWindow

    app, window = QApplication([]), QMainWindow()
    window.resize(1280, 720)
    after_paint(window, lambda: (report("painted"), app.quit()))
    window.show()
    app.exec()


def open_app():
    from PySide6.QtCore import QEvent, Qt, QTimer
    from PySide6.QtGui import QKeyEvent
    from PySide6.QtWidgets import QApplication

    from cnstudio.__main__ import main

    def watch():
        (window,) = (each for each in QApplication.topLevelWidgets() if each.isVisible())
        editor = window.focusWidget()
        key = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Space, Qt.KeyboardModifier.NoModifier, " ")
        QApplication.postEvent(editor, key)
        after_paint(editor.viewport(), lambda: report("key"))
        wait_for_the_rest(window)
        return run()

    def wait_for_the_rest(window):
        if not hasattr(window, "help"):
            QTimer.singleShot(10, lambda: wait_for_the_rest(window))
            return
        report("whole")
        live = window.write.live
        live.scored.connect(lambda: report("first"), Qt.ConnectionType.SingleShotConnection)
        live.measured.connect(lambda: (report("all"), window.close()))

    run, QApplication.exec = QApplication.exec, staticmethod(watch)
    sys.argv[1:] = []
    main()


if __name__ == "__main__":
    {"empty": open_empty_window, "app": open_app}[sys.argv[1]]()
