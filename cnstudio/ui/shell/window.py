"""The main window: the rail, the screens and the menus."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QStackedWidget, QWidget

from cnstudio.errors import UserError
from cnstudio.files.documents import READABLE
from cnstudio.store.settings import read_setting, write_setting
from cnstudio.study.open_runs import studies_with_open_runs
from cnstudio.ui.shell.rail import Rail
from cnstudio.ui.widgets.controls import column, row
from cnstudio.ui.widgets.dialogs import use_folder_of
from cnstudio.ui.widgets.theme import icon
from cnstudio.ui.widgets.waiting import is_waiting, waited_for, when_free
from cnstudio.ui.write.drafts.banner import Banner
from cnstudio.ui.write.drafts.open_draft import OpenDraft
from cnstudio.ui.write.starting_screen import StartingScreen
from cnstudio.write.drafts.library import Library

if TYPE_CHECKING:
    from cnstudio.study.storage.study import Study
    from cnstudio.ui.analysis.screen import AnalysisScreen
    from cnstudio.ui.corpora.screen import CorporaScreen
    from cnstudio.ui.models.screen import ModelsScreen
    from cnstudio.ui.score_files.screen import ScoreFilesScreen
    from cnstudio.ui.study.screen import StudyScreen
    from cnstudio.ui.temperature.screen import TemperatureScreen
    from cnstudio.ui.widgets.jobs import Jobs

_WRITING_CORPUS, _CLOSED_ON_STUDY = "writing corpus", "closed on Study"
# Each is an attribute of the window, and has an icon, of that name.
_SCREENS = ("write", "temperature", "score_files", "corpora", "study", "analysis", "models")
_Screen = TypeVar("_Screen", bound=QWidget)


class Window(QMainWindow):
    def __init__(self, library: Library, *, draft_only: bool = False) -> None:
        """With only the draft it is quick to open. `complete` adds the rest."""
        super().__init__()
        self.setWindowTitle("CN Studio")
        self.setWindowIcon(icon("app"))
        self.open_draft = OpenDraft(library)
        self._closed = False
        self.rail = Rail([name.replace("_", " ").capitalize() for name in _SCREENS])
        self.screens = QStackedWidget()
        self.screens.addWidget(StartingScreen(self.open_draft))
        centre = QWidget()
        self.open_run = Banner("Go to the study", lambda: self.go_to(self.study))
        column(centre).add(self.open_run, (row(self.rail, (self.screens, 1), spacing=0), 1))
        self.setCentralWidget(centre)
        self._menus = [
            self.menuBar().addMenu(name) for name in ("&File", "&Edit", "&View", "&Help")
        ]
        available = self.screen().availableSize()
        self.resize(min(1280, available.width()), min(800, available.height() - 40))
        self.open_draft.setFocus()
        if not draft_only:
            self.complete()

    @cached_property
    def jobs(self) -> "Jobs":
        from cnstudio.ui.widgets.jobs import Jobs

        return Jobs(self)

    def begin_on(self, file: Path | None) -> None:
        """Study, for a study's file or if it was left there. Only Write loads models unasked."""
        with suppress(UserError):
            if _owner_of(file) == "study" if file else read_setting(_CLOSED_ON_STUDY):
                self.rail.buttons.button(_SCREENS.index("study")).click()

    def warm_up(self) -> None:
        """Lets the models load while the window is completed. What fails, scoring reports."""
        from cnstudio.worker.messages import Priority, Slot
        from cnstudio.write.jobs import LoadModels

        if self.screen_in_view == "write":
            with suppress(UserError):
                job = LoadModels(read_setting(_WRITING_CORPUS))
                self.jobs.worker.submit(Slot(Priority.TYPING), job)

    def complete(self) -> None:
        """If it raises a UserError, the window stays as it was."""
        from cnstudio.inference.catalogue import scoring_models
        from cnstudio.reference.fallback import corpus_or_starter
        from cnstudio.reference.file import DEFAULT_CORPUS
        from cnstudio.ui.models.preparation import Preparation
        from cnstudio.ui.temperature.controller import SweepController
        from cnstudio.ui.temperature.ideas import IdeasTab
        from cnstudio.ui.write.screen import WriteScreen

        corpus, _ = corpus_or_starter(DEFAULT_CORPUS)
        starting = self.screens.currentWidget()
        assert isinstance(starting, StartingScreen)
        self.preparation = Preparation(self, scoring_models())
        self.write = self._adopt(
            WriteScreen(starting.release_draft(), corpus, self.jobs, self.preparation)
        )
        self.sweeps = SweepController(self, self.jobs, self.write.live)
        self.open_draft.erased.connect(self.sweeps.forget)
        panel = self.write.sidebar.panel
        self.ideas = IdeasTab(self.write.editor, self.write.live, self.sweeps, panel.details_switch)
        panel.tabs.addTab(self.ideas, "Ideas")
        self.rail.chosen.connect(self._show_screen)
        self.open_draft.opened.connect(self.rail.buttons.button(0).click)
        self.write.focus_mode.toggled.connect(self.rail.setHidden)
        name = None
        with suppress(UserError):  # the screens that change settings say what is wrong
            name = read_setting(_WRITING_CORPUS)
        if name:
            self._write_with(name)
        elif corpus.name != DEFAULT_CORPUS:
            self.write.use_corpus(DEFAULT_CORPUS)  # which says what is wrong with it
        self.setAcceptDrops(True)
        self._fill_menus()
        if studies_with_open_runs():
            self.open_run.say("A participant's run was cut off. It can go on where it was.")
        self._show_screen(self.rail.buttons.checkedId())
        self.screens.removeWidget(starting)  # only now, or Write would be shown in its place
        starting.deleteLater()

    @property
    def screen_in_view(self) -> str:
        return _SCREENS[self.rail.buttons.checkedId()]

    # The other screens are imported and built when they are first wanted, so that Write opens soon.

    @cached_property
    def temperature(self) -> "TemperatureScreen":
        from cnstudio.ui.temperature.screen import TemperatureScreen

        return self._adopt(TemperatureScreen(self.jobs, self.sweeps))

    @cached_property
    def score_files(self) -> "ScoreFilesScreen":
        from cnstudio.ui.score_files.screen import ScoreFilesScreen

        return self._adopt(ScoreFilesScreen(self.jobs))

    @cached_property
    def corpora(self) -> "CorporaScreen":
        from cnstudio.ui.corpora.screen import CorporaScreen

        screen = CorporaScreen(
            self.jobs, self.write.editor.text, lambda: self.write.live.corpus.name
        )
        screen.chosen_for_writing.connect(self._write_with)
        screen.changed.connect(lambda: self._write_with(self.write.live.corpus.name))
        return self._adopt(screen)

    @cached_property
    def study(self) -> "StudyScreen":
        from cnstudio.ui.study.screen import StudyScreen

        screen = StudyScreen(self.jobs)
        screen.confined.connect(self._confine)
        screen.run_began.connect(self._let_models_go)
        screen.study_changed.connect(self._analyse)
        return self._adopt(screen)

    @cached_property
    def analysis(self) -> "AnalysisScreen":
        from cnstudio.ui.analysis.screen import AnalysisScreen

        screen = AnalysisScreen(self.jobs)
        screen.use_study(self.study.readable_study if "study" in vars(self) else None)
        return self._adopt(screen)

    @cached_property
    def models(self) -> "ModelsScreen":
        from cnstudio.ui.models.screen import ModelsScreen

        screen = ModelsScreen(self.preparation)
        screen.recalibration_wanted.connect(lambda recipe: self.corpora.controller.build(recipe))
        screen.recalibration_wanted.connect(lambda: self.go_to(self.corpora))
        return self._adopt(screen)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed:
            return
        built = vars(self)
        if (
            is_waiting()
            or ("study" in built and not self.study.lock())
            or not self.open_draft.may_leave()
        ):
            event.ignore()
            return
        self._closed = True
        with suppress(UserError):
            if bool(read_setting(_CLOSED_ON_STUDY)) != (is_study := self.screen_in_view == "study"):
                write_setting(_CLOSED_ON_STUDY, is_study)
        if "sweeps" in built:
            self.write.live.stop()
            self.sweeps.close()
            self.preparation.close()
        self.open_draft.shut()
        if "score_files" in built:
            self.score_files.slot.cancel()
        if "models" in built:
            self.models.adding.jobs.worker.close()
        self.jobs.worker.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_files(event):
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file would be deleted
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # Afterwards, as the program that they came from is frozen until the drop returns.
        opening = partial(self.open_files, _dropped_files(event))
        QTimer.singleShot(0, self, partial(when_free, opening))  # Qt lets a drop through a wait

    def open_files(self, paths: Sequence[Path]) -> None:
        """On the screen in view, unless they are of a kind that belongs to another."""
        from cnstudio.files.tables import TABLE_SUFFIXES

        name, suffix = self.screen_in_view, paths[0].suffix.lower()
        if owner := _owner_of(paths[0]):
            name = owner
        elif name in ("write", "temperature"):  # Temperature takes no files
            name = "score_files" if suffix in TABLE_SUFFIXES or paths[0].is_dir() else "write"
        self.go_to(screen := self._screen(name))
        screen.open_files(paths)

    def go_to(self, screen: QWidget) -> None:
        (name,) = (name for name in _SCREENS if vars(self).get(name) is screen)
        self.rail.buttons.button(_SCREENS.index(name)).click()

    def _screen(self, name: str) -> Any:
        if name not in vars(self):
            waited_for(self, "Opening", partial(import_module, f"cnstudio.ui.{name}.screen"))
        return getattr(self, name)

    def _analyse(self, study: "Study | None") -> None:
        if "analysis" in vars(self):
            self.analysis.use_study(study)

    def _adopt(self, screen: _Screen) -> _Screen:
        self.screens.addWidget(screen)
        return screen

    def _confine(self, is_confined: bool) -> None:
        """To the Study screen, whose study is locked."""
        self.rail.setDisabled(is_confined)
        self.menuBar().setDisabled(is_confined)
        self.setAcceptDrops(not is_confined)

    def _let_models_go(self) -> None:
        """A run has the computer to itself. Write loads them again when it is next shown."""
        self.write.live.switch(False)
        self.jobs.worker.purge()

    def _write_with(self, name: str) -> None:
        self.write.use_corpus(name)
        with suppress(UserError):  # the choice then holds until the app closes
            write_setting(_WRITING_CORPUS, self.write.live.corpus.name)

    def _show_screen(self, index: int) -> None:
        if index:
            self.write.focus_mode.setChecked(False)
        if _SCREENS[index] == "study":  # which says it from there on
            self.open_run.say("")
        self.screens.setCurrentWidget(screen := self._screen(_SCREENS[index]))
        use_folder_of(_SCREENS[index])
        self._fit_to(screen)
        screen.setFocus()

    def _fit_to(self, shown: QWidget) -> None:
        """Only the screen in view may keep the window wide, so Write fits beside another app."""
        for screen in filter(None, map(self.screens.widget, range(self.screens.count()))):
            policy = QSizePolicy.Policy.Preferred if screen is shown else QSizePolicy.Policy.Ignored
            screen.setSizePolicy(policy, policy)
        for widget in (self.screens, self.centralWidget(), self):
            if widget and (layout := widget.layout()):
                layout.activate()  # or the old limit would hold until Qt came to it

    def _fill_menus(self) -> None:
        from cnstudio.ui.help.menu import Help
        from cnstudio.ui.help.tour import Tour
        from cnstudio.ui.write.menus import fill_menus

        file, edit, view, help_menu = self._menus
        for number, button in enumerate(self.rail.buttons.buttons(), 1):
            view.addAction(button.text(), QKeySequence(f"Ctrl+{number}"), button.click)
        for action in fill_menus(self.write, file, edit, view):
            action.setEnabled(self.screen_in_view == "write")
            self.rail.buttons.button(0).toggled.connect(action.setEnabled)
        file.addSeparator()
        file.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)
        tour = Tour(self.write, self.rail, self.preparation)
        self.help = Help(self, help_menu, tour, lambda: self.screen_in_view)


def _owner_of(file: Path) -> str | None:
    """The screen, for a kind of file that only one takes."""
    if file.suffix.lower() in READABLE:  # a writer is spared the imports
        return None
    from cnstudio.reference.file import SUFFIX
    from cnstudio.study.storage import bundle_file, study

    owners = {
        SUFFIX: "corpora",
        study.SUFFIX: "study",
        bundle_file.SUFFIX: "study",
        ".gguf": "models",
    }
    return owners.get(file.suffix.lower())


def _dropped_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
