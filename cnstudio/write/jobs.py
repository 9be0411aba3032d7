"""The jobs of the open draft. They import the models only as they run."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cnstudio.errors import UserError
from cnstudio.progress import Progress, Steps, quietly
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.reports import wording
from cnstudio.reports.document import Palette
from cnstudio.reports.web_page import embedded, web_page
from cnstudio.scoring.jobs import scorers_in
from cnstudio.scoring.scores import Scores, Status
from cnstudio.worker.state import WorkerState
from cnstudio.write.drafts.measurements import Changes
from cnstudio.write.notes.results import (
    DraftScores,
    Kind,
    Marks,
    Note,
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


@dataclass(frozen=True)
class LoadModels:
    corpus: str | None  # None for the default

    def run(self, state: WorkerState) -> Generator[object, None, None]:
        yield None
        scorers_in(state).load(self.corpus)


@dataclass(frozen=True)
class _DraftJob:
    request: DraftRequest

    def run(self, state: WorkerState) -> Generator[object, None, object]:
        from cnstudio.write.session import OpenSession

        corpus = yield from self.renewing(state)
        session = state.get(OpenSession).of(corpus, self.request.measurements)
        return (yield from self.steps(session, self.request.text))

    def renewing(self, state: WorkerState) -> Steps[ReferenceCorpus]:
        return quietly(scorers_in(state).renewed(self.request.corpus))

    def steps(self, session: "DraftSession", text: str) -> Generator[object, None, object]:
        raise NotImplementedError


class ScoreDraft(_DraftJob):
    def renewing(self, state: WorkerState) -> Steps[ReferenceCorpus]:
        """It can take minutes, and the panel shows this job's progress."""
        return scorers_in(state).renewed(self.request.corpus)

    def steps(self, session: "DraftSession", text: str) -> Generator[object, None, DraftScores]:
        return session.score(text, self.request.cursor)


class ReadUpToCursor(_DraftJob):
    def steps(self, session: "DraftSession", text: str) -> Steps[None]:
        return session.read_up_to(text, self.request.cursor)


class ScoreExcerpt(_DraftJob):
    """A selection or an earlier version, which has much in common with the draft."""

    def steps(self, session: "DraftSession", text: str) -> Generator[object, None, Scores]:
        return session.background.steps(text)


class OutlineDraft(_DraftJob):
    def steps(self, session: "DraftSession", text: str) -> Generator[object, None, Outline]:
        return session.outliner.steps(session.layout(text), self.request.cursor)


@dataclass(frozen=True)
class MarkDraft(_DraftJob):
    start: int
    end: int

    def steps(self, session: "DraftSession", text: str) -> Steps[Marks]:
        from cnstudio.write.notes.marks import mark_text

        return mark_text(session.background.measurer, session.layout(text), self.start, self.end)


class NoteDraft(_DraftJob):
    """Of a long text, the passages that have been read so far."""

    def steps(self, session: "DraftSession", text: str) -> Steps[list[Note]]:
        return quietly(session.notes.steps(session.layout(text), reads=False))


class NoteWholeDraft(_DraftJob):
    """Its updates are outlines."""

    def steps(self, session: "DraftSession", text: str) -> Generator[object, None, list[Note]]:
        if (layout := session.layout(text)).is_long:
            yield from OutlineDraft(self.request).steps(session, text)
        return (yield from quietly(session.notes.steps(layout)))


class FindReasons(_DraftJob):
    def steps(self, session: "DraftSession", text: str) -> Steps[Reasons]:
        from cnstudio.write.notes.reasons import find_reasons

        layout, measurer = session.layout(text), session.background.measurer
        return quietly(find_reasons(measurer, session.notes, layout, self.request.cursor))


class CollectMeasurements(_DraftJob):
    def steps(self, session: "DraftSession", text: str) -> Steps[Changes]:
        return session.unsaved(text)


@dataclass(frozen=True)
class MakeReportPage(_DraftJob):
    """Its updates are outlines."""

    title: str
    for_browser: bool
    dismissed: frozenset[str]
    kinds: frozenset[Kind]  # of the notes that the writer has chosen to see

    def steps(self, session: "DraftSession", text: str) -> Generator[object, None, str]:
        from cnstudio.reports.figures import draw
        from cnstudio.write.report import draft_report, long_text, short_text

        request, layout = self.request, session.layout(text)
        outline = None
        if layout.is_long:
            outline = yield from OutlineDraft(request).steps(session, text)
        scores = yield from quietly(session.background.steps(text))
        if scores.status is not Status.OK:
            raise UserError(wording.reading(scores)[1])
        notes = yield from quietly(session.notes.steps(layout))
        notes = [note for note in notes if note.key not in self.dismissed]
        if outline:
            details = long_text(text, notes, self.kinds, outline)
        else:
            reasons = yield from FindReasons(request).steps(session, text)
            details = short_text(text, notes, self.kinds, reasons)
        report = draft_report(self.title, scores, session.corpus, *details)
        pictures = [draw(figure.plot, Palette(), _REPORT_DPI) for figure in report.figures]
        return web_page(report, Palette(), embedded(pictures), alone=self.for_browser)


@dataclass(frozen=True)
class NoteTexts:
    texts: Sequence[str]

    def run(self, state: WorkerState) -> Steps[list[list[Note]]]:
        from cnstudio.inference.side_by_side import counting
        from cnstudio.scoring.cache import Cache
        from cnstudio.scoring.measure import Measurer
        from cnstudio.write.notes.finder import NoteFinder
        from cnstudio.write.notes.layout import Layout

        scorers = scorers_in(state)
        models = scorers.models_of(scorers.corpus(DEFAULT_CORPUS))

        def note(text: str) -> Steps[list[Note]]:
            measurer = Measurer(models, Cache())
            return (yield from NoteFinder(measurer).steps(Layout(text, measurer)))

        if len(self.texts) == 1:  # with its own reports
            return [(yield from note(self.texts[0]))]
        works = [note(text) for text in self.texts]
        return (yield from counting(works, Progress("Reading", 0, len(works))))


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
