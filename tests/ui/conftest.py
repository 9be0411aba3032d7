import pytest

from cnstudio.ui.shell.app import set_up
from cnstudio.ui.shell.window import Window
from cnstudio.write.drafts.library import Library


@pytest.fixture(scope="session")
def app(qapp):
    set_up(qapp)
    return qapp


@pytest.fixture
def start(app, qtbot, tmp_path):
    """Starts the app on one library, closing the window from any earlier start."""
    running = []

    def stop():
        if running:
            window, library = running.pop()
            if (
                "study" in vars(window)
                and window.study.opened
                and (controller := window.study.opened.launcher.controller)
            ):
                controller.leave()  # after a test that failed in a run
            assert window.close()
            library.close()
            window.deleteLater()

    def start():
        stop()
        library = Library(tmp_path / "library")
        # Unless a test has chosen a language, every mark in the text is then that test's own.
        library.remember("spelling", library.setting("spelling", "off"))
        window = Window(library)
        running.append((window, library))
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return window

    yield start
    stop()
