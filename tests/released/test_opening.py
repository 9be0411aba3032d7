"""Every format that a release wrote opens with all its content."""

import json
import shutil
import tomllib
import zlib
from contextlib import closing
from datetime import datetime

import numpy as np
import pytest

from cnstudio import api
from cnstudio.inference import installed, prepared
from cnstudio.inference.catalogue import Role, default_model
from cnstudio.scoring.formulas import METHOD
from cnstudio.store.settings import read_setting
from cnstudio.study.export.files import SHAPES, table_of
from cnstudio.study.export.tables import long_table
from cnstudio.study.protocol.definition import FORMAT
from cnstudio.study.running.flow import flow_of
from cnstudio.study.running.roster import State, roster
from cnstudio.study.running.run import Run
from cnstudio.study.running.tasks import Ended
from cnstudio.study.storage.assistants import add_assistant
from cnstudio.study.storage.bundles import merge_bundle, send_bundle
from cnstudio.study.storage.opening import open_study, set_up_from_bundle, take_over
from cnstudio.temperature.store import list_experiments, with_samples
from cnstudio.write.drafts.library import Library
from tests.released.support import (
    OWN,
    PASSPHRASE,
    assert_holds,
    assert_holds_json,
    stored,
    succeeded,
    table,
)
from tests.study.simulation import ASSISTANTS, enrolled, take_part
from tests.support import data_rows


def test_drafts_with_their_snapshots_and_settings(released, lab):
    file = released / "drafts.sqlite"
    shutil.copy(file, lab)
    drafts = stored(file, "SELECT * FROM drafts ORDER BY opened DESC")
    with closing(Library(lab)) as library:
        assert not library.storage.recovery_notice
        assert library.latest().id == next(each["id"] for each in drafts if not each["trashed"])
        for trashed in (False, True):
            listed = {entry.id: entry.modified for entry in library.entries(trashed=trashed)}
            for draft in drafts:
                if draft["body"] and draft["trashed"] == trashed:
                    assert listed[draft["id"]] == datetime.fromisoformat(draft["modified"])
        for draft in drafts:
            kept = stored(file, "SELECT * FROM snapshots WHERE draft = ? ORDER BY id", draft["id"])
            for snapshot, row in zip(library.history.snapshots(draft["id"]), kept, strict=True):
                assert (snapshot.name, snapshot.automatic) == (row["name"], row["automatic"])
                assert snapshot.taken == datetime.fromisoformat(row["taken"])
                assert (
                    library.history.text(snapshot.id).text == zlib.decompress(row["body"]).decode()
                )
                assert_holds_json(snapshot.scores, row["scores"])
            content = {name: draft[name] for name in ("name", "body", "cursor")}
            assert_holds(library.open(draft["id"]), content)
        for setting in stored(file, "SELECT * FROM settings"):
            assert library.setting(setting["name"], -99) == setting["value"]


def test_experiments_with_their_samples_and_scores(released, lab):
    file = released / "experiments.sqlite"
    shutil.copy(file, lab)
    experiments = stored(file, "SELECT * FROM experiments ORDER BY id DESC")
    assert experiments
    for listed, row in zip(list_experiments(), experiments, strict=True):
        assert listed.model_title == row["model_title"]
        assert_holds_json(listed.sweep, row["sweep"])
        samples = with_samples(listed).samples
        rows = stored(file, "SELECT * FROM samples WHERE experiment = ?", row["id"])
        assert len(samples) == len(rows) > 0
        for each in rows:
            sample = samples[each["stage"], each["temperature"], each["round"]]
            assert_holds(sample, {name: each[name] for name in ("seed", "text", "tokens", "ended")})
            assert_holds_json(sample.scores, each["scores"])


