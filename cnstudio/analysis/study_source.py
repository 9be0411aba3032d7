"""A study as data. Its ratings stay inside it, and whatever leaves it is logged there."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.rating.blinding import Mark, Ratings
from cnstudio.analysis.sources import Source
from cnstudio.analysis.study_record import StudyRecord
from cnstudio.errors import UserError
from cnstudio.progress import Reporter, unreported
from cnstudio.reports.apa import listed
from cnstudio.study.export.tables import long_table
from cnstudio.study.running.flow import flow_of
from cnstudio.study.running.roster import roster
from cnstudio.study.storage.export_log import exporting
from cnstudio.study.storage.ratings import Rating, add_ratings, read_ratings
from cnstudio.study.storage.requests import waiting_requests
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import versions


class StudySource(Source):
    def __init__(self, study: Study, report: Reporter = unreported) -> None:
        self.study = study
        table = study.remembered(long_table, report=report)
        if not table.rows:
            raise UserError("Nobody has taken part in this study yet. Pilots are never analysed.")
        dataset = Dataset.of(study.name, table.columns, table.rows, "text")
        participants = dataset.cells("participant")
        notes, everyone = [], roster(study)
        if waiting := [who.id for who in everyone if who.counts and not who.consent]:
            notes.append(f"Enrolled, but not yet begun, and so left out: {listed(waiting)}.")
        if len(used := sorted(set(dataset.cells("protocol_version")))) > 1:
            notes.append(
                f"Participants ran under versions {listed(used)} of the protocol, which are pooled."
            )
        notes += map(str, (each for each in waiting_requests(study) if each.participant))
        version = versions(study)[-1]
        details = {who.id: who.values for who in everyone if who.is_exported}
        record = StudyRecord(version.protocol, flow_of(study), details)
        super().__init__(
            study.path, replace(dataset, frozen=version.basis, notes=notes, study=record)
        )
        self._trials: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for code, who, position in zip(
            self.codes, participants, dataset.cells("position"), strict=True
        ):
            if code:
                self._trials[code].append((who, int(position)))

    def ratings(self) -> Ratings:
        codes = {trial: code for code, trials in self._trials.items() for trial in trials}
        return {
            Mark(codes[who, position], judge, scale): value
            for who, position, judge, scale, value in read_ratings(self.study)
            if (who, position) in codes and value is not None
        }

    def keep(self, changes: Mapping[Mark, float | None]) -> None:
        ratings = (
            Rating(*trial, judge, scale, value)
            for (code, judge, scale), value in changes.items()
            for trial in self._trials[code]
        )
        add_ratings(self.study, ratings)

    def exporting(self, path: Path | None, kind: str) -> AbstractContextManager[None]:
        return exporting(self.study, path, kind)
