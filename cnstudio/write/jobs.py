"""The jobs of the open draft. They import the models only as they run."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cnstudio.errors import UserError
from cnstudio.progress import quietly
from cnstudio.reports import wording
from cnstudio.reports.document import Palette
from cnstudio.reports.web_page import embedded, web_page
from cnstudio.scoring.jobs import scorers_in
from cnstudio.scoring.scores import Scores, Status
from cnstudio.worker.state import WorkerState
from cnstudio.write.drafts.measurements import Changes
from cnstudio.write.notes.results import (
    DraftScores,
    Marks,
    Outline,
    Reasons,
)

if TYPE_CHECKING:
    from cnstudio.write.session import DraftSession

_REPORT_DPI = 200


@dataclass(frozen=True)
class DraftRequest:
    text: str
    cursor: int  # in code points
    corpus: str
    measurements: Path  # the worker reads this file, and never writes it

    def session(self, state: WorkerState) -> "DraftSession":
        from cnstudio.write.session import OpenSession

        return state.get(OpenSession).of(self.corpus, self.measurements)


@dataclass(frozen=True)
class LoadModels:
    corpus: str | None  # None for the default

    def run(self, state: WorkerState) -> Generator[object, None, None]:
        yield None
        scorers_in(state).load(self.corpus)


@dataclass(frozen=True)
class _DraftJob:
    request: DraftRequest


class ScoreDraft(_DraftJob):
    def run(self, state: WorkerState) -> Generator[object, None, DraftScores]:
        request = self.request
        return (yield from request.session(state).score(request.text, request.cursor))


class ScoreExcerpt(_DraftJob):
    """A selection or an earlier version, which has much in common with the draft."""

    def run(self, state: WorkerState) -> Generator[object, None, Scores]:
        return (yield from self.request.session(state).background.steps(self.request.text))


class OutlineDraft(_DraftJob):
    def run(self, state: WorkerState) -> Generator[object, None, Outline]:
        session = self.request.session(state)
        layout = session.layout(self.request.text)
        return (yield from session.outliner.steps(layout, self.request.cursor))


@dataclass(frozen=True)
class MarkDraft(_DraftJob):
    start: int
    end: int

    def run(self, state: WorkerState) -> Generator[object, None, Marks]:
        from cnstudio.write.notes.marks import mark_text

        session = self.request.session(state)
        layout = session.layout(self.request.text)
        return (yield from mark_text(session.background.measurer, layout, self.start, self.end))


class FindReasons(_DraftJob):
    def run(self, state: WorkerState) -> Generator[object, None, Reasons]:
        from cnstudio.write.notes.reasons import find_reasons

        session, cursor = self.request.session(state), self.request.cursor
        layout = session.layout(self.request.text)
        return (yield from find_reasons(session.background.measurer, session.space, layout, cursor))


class CollectMeasurements(_DraftJob):
    def run(self, state: WorkerState) -> Generator[object, None, Changes]:
        return (yield from self.request.session(state).unsaved(self.request.text))


@dataclass(frozen=True)
class MakeReportPage(_DraftJob):
    """Its updates are outlines."""

    title: str
    for_browser: bool

    def run(self, state: WorkerState) -> Generator[object, None, str]:
        from cnstudio.reports.figures import draw
        from cnstudio.write.report import draft_report, long_text, short_text

        request, text, session = self.request, self.request.text, self.request.session(state)
        is_long = session.layout(text).is_long
        outline = (yield from OutlineDraft(request).run(state)) if is_long else None
        scores = yield from quietly(ScoreExcerpt(request).run(state))
        if scores.status is not Status.OK:
            raise UserError(wording.reading(scores)[1])
        if outline:
            details = long_text(text, outline)
        else:
            marks = yield from quietly(MarkDraft(request, 0, len(text)).run(state))
            details = short_text(text, marks, (yield from quietly(FindReasons(request).run(state))))
        report = draft_report(self.title, scores, session.corpus, *details)
        pictures = [draw(figure.plot, Palette(), _REPORT_DPI) for figure in report.figures]
        return web_page(report, Palette(), embedded(pictures), alone=self.for_browser)


@dataclass(frozen=True)
class MarkTexts:
    """Its updates are each text with its marks."""

    texts: Sequence[str]
    corpus: str

    def run(self, state: WorkerState) -> Generator[object, None, None]:
        from cnstudio.write.notes.layout import Layout
        from cnstudio.write.notes.marks import mark_text

        scorer = yield from quietly(scorers_in(state).scorer(self.corpus))
        for text in self.texts:
            layout = Layout(text, scorer.measurer)
            yield text, (yield from quietly(mark_text(scorer.measurer, layout, 0, len(text))))
