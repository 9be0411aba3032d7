"""The jobs of the open draft. Like those in tasks.py, they import the models only as they run."""

from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cnstudio.drafts.measurements import Changes
from cnstudio.explaining.findings import Alternatives, Dossier, DraftScores, Marks, Outline, Reasons
from cnstudio.progress import quietly
from cnstudio.scoring.scores import Scores, Status

if TYPE_CHECKING:
    from cnstudio.jobs.draft_bench import DraftBench
    from cnstudio.jobs.workshop import Workshop


@dataclass(frozen=True)
class Subject:
    text: str
    cursor: int  # in code points
    corpus: str
    measurements: Path  # the worker reads this file, and never writes it

    def bench(self, workshop: "Workshop") -> "DraftBench":
        return workshop.bench(self.corpus, self.measurements)


@dataclass(frozen=True)
class LoadModels:
    corpus: str | None  # None for the default

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, None]:
        yield None
        workshop.load_side_by_side(self.corpus)


@dataclass(frozen=True)
class ScoreDraft:
    subject: Subject

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, DraftScores]:
        subject = self.subject
        return (yield from subject.bench(workshop).score(subject.text, subject.cursor))


@dataclass(frozen=True)
class ScoreAside:
    """A selection or an earlier version, which has much in common with the draft."""

    subject: Subject

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, Scores]:
        return (yield from self.subject.bench(workshop).aside.steps(self.subject.text))


@dataclass(frozen=True)
class OutlineDraft:
    subject: Subject

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, Outline]:
        bench = self.subject.bench(workshop)
        layout = bench.layout(self.subject.text)
        return (yield from bench.outliner.steps(layout, self.subject.cursor))


@dataclass(frozen=True)
class MarkDraft:
    subject: Subject
    start: int
    end: int

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, Marks]:
        from cnstudio.explaining.marks import mark_text

        bench = self.subject.bench(workshop)
        layout = bench.layout(self.subject.text)
        return (yield from mark_text(bench.aside.measurer, layout, self.start, self.end))


@dataclass(frozen=True)
class FindReasons:
    subject: Subject

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, Reasons]:
        from cnstudio.explaining.reasons import find_reasons

        bench, cursor = self.subject.bench(workshop), self.subject.cursor
        layout = bench.layout(self.subject.text)
        return (yield from find_reasons(bench.aside.measurer, bench.space, layout, cursor))


@dataclass(frozen=True)
class FindAlternatives:
    subject: Subject

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, Alternatives]:
        from cnstudio.explaining.alternatives import find_alternatives

        bench = self.subject.bench(workshop)
        layout = bench.layout(self.subject.text)
        return (yield from find_alternatives(bench.aside, layout, self.subject.cursor))


@dataclass(frozen=True)
class CollectMeasurements:
    subject: Subject

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, Changes]:
        return (yield from self.subject.bench(workshop).unsaved(self.subject.text))


@dataclass(frozen=True)
class GatherDossier:
    """Its updates are outlines."""

    subject: Subject

    def run(self, workshop: "Workshop", lane: str) -> Generator[object, None, Dossier]:
        subject, text = self.subject, self.subject.text
        is_long = subject.bench(workshop).layout(text).is_long
        outline = (yield from OutlineDraft(subject).run(workshop, lane)) if is_long else None
        scores = yield from quietly(ScoreAside(subject).run(workshop, lane))
        if is_long or scores.status is not Status.OK:
            return Dossier(text, scores, outline)
        marks = yield from quietly(MarkDraft(subject, 0, len(text)).run(workshop, lane))
        reasons = yield from quietly(FindReasons(subject).run(workshop, lane))
        return Dossier(text, scores, marks=marks, reasons=reasons)
