import csv
import os
import random
import signal
from collections import Counter

import openpyxl
import pyreadstat
import pytest

from cnstudio.errors import UserError
from cnstudio.files import atomic
from cnstudio.study.export.files import SHAPES, export_study, table_of
from cnstudio.study.export.tables import long_table, wide_table
from cnstudio.study.keystrokes import Event, Kind
from cnstudio.study.protocol.file import protocol_text, template
from cnstudio.study.running import run
from cnstudio.study.running.roster import roster
from cnstudio.study.running.tasks import Ended
from cnstudio.study.scoring import unscored
from cnstudio.study.storage import opening
from cnstudio.study.storage.erasure import erase
from cnstudio.study.storage.study import Study
from tests.study.searching import files_showing
from tests.study.simulation import (
    PASSPHRASE,
    STORIES,
    changed,
    enrolled,
    new_study,
    records,
    take_part,
)
from tests.support import cnstudio, write_csv

AWKWARD = '=1+1 "café" 😀,\nand <b>a</b> second line'


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_simulated_study_of_60_on_three_laptops(lab, home, tmp_path, score):
    """From `create` to `erase` by the commands. Only the runs are not, and they are simulated."""
    secret = {"CNSTUDIO_PASSPHRASE": PASSPHRASE}

    def command(*arguments):
        result = cnstudio("study", *arguments, **secret)
        assert result.returncode == 0, result.stderr
        return result

    if (home / "indexes").exists():  # which saves building it again
        (lab / "indexes").symlink_to(home / "indexes")
    master, rng = lab / "Simulated study.cnstudy", random.Random(0)
    secret["CNSTUDIO_PASSPHRASE"] = key = command("create", master).rows[0]["recovery_key"]
    files = [master, lab / "2.cnstudy", lab / "3.cnstudy"]
    for file in files[1:]:
        command("issue", master, f"Room {file.stem}", file.with_suffix(".cnbundle"))
        command("join", file, file.with_suffix(".cnbundle"))
    texts = STORIES[:120]
    for file in files:
        study = opening.open_study(file, key)
        with study.change():
            run.drop_out(study, take_part(study, enrolled(study), trials=0).participant.id, "Ill")
            for group in rng.sample(["ADHD", "Control"] * 10, 20):
                take_part(study, enrolled(study, group, rng), [texts.pop(), texts.pop()], rng=rng)
        opening.close_study(study)
    sent = [lab / f"from {file.stem}.cnbundle" for file in files[1:]]
    for file, bundle in zip(files[1:], sent, strict=True):
        command("bundle", file, bundle)
    assert command("merge", master, *sent).stderr.count("Added 21 participants, 40 responses") == 2
    assert "Responses scored: 120." in command("score", master).stderr

    everyone = command("export", master).rows
    rows = [row for row in everyone if row["state"] == "finished"]
    assert Counter(row["status"] for row in everyone) == {"ok": 120, "not_written": 6}
    assert {row["study"] for row in rows} == {"Simulated study"}
    assert len({row["participant"] for row in rows}) == 60
    for cell in (("group", "order", "condition"), ("group", "condition", "topic")):
        assert list(Counter(tuple(map(row.get, cell)) for row in rows).values()) == [15] * 8
    for row in rows[::40]:
        cold = score(row["text"])
        assert float(row["dsi"]) == pytest.approx(cold.dsi, abs=0.00001)
        assert float(row["guarded_cn"]) == pytest.approx(cold.guarded_cn, rel=0.01)
        assert row["corpus"] == cold.provenance.corpus
    command("export", master, "--shape", "wide", "-o", tmp_path / "wide.sav")
    wide, _ = pyreadstat.read_sav(tmp_path / "wide.sav")
    assert (len(wide), wide["dsi_supported"].count(), wide["dsi_unsupported"].count()) == (
        63,
        60,
        60,
    )
    assert files_showing(lab, "old sailor", "dark forest", "stimulant") == []
    assert "wide.sav" in command("erase", master, rows[0]["participant"]).stderr


def test_commands_refuse_in_one_line_and_enrol_from_a_table(study, lab):
    key = study.key.recovery_key
    study.close()
    wrong = cnstudio("study", "export", study.path, CNSTUDIO_PASSPHRASE="not the passphrase")
    assert (wrong.returncode, wrong.stdout) == (1, "")
    assert wrong.stderr == "cnstudio: Wrong passphrase for master.cnstudy.\n"
    (lab / "p.toml").write_text(protocol_text(changed(groups=("Young", "Old"))), "utf-8")
    cnstudio("study", "protocol", study.path, "--use", lab / "p.toml", CNSTUDIO_PASSPHRASE=key)
    table = write_csv(lab / "people.csv", ["Group", "Age"], [["old", "70"]])
    (row,) = cnstudio("study", "enrol", study.path, table, CNSTUDIO_PASSPHRASE=key).rows
    (person,) = roster(opening.open_study(study.path, key))
    assert (person.id, person.group, person.values) == (row["participant"], "Old", {"age": 70})


