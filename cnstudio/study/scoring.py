"""Scoring the responses. Texts go to the worker's memory, and scores straight into the study."""

from dataclasses import asdict
from typing import NamedTuple

from cnstudio.errors import UserError
from cnstudio.progress import Progress
from cnstudio.scoring.jobs import ScoreText
from cnstudio.scoring.scores import Provenance, Scores, Status, scores_from_json, scores_to_json
from cnstudio.study.running.tasks import Ended
from cnstudio.study.storage.records import Records
from cnstudio.study.storage.versions import Version, versions
from cnstudio.worker.messages import JobCrashedError


class Unscored(NamedTuple):
    participant: str
    trial: int
    text: str


def stored_scores(study: Records) -> dict[tuple[str, int], Scores]:
    """By the newest version's corpus and models alone, so that all of them can be compared."""
    basis = [repr(version.basis) for version in versions(study)[-1:]]
    rows = study.rows("SELECT * FROM scores WHERE basis = ?", "".join(basis))
    found = {(row["participant"], row["trial"]): scores_from_json(row["body"]) for row in rows}
    return {trial: scores for trial, scores in found.items() if scores}


def unscored(study: Records) -> list[Unscored]:
    """A text that was cut short by stopping is not an answer to its prompt, so it gets no score."""
    done = {at for at, scores in stored_scores(study).items() if scores.status is not Status.FAILED}
    rows = study.rows(
        "SELECT participant, trial, text FROM responses JOIN participants USING (participant) "
        "WHERE trial > 0 AND NOT pilot AND ended IN (?, ?) ORDER BY participant, trial",
        str(Ended.FINISHED),
        str(Ended.DEADLINE),
    )
    return [each for each in (Unscored(*row.values()) for row in rows) if each[:2] not in done]


class Scoring:
    """A job for each response that has no score yet. Its caller runs them as suits it."""

    def __init__(self, study: Records) -> None:
        self._study = study
        self._waiting = unscored(study)
        self._versions = versions(study)
        self.done = self.crashes = 0

    @property
    def progress(self) -> Progress:
        return Progress("Scoring", self.done, len(self._waiting))

    def next_job(self) -> ScoreText | None:
        if self.done == len(self._waiting):
            return None
        return ScoreText(self._waiting[self.done].text, self._versions[-1].protocol.corpus)

    def take(self, scores: Scores) -> None:
        version = self._versions[-1]
        if scores.provenance:
            _check_basis(version, scores.provenance)
        # Through the response, whose participant may have been erased in the meantime.
        self._study.execute(
            "REPLACE INTO scores SELECT participant, trial, ?, ? FROM responses "
            "WHERE participant = ? AND trial = ?",
            repr(version.basis),
            scores_to_json(scores),
            *self._waiting[self.done][:2],
        )
        self.done += 1

    def take_failure(self, error: UserError) -> None:
        """Only a crash is that one text's affair."""
        if not isinstance(error, JobCrashedError):
            raise error
        self.take(Scores(Status.FAILED))
        self.crashes += 1


def _check_basis(version: Version, found: Provenance) -> None:
    here = asdict(found)
    for name, frozen in asdict(version.basis).items():
        if here[name] != frozen:
            raise UserError(
                f"Version {version.label} of the protocol froze the {name} {frozen}, and this "
                f"computer has {here[name]}. Score where that is installed, or save a new version "
                "on the master copy, which scores every response anew."
            )
