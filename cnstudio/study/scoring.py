"""Scoring the responses. Texts go to the worker's memory, and scores straight into the study."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict

from cnstudio.batch.loop import provenance_key, score_texts
from cnstudio.errors import UserError
from cnstudio.scoring.jobs import GetReady, Scoring
from cnstudio.scoring.scores import Provenance, Scores, Status, scores_from_json, scores_to_json
from cnstudio.study.running.tasks import Ended
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import add_version, basis_here, check_basis, versions
from cnstudio.worker.plans import Plan

TrialKey = tuple[str, int]  # the participant, and the trial's position


class OtherBasisError(UserError):
    """This computer's models, corpus or method are not those that the study froze."""


class _ScoreTable:
    """A study's scores under one basis. Those under any other are left as they are."""

    def __init__(self, study: Study, basis: Provenance) -> None:
        self._study, self._basis = study, basis
        rows = study.rows("SELECT * FROM scores WHERE basis = ?", provenance_key(basis))
        found = {(row["participant"], row["trial"]): scores_from_json(row["body"]) for row in rows}
        self.scores = {key: scores for key, scores in found.items() if scores}

    def __contains__(self, key: TrialKey) -> bool:
        return key in self.scores and self.scores[key].status is not Status.FAILED

    def update(self, scored: Iterable[tuple[TrialKey, Scores]]) -> None:
        for key, scores in scored:
            self._store(key, scores)

    def _store(self, key: TrialKey, scores: Scores) -> None:
        if scores.provenance not in (None, self._basis):
            raise UserError("The corpus was changed during the scoring, which has stopped.")
        # Through the response, whose participant may have been erased in the meantime.
        self._study.execute(
            "REPLACE INTO scores SELECT participant, trial, ?, ? FROM responses "
            "WHERE participant = ? AND trial = ?",
            provenance_key(self._basis),
            self._study.sealed(scores_to_json(scores)),
            *key,
        )


def stored_scores(study: Study) -> dict[TrialKey, Scores]:
    """Under the newest version's basis alone, so that all of them can be compared."""
    frozen = versions(study)
    return _ScoreTable(study, frozen[-1].basis).scores if frozen else {}


def unscored(study: Study, basis: Provenance | None = None) -> dict[TrialKey, str]:
    """A text that was cut short by stopping is not an answer to its prompt, so it gets no score."""
    if not (frozen := versions(study)):
        return {}
    table = _ScoreTable(study, basis or frozen[-1].basis)
    rows = study.rows(
        "SELECT participant, trial, text FROM responses JOIN participants USING (participant) "
        "WHERE trial > 0 AND NOT pilot AND ended IN (?, ?) ORDER BY participant, trial",
        str(Ended.FINISHED),
        str(Ended.DEADLINE),
    )
    texts = {(row["participant"], row["trial"]): row["text"] for row in rows}
    return {key: text for key, text in texts.items() if key not in table}


def score_responses(study: Study, *, again: bool = False) -> Plan[tuple[int, int]]:
    """Returns how many were scored, and how many crashed.

    `again` moves the study to this computer's basis. That is frozen last of all, so the old scores
    stay in use until the new ones are complete.
    """
    study.require_administrator()
    if again:
        study.require_master("score the study again")
    if not (versions(study) and (again or unscored(study))):
        return 0, 0
    version = versions(study)[-1]
    corpus = version.protocol.corpus
    here: Provenance = yield GetReady(Scoring(corpus))
    check_basis(version.protocol, here)
    if here != version.basis and not again:
        raise OtherBasisError(_describe_difference(study, here))
    texts = unscored(study, here)
    crashes = yield from score_texts(texts, _ScoreTable(study, here), Scoring(corpus))
    if here != version.basis:
        add_version(study, version.protocol, here)
    return len(texts) - len(crashes), len(crashes)


def outdated_notice(study: Study) -> str:
    """Why this computer cannot add to the study's scores, if that shows without loading a model."""
    for version in versions(study)[-1:]:
        with suppress(UserError):  # a missing corpus, which scoring reports
            here = basis_here(version.protocol)
            if (here.corpus, here.method) != (version.basis.corpus, version.basis.method):
                return _describe_difference(study, here)
    return ""


def _describe_difference(study: Study, here: Provenance) -> str:
    version = versions(study)[-1]
    frozen, found = asdict(version.basis), asdict(here)
    differing = [name for name in frozen if frozen[name] != found[name]]
    theirs, ours = (
        " and ".join(f"the {name} '{basis[name]}'" for name in differing)
        for basis in (frozen, found)
    )
    where = "" if study.is_master else " on the master copy, and merge its next bundle here"
    return (
        f"Version {version.label} of the protocol froze {theirs}, and this computer has {ours}. "
        "Their scores cannot be compared, so none are added. To score every response anew, choose "
        f"Score all again on the Data tab, or run `cnstudio study score --again`{where}."
    )