def test_every_format_holds_the_same_data_with_a_codebook(study, lab):
    long_text = "Ünïcode " * 500
    take_part(study, who := enrolled(study, comorbidity="@anxiety"), [AWKWARD, long_text.strip()])
    first, second = records(long_table(study))
    for suffix in ("csv", "xlsx", "sav"):
        for shape in SHAPES:
            export_study(study, lab / f"{shape}.{suffix}", shape)

    row = read_csv(lab / "long.csv")[0]
    assert (row["text"], row["comorbidity"], row["dsi"]) == (f"'{AWKWARD}", "'@anxiety", "")
    codebook = read_csv(lab / "long.csv codebook.csv")
    assert [each["variable"] for each in codebook] == list(first)
    assert all(each["label"] for each in codebook)
    labels = {each["variable"]: each["label"] for each in codebook}
    assert "prediction interval" in labels["predicted_rating_low"]
    assert "why there is none" in labels["rating_basis"]

    book = openpyxl.load_workbook(lab / "long.xlsx")
    cell = book["Data"].cell(2, list(first).index("text") + 1)
    assert (cell.value, cell.data_type) == (AWKWARD, "s")
    assert book["Codebook"].max_row == len(first) + 1

    data, about = pyreadstat.read_sav(lab / "long.sav")
    assert list(data["text"]) == [AWKWARD, second["text"]]
    assert list(data["rushed"]) == [first["rushed"], second["rushed"]]
    assert (data["participant"][0], data["group"][0], data["dsi"].count()) == (who, 1, 0)
    assert about.variable_value_labels["group"] == {1: "ADHD", 2: "Control"}
    assert about.variable_value_labels["rushed"] == {1: "Not at all", 7: "Very"}
    assert about.column_names_to_labels["verbal_iq"] == "Verbal IQ"

    (person,) = read_csv(lab / "wide.csv")
    assert person[f"text_{second['condition']}"] == second["text"]
    assert person["baseline_accuracy"] == "1.0"
    keys = [
        each
        for each in read_csv(lab / "keys.csv")
        if (each["position"], each["event"]) == ("1", "edit")
    ]
    assert "".join(each["text"].removeprefix("'") for each in keys) == AWKWARD
    for shape in ("long", "wide"):
        assert "Ünïcode" not in repr([*table_of(study, shape, with_text=False)])
    with pytest.raises(UserError, match="spell out the texts"):
        table_of(study, "keys", with_text=False)


def test_seven_trials_of_one_condition_get_seven_sets_of_columns(lab):
    study = new_study(lab / "stories.cnstudy", template("five-sentences"))
    take_part(study, enrolled(study, "All"), STORIES[:7])
    (person,) = records(wide_table(study))
    assert [cell for name, cell in person.items() if name.startswith("text_")] == STORIES[:7]


def test_a_text_that_was_cut_short_is_kept_and_not_scored(study):
    under_way = take_part(study, who := enrolled(study), trials=1)
    task = under_way.steps()[0].task
    under_way.save_typing(task, [Event(900, Kind.EDIT, "Half a")], 1000)
    run.drop_out(study, who, "The laptop died")
    cut = records(long_table(study))[1]
    assert (cut["text"], cut["status"], cut["ended"], cut["interrupted"]) == (
        "Half a",
        "unfinished",
        "interrupted",
        1,
    )
    assert [trial for _, trial in unscored(study)] == [1]


def test_a_code_in_spss_means_the_same_in_every_column_and_table(study, lab):
    def labels(shape):
        export_study(study, lab / f"{shape}.sav", shape)
        return pyreadstat.read_sav(lab / f"{shape}.sav")[1].variable_value_labels

    take_part(study, enrolled(study, "Control"), trials=1)
    early = labels("long")
    timed_out = take_part(study, enrolled(study), trials=0)
    task = next(step.task for step in timed_out.steps() if step.task)
    timed_out.close_trial(task, timed_out.open_trial(task), Ended.DEADLINE)
    long, wide = labels("long"), labels("wide")
    assert long == early
    assert (long["ended"][1], long["ended"][2], long["group"][2]) == (
        "finished",
        "deadline",
        "Control",
    )
    for name in ("ended", "topic", "sound", "status", "verdict"):
        assert wide[f"{name}_supported"] == wide[f"{name}_unsupported"] == long[name]
    assert labels("schedule")["state"] == wide["state"] == long["state"]


@pytest.mark.skipif(os.name == "nt", reason="it forks")
@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("suffix", ["csv", "sav"])
def test_what_a_killed_export_leaves_is_private_and_soon_gone(study, lab, suffix):
    take_part(study, who := enrolled(study), ["A zygomorphic text."] * 2)
    study.close()
    (folder := lab / "exports").mkdir()
    if not (child := os.fork()):
        try:
            atomic.move_into_place = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
            export_study(Study(study.path, study.key), folder / f"data.{suffix}", "long")
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    (left,) = folder.iterdir()
    assert (left.name[0], left.stat().st_mode & 0o777) == ("d", 0o600)
    report = erase(Study(study.path, study.key), who)
    assert list(folder.iterdir()) == []
    assert f"data.{suffix}" in str(report)


def test_pauses_and_bursts_are_exported_at_a_chosen_threshold(study):
    take_part(study, enrolled(study), [" ".join(STORIES[:5])] * 2, rng=random.Random(0))
    for threshold in (200, None):
        (row, _), pauses, bursts = (
            [r for r in records(table_of(study, shape, pause=threshold)) if r["position"] > 0]
            for shape in ("long", "pauses", "bursts")
        )
        found = Counter(each["location"] for each in pauses if each["position"] == 1)
        assert row["pause_threshold_ms"] == (threshold or 2000)
        assert row["pauses"] == found.total() > 0
        assert row["pauses_within_words"] == found["within_words"]
        assert bool(found["within_words"]) is bool(threshold)
        assert sum(b["characters"] for b in bursts if b["position"] == 1) == len(row["text"])
