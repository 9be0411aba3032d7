"""A study's scores across an update that changes the scoring method."""

import re
from dataclasses import replace

import pytest

from cnstudio.analysis.jobs import Analyse
from cnstudio.analysis.requests import GroupByCondition
from cnstudio.analysis.study_source import StudySource
from cnstudio.batch.loop import Measured
from cnstudio.errors import UserError
from cnstudio.progress import finish
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.scoring.formulas import METHOD
from cnstudio.scoring.scorers import Scorers
from cnstudio.scoring.scores import Scores, Status, scores_to_json
from cnstudio.study.export.tables import long_table
from cnstudio.study.protocol.file import protocol_text, read_protocol, template
from cnstudio.study.scoring import outdated_notice, score_responses, unscored
from cnstudio.study.storage import bundles, opening, versions
from cnstudio.worker.plans import carry_out
from cnstudio.worker.state import WorkerState
from tests.study.simulation import (
    OLD_METHOD,
    PASSPHRASE,
    changed,
    enrolled,
    new_laptop,
    records,
    reopened,
    scored_by_an_old_method,
    take_part,
)
from tests.support import cnstudio


@pytest.fixture
def state(models, home, lab):
    if (home / "indexes").exists():  # which saves building them again
        (lab / "indexes").symlink_to(home / "indexes")
    state = WorkerState()
    state.get(Scorers).models = models
    return state


@pytest.fixture
def run(state):
    return lambda plan, on_update=id: carry_out(plan, lambda job: job.run(state), on_update)


def methods(study):
    return sorted(row["method"] or "" for row in records(long_table(study)))


class Interrupted(Exception):
    pass


def interrupt(update):
    if isinstance(update, Measured):
        raise Interrupted


def test_old_scores_stay_in_use_until_every_response_has_a_new_one(study, run, state, monkeypatch):
    monkeypatch.setattr("cnstudio.batch.loop.usable_cores", lambda: 1)  # so the first is alone
    scored_by_an_old_method(study)
    assert run(score_responses(study)) == (0, 0)
    take_part(study, enrolled(study, "Control"))
    versions.save_protocol(study, changed(debrief="Thank you."))
    with pytest.raises(UserError, match=f"froze the method '{OLD_METHOD}'.*{METHOD}.*--again"):
        run(score_responses(study))
    with pytest.raises(UserError, match="--again"):
        finish(Analyse(StudySource(study).dataset(), GroupByCondition()).run(state))

    with pytest.raises(Interrupted):
        run(score_responses(study, again=True), interrupt)
    assert methods(study) == ["", "", OLD_METHOD, OLD_METHOD]
    assert run(score_responses(study, again=True)) == (3, 0)
    assert (methods(study), outdated_notice(study)) == ([METHOD] * 4, "")
    assert versions.current_protocol(study) == changed(debrief="Thank you.")
    assert run(score_responses(study, again=True)) == (0, 0)
    assert len(versions.versions(study)) == 3


def test_another_laptop_gets_the_new_method_from_the_master(study, lab, run):
    scored_by_an_old_method(study)
    laptop = new_laptop(study, "Room 2")
    take_part(laptop, enrolled(laptop))
    assert "on the master copy" in outdated_notice(laptop)
    with pytest.raises(UserError, match="Only the master"):
        run(score_responses(laptop, again=True))
    run(score_responses(study, again=True))
    bundles.send_bundle(study, lab / "update.cnbundle", with_participants=False)
    bundles.merge_bundle(laptop, lab / "update.cnbundle")
    assert run(score_responses(laptop)) == (2, 0)


def test_the_commands_say_how_to_score_again(study, state):
    scored_by_an_old_method(study)
    take_part(study, enrolled(study))
    study.close()

    def command(action, *options):
        return cnstudio("study", action, study.path, *options, CNSTUDIO_PASSPHRASE=PASSPHRASE)

    exported, refused = command("export"), command("score")
    assert (exported.returncode, refused.returncode) == (0, 1)
    assert "--again" in exported.stderr
    assert "--again" in refused.stderr
    assert "Responses scored: 4." in command("score", "--again").stderr
    assert methods(opening.open_study(study.path, PASSPHRASE)) == [METHOD] * 4


def test_another_corpus_leaves_every_response_to_be_scored(study):
    scored_by_an_old_method(study)
    versions.save_protocol(study, changed(corpus="ml-abstracts"))
    assert (len(unscored(study)), outdated_notice(study)) == (2, "")
    assert next(score_responses(study)).scoring.corpus == "ml-abstracts"


def test_scores_from_a_corpus_that_was_rebuilt_meanwhile_are_not_stored(study):
    take_part(study, enrolled(study))
    basis, plan = versions.freeze(study).basis, score_responses(study)
    *_, job = next(plan), plan.send(basis), next(plan), next(plan)  # up to the first scoring
    with pytest.raises(UserError, match="corpus was changed"):
        plan.send([Scores(Status.OK, provenance=replace(basis, corpus="rebuilt"))] * len(job.texts))
    assert len(unscored(study)) == 2


def test_the_first_releases_scores_are_found_in_its_studies_and_bundles(study, lab):
    who = take_part(study, enrolled(study)).participant.id
    basis = replace(versions.freeze(study).basis, corpus="Zoë's@1")
    versions.add_version(study, versions.current_protocol(study), basis)
    key = f"Provenance(models='{basis.models}', corpus=\"Zoë's@1\", method='{basis.method}')"
    body = scores_to_json(Scores(Status.OK, dsi=0.8, provenance=basis))
    study.insert("scores", participant=who, trial=1, basis=key, body=body)
    study.execute("DELETE FROM _sqlite_migrations WHERE name = 'key_scores_by_json'")
    bundles.send_bundle(study, lab / "old.cnbundle")
    restored = opening.set_up_from_bundle(lab / "old.cnbundle", PASSPHRASE, lab / "r.cnstudy")
    for copy in (reopened(study), restored):
        assert [row["dsi"] for row in records(long_table(copy))] == [0.8, None]
        assert bundles.merge_bundle(copy, lab / "old.cnbundle").rows == 0


def test_a_template_has_the_default_corpus_and_a_file_that_names_none_has_fiction(lab):
    protocol = template("five-sentences")
    assert protocol.corpus == DEFAULT_CORPUS
    (lab / "p.toml").write_text(re.sub(r"(?m)^corpus = .*", "", protocol_text(protocol)), "utf-8")
    assert read_protocol(lab / "p.toml").corpus == "fiction"


def test_a_corpus_on_a_masked_model_is_neither_saved_nor_frozen(study, monkeypatch):
    protocol = versions.current_protocol(study)
    masked = replace(versions.basis_here(protocol), models="masked@1 encoder@1 bert@1")
    monkeypatch.setattr(versions, "basis_here", lambda _: masked)
    for act in (lambda: versions.save_protocol(study, protocol), lambda: versions.freeze(study)):
        with pytest.raises(UserError, match="masked model, which gives no guarded CN"):
            act()
    assert versions.versions(study) == []
