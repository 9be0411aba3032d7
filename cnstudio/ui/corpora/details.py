"""One corpus: what it is, and its topics, scores and periods."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QTabWidget, QWidget

from cnstudio.corpora.listing import Summary
from cnstudio.errors import UserError
from cnstudio.inference.installed import CHOOSABLE, find_model
from cnstudio.reference.norms import Norms
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.reports.wording import counted
from cnstudio.ui.corpora.distributions import DistributionsTab
from cnstudio.ui.corpora.over_time import OverTimeTab
from cnstudio.ui.corpora.topics import TopicsTab
from cnstudio.ui.widgets.controls import Notice, column, label
from cnstudio.ui.widgets.jobs import Jobs
from cnstudio.ui.widgets.lazy_page import LazyPage


class Details(QWidget):
    def __init__(self, jobs: Jobs, draft: Callable[[], str], actions: QHBoxLayout) -> None:
        super().__init__()
        self.title = label(kind="heading")
        self.facts = label(kind="muted", wrap=True)
        self.warning = Notice()
        self.topics = TopicsTab(jobs)
        self.distributions = LazyPage(DistributionsTab, self._fill)
        self.over_time = LazyPage(partial(OverTimeTab, jobs, draft), self._fill)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Views of the corpus")
        for name, tab in (
            ("Topics", self.topics),
            ("Scores", self.distributions),
            ("Over time", self.over_time),
        ):
            self.tabs.addTab(tab, name)
        self._drawn: object = None
        self._shown: tuple[Summary, Norms] | None = None
        layout = column(self, spacing=8)
        for widget in (self.title, self.facts, self.warning):
            layout.addWidget(widget)
        layout.addLayout(actions)
        layout.addWidget(self.tabs, 1000)
        layout.addStretch(1)

    def show_corpus(self, summary: Summary, *, is_in_work: bool) -> None:
        problem, is_shown = summary.problem, False
        if summary.is_building and not is_in_work:
            kept = (
                "The corpus scores as it did before" if summary.is_usable else "It cannot be used"
            )
            problem = f"Its build was stopped. {kept} until you resume, from where it got to."
        if summary.is_usable:
            try:
                self._draw(summary)
                is_shown = True
            except UserError as error:
                problem = str(error)
        self.title.setText(summary.name)
        self.facts.setText(_facts(summary) if summary.documents else "")
        self.warning.say(" ".join(filter(None, [problem, summary.uncertainty])))
        self.tabs.setVisible(is_shown)

    def _draw(self, summary: Summary) -> None:
        corpus = ReferenceCorpus(summary.path)
        if self._drawn != (corpus.path, corpus.stamp):
            self._drawn = corpus.path, corpus.stamp
            self.topics.show_corpus(summary.name)
            self._shown = summary, corpus.norms
            for page in (self.distributions, self.over_time):
                self._fill(page.built)

    def _fill(self, tab: QWidget | None) -> None:
        if self._shown and isinstance(tab, OverTimeTab):
            tab.show_corpus(self._shown[0])
        if self._shown and isinstance(tab, DistributionsTab):
            tab.show_norms(self._shown[1])


def _facts(summary: Summary) -> str:
    kind = f": {summary.description}" if summary.is_starter else ""
    dates = " Dated {} to {}.".format(*summary.dates) if summary.dates else ""
    found = (find_model(summary.models[role]) for role in CHOOSABLE)
    models = " and ".join(model.title if model else "a model that is not here" for model in found)
    text = "" if summary.has_text else " It holds measurements and titles, and no text."
    size = counted(summary.documents, "document")
    return " ".join([f"{size}{kind}.{dates} It scores with {models}.{text}", *summary.notes])