@pytest.mark.usefixtures("models")
@pytest.mark.parametrize("name", ["fables", "fables-without-text"])
def test_a_corpus_imports_scores_and_exports_whole(released, name, tmp_path):
    file, again = released / f"{name}.cncorpus", tmp_path / "again.cncorpus"
    succeeded("corpus", "import", file)
    expected = table(OWN / "fables-expected.csv")
    rows = api.score([row["text"] for row in expected], corpus=name)
    for row, old in zip(rows, expected, strict=True):
        assert row["status"] == "ok"
        assert row["dsi"] == pytest.approx(float(old["dsi"]), abs=1e-5)
        # Processors round Q8_0 differently, and a short text shows that most.
        assert row["perplexity"] == pytest.approx(float(old["perplexity"]), rel=0.08)
        if (released / "fables-expected.csv").exists():
            assert row["cn"] == pytest.approx(float(old["cn"]), abs=0.015)
    succeeded("corpus", "export", name, again)
    for query in (
        "SELECT id, work, draw, title, author, source, licence, date, text FROM documents",
        "SELECT id, document, digest, vector FROM passages",
        "SELECT id, vector, keywords FROM anchors",
        "SELECT document, words, dsi, retention, alignment, generativity, surprisals FROM samples",
        "SELECT * FROM norms WHERE measure IN ('dsi', 'cn', 'perplexity')",
    ):
        ordered = f"{query} ORDER BY 1, 2"
        assert stored(again, ordered) == stored(file, ordered)


@pytest.mark.usefixtures("models")
def test_a_corpus_in_the_data_folder_is_used_where_it_is(own, lab):
    (lab / "corpora").mkdir()
    shutil.copy(own / "fables.cncorpus", lab / "corpora" / "in place.cncorpus")
    old = max(table(own / "fables-expected.csv"), key=lambda row: float(row["cn"]))
    (row,) = api.score(old["text"], corpus="in place")
    assert row["cn"] == pytest.approx(float(old["cn"]), abs=0.015)


def long_export(released):
    """One trial began at 100 dB and was resumed at 70. The first is now `decibels_highest`."""
    rechecked = {"decibels": "70.0", "decibels_highest": "100.0"}
    rows = table(released / "writing-long.csv")
    return [row | rechecked if row["decibels"] == "100.0" else row for row in rows]


def test_a_study_with_its_stored_scores_and_protocol(released):
    study = released / "writing.cnstudy"
    assert_holds(succeeded("study", "export", study).rows, long_export(released))
    protocol = tomllib.loads((released / "protocol.toml").read_text(encoding="utf-8"))
    printed = tomllib.loads(succeeded("study", "protocol", study).stdout)
    assert_holds(printed, protocol | {"format": FORMAT})


@pytest.mark.usefixtures("models")
def test_a_study_is_scored_again_as_a_whole_against_the_corpus_that_it_froze(own):
    study = own / "writing.cnstudy"
    old = [row for row in table(own / "writing-long.csv") if row["status"] == "ok"]
    succeeded("study", "score", study, "--again")
    new = [row for row in succeeded("study", "export", study).rows if row["status"] == "ok"]
    assert {(row["method"], row["corpus"].split("@")[0]) for row in new} == {(METHOD, "fiction")}
    for before, after in zip(old, new, strict=True):
        assert float(after["dsi"]) == pytest.approx(float(before["dsi"]), abs=1e-5)


def test_a_study_by_its_recovery_key_with_its_log_and_ratings(own):
    study, key = own / "writing.cnstudy", (own / "recovery-key.txt").read_text().strip()
    for name, command in (
        ("log", ["study", "export", study, "--shape", "log"]),  # first, as exports are logged
        ("wide", ["study", "export", study, "--shape", "wide"]),
        ("ratings", ["rate", "export", study]),
    ):
        rows = succeeded(*command, CNSTUDIO_PASSPHRASE=key).rows
        assert_holds(rows, table(own / f"writing-{name}.csv"))


def test_a_bundle_sets_up_a_laptop_and_merges(released, tmp_path):
    bundle, joined = released / "writing.cnbundle", tmp_path / "joined.cnstudy"
    succeeded("study", "join", joined, bundle)
    assert_holds(succeeded("study", "export", joined).rows, long_export(released))
    assert "Nothing new" in succeeded("study", "merge", released / "writing.cnstudy", bundle).stderr


def test_a_study_takes_an_assistant_and_still_merges_its_bundle(released):
    with closing(open_study(released / "writing.cnstudy", PASSPHRASE)) as study:
        before = long_table(study)
        add_assistant(study, "Assistant A", ASSISTANTS)
        merged = merge_bundle(study, released / "writing.cnbundle")
        assert (str(merged), long_table(study)) == ("Nothing new.", before)
        take_part(study, enrolled(study), trials=1)
    with closing(open_study(study.path, ASSISTANTS)) as blind:
        assert {who.group for who in roster(blind)} == {""}


