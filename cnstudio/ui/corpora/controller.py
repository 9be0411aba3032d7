"""The changes to corpora, one at a time, for whichever screen asks for them."""

from collections import deque

from PySide6.QtCore import QObject, Signal

from cnstudio.corpora.jobs import BuildCorpus
from cnstudio.corpora.recipe import Recipe
from cnstudio.errors import UserError
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.worker.messages import Job, Priority


class CorpusController(QObject):
    began = Signal(str)
    ended = Signal(str)  # the name of the corpus, which may have changed
    failed = Signal(str)

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self.current = ""
        self._waiting: deque[tuple[str, str, Job]] = deque()
        self.slot = JobSlot(jobs, Priority.BACKGROUND)
        self.slot.report_to(done=self._go_on, failed=self._fail)

    def build(self, recipe: Recipe) -> None:
        self.run(recipe.name, f"Building “{recipe.name}”", BuildCorpus(recipe))

    def run(self, corpus: str, title: str, job: Job) -> None:
        self._waiting.append((corpus, title, job))
        if not self.current:
            self._go_on()

    def stop(self) -> None:
        self._waiting.clear()
        self.slot.cancel()
        self._go_on()

    def _fail(self, error: UserError) -> None:
        self.failed.emit(str(error))
        self._go_on()

    def _go_on(self) -> None:
        finished, self.current = self.current, ""
        if finished:
            self.ended.emit(finished)
        if self._waiting and not self.current:
            self.current, title, job = self._waiting.popleft()
            self.slot.submit(job)
            self.began.emit(title)