def test_a_bundle_serves_as_the_backup_of_a_lost_copy(released, tmp_path):
    bundle = released / "writing.cnbundle"
    with closing(set_up_from_bundle(bundle, PASSPHRASE, tmp_path / "new.cnstudy")) as study:
        take_over(study)
        take_part(study, who := enrolled(study))
        send_bundle(study, sent := tmp_path / "new.cnbundle")
    with closing(open_study(released / "writing.cnstudy", PASSPHRASE)) as master:
        assert str(merge_bundle(master, sent)) == "Added 1 participant, 2 responses."
        assert who in [each.id for each in roster(master)]


def test_a_backup_with_a_run_that_was_cut_off_and_someone_who_declined(own, tmp_path, monkeypatch):
    backup = own / "room-2-backup.cnbundle"
    with closing(set_up_from_bundle(backup, PASSPHRASE, tmp_path / "new.cnstudy")) as study:
        take_over(study)
        declined, cut_off = roster(study)
        assert (declined.state, declined.values, flow_of(study).declined) == (State.DECLINED, {}, 1)
        assert not [shape for shape in SHAPES if declined.id in repr([*table_of(study, shape)])]
        (run := Run(study, cut_off.id)).begin()
        writing = run.open_trial(task := run.steps()[0].task)
        assert (task.number, writing.text, writing.milliseconds()) == (2, "Half a sent", 4000)
        run.close_trial(task, writing, Ended.FINISHED)
        send_bundle(study, sent := tmp_path / "new.cnbundle")

    monkeypatch.setenv("CNSTUDIO_HOME", str(tmp_path / "elsewhere"))
    issued = own / "room-2-issued.cnbundle"
    with closing(set_up_from_bundle(issued, PASSPHRASE, tmp_path / "other.cnstudy")) as other:
        assert other.laptop_name == "Room 2"
        merged = [merge_bundle(other, each) for each in (backup, sent)]
        assert [(each.responses, each.clashing) for each in merged] == [(1, []), (1, [])]


def test_a_protocol_makes_a_study(released, tmp_path):
    file, study = released / "protocol.toml", tmp_path / "new.cnstudy"
    succeeded("study", "create", study, "--protocol", file)
    printed = succeeded("study", "protocol", study).stdout
    assert_holds(
        tomllib.loads(printed), tomllib.loads(file.read_text("utf-8")) | {"format": FORMAT}
    )


def test_judges_ratings_follow_their_texts(own, lab):
    shutil.copy(own / "ratings.sqlite", lab)
    rows = succeeded("rate", "export", own / "judged.csv").rows
    assert_holds(rows, table(own / "judged-expected.csv"))


@pytest.mark.usefixtures("models")
def test_a_rating_model_gives_the_same_ratings(released):
    expected = table(released / "ratings-expected.csv")
    if "ID" in expected[0]:
        stories = {row["ID"]: row["Story"] for row in data_rows("dsi-study1.csv")}
        expected = [row | {"text": stories[row["ID"]]} for row in expected]
    rows = api.score([row["text"] for row in expected], rating_model=released / "ratings.cnrating")
    assert all(row["rating_basis"].startswith("ratings@") for row in rows)
    new, old = (
        np.array([row["predicted_rating"] for row in each], float) for each in (rows, expected)
    )
    assert np.abs(new - old).mean() < 0.15


def test_settings(own, lab):
    shutil.copy(own / "settings.sqlite", lab)
    settings = stored(own / "settings.sqlite", "SELECT * FROM settings")
    assert len(settings) == 4
    for setting in settings:
        assert read_setting(setting["name"]) == json.loads(setting["value"])


def test_an_added_model_stays_ready_and_chosen(own, lab, monkeypatch):
    shutil.copy(own / "settings.sqlite", lab)
    monkeypatch.setenv("CNSTUDIO_MODELS", str(own / "models"))
    model = installed.named_model(installed.chosen_identities()[Role.ENCODER])
    about = {"role": "encoder", "title": "Simulated encoder", "licence": "mit", "prefix": "query: "}
    assert_holds(model, about)
    assert model.state(thorough=True) is prepared.State.READY


def test_a_prepared_model_is_not_downloaded_again(own, models, monkeypatch):
    spec = default_model(Role.ENCODER)
    for name in (prepared.ONNX_FILE, prepared.TOKENIZER_FILE):
        shutil.copy(models.folder(Role.ENCODER) / name, own / "models" / spec.name)
    monkeypatch.setenv("CNSTUDIO_MODELS", str(own / "models"))
    assert prepared.model_state(spec) is prepared.State.READY
