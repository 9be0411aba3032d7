"""A simulated medication study, from its template to its report, by the widgets alone."""

import csv
import random
import re
import shutil
import subprocess

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog
from scipy import stats

from cnstudio.ui.study.participant_window.trial import TrialPage
from tests.study.simulation import ASSISTANTS, PASSPHRASE, STORIES
from tests.support import write_csv
from tests.ui.driving import answer, drop, press, save_to
from tests.ui.participant import advance, click, dialog, dismiss, leave, shown, submit, wait_until
from tests.ui.study.staff import check_sound, go_to, more, readable, unlock_with

LAPTOPS = ("Master", "Room 2", "Room 3")


class Lab:
    """Three laptops, each a data folder of its own, and the stick that goes between them."""

    def __init__(self, window, folder, monkeypatch):
        self.window, self.folder, self.patch = window, folder, monkeypatch
        self.rng, self.texts, self.bundles = random.Random(0), list(STORIES), 0

    def at(self, laptop, passphrase=None):
        assert self.window.study.lock()
        (home := self.folder / laptop).mkdir(exist_ok=True)
        self.patch.setenv("CNSTUDIO_HOME", str(home))
        if passphrase:
            self.window.open_files([*home.glob("studies/*.cnstudy")])
            return unlock_with(self.window, passphrase)
        return None

    def write(self, button, **values):
        self.bundles += 1
        save_to(self.patch, bundle := self.folder / f"{self.bundles}.cnbundle")
        press(go_to(self.window.study.opened, "Laptops and backups"), button)
        assert not submit(**values)
        return bundle

    def merge(self, bundle):
        drop(self.window, bundle)
        return dismiss()

    def hand_over(self, people, laptop):
        opened = self.window.study.opened
        go_to(opened, "Participants").search.setText(people[0])
        more(opened, "Hand over to another laptop…")
        assert not submit(laptop=str(LAPTOPS.index(laptop) + 1), people=people)

    def sit(self, who, visit):
        opened = self.window.study.opened or unlock_with(self.window, ASSISTANTS)
        go_to(opened, "Participants").search.setText(who)
        assert readable("ADHD", "Control", "placebo", "stimulant") == []
        press(opened, f"Start visit {visit}")
        if visit == 2:
            assert "is due from" in shown(dialog())
            assert not submit(reason="Simulated")
        assert list(dialog().form.inputs) == ["hours_since_capsule"]
        assert not submit(hours_since_capsule=str(self.rng.randint(1, 3)))
        return check_sound(opened)

    def run(self, who, visit, hears=True):
        frame, is_noisy = self.sit(who, visit), False
        while True:
            text, rng = "Warm-up.", self.rng
            if isinstance(frame.page, TrialPage) and frame.page.task.number > 0:
                text, is_noisy = self.texts.pop(), bool(frame.page.task.sound)
            answers = {f"today_{number}": rng.randint(0, 4) for number in range(1, 5)}
            answers |= {name: rng.randint(1, 2) + 5 * is_noisy for name in ("distracted", "rushed")}
            answers |= {"task_clear": rng.randint(1, 7), "sound_heard": int(hears)}
            if not advance(frame, text, answers):
                break
        assert f"Your ID is {who}" in shown(frame)
        leave(frame)


def set_up(lab):
    """Returns the participants of each laptop."""
    window, rng = lab.window, lab.rng
    lab.at("Master")
    window.go_to(window.study)
    press(window, "New study…")
    assert not submit(name="Simulated", template="medication", new=PASSPHRASE, again=PASSPHRASE)
    press(dialog(), "I have kept it")
    opened = window.study.opened
    warm_up = go_to(opened, "Protocol").pages["Warm-up and breaks"].content
    warm_up.inputs["break_seconds"].setValue(0)
    press(opened, "Save")
    press(go_to(opened, "Access"), "Add an assistant…")
    assert not submit(name="Assistant A", new=ASSISTANTS, again=ASSISTANTS, passphrase=PASSPHRASE)
    rows = [
        [group, 20 + number, rng.randint(90, 125), "stimulant" if group == "ADHD" else "none"]
        for number, group in enumerate(["ADHD", "Control"] * 5 + ["Control"])
    ]
    columns = ["Group", "Age", "Verbal IQ", "Usual medication"]
    answer("Enrol them")
    window.open_files([write_csv(lab.folder / "screened.csv", columns, rows)])
    dismiss()
    people = [each.id for each in opened.tabs.participants.listed]
    shares = dict(zip(LAPTOPS, (people[8:], people[:4], people[4:8]), strict=True))
    for number, name in enumerate(LAPTOPS[1:], 2):
        issued = lab.write("Issue a laptop…", name=name, passphrase=PASSPHRASE)
        lab.hand_over(shares[name], name)
        handed = lab.write("Write a bundle…", content=str(number))
        lab.at(name)
        window.open_files([issued])
        assert not submit(passphrase=PASSPHRASE)
        assert "Added 4 participants" in lab.merge(handed)
        lab.at("Master", PASSPHRASE)
    return shares


def gather(lab):
    sent = []
    for name in LAPTOPS[1:]:
        lab.at(name, ASSISTANTS)
        sent.append(lab.write("Write a bundle…"))
    opened = lab.at("Master", PASSPHRASE)
    for bundle in sent:
        assert re.search(r"Added \d+ responses\.$", lab.merge(bundle))
    return opened


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def agreeing_with_r(folder):
    """None without R, for which the analysis's own tests have R's figures on designs like this."""
    has_packages = ["Rscript", "-e", "find.package(c('afex', 'emmeans'))"]
    if not shutil.which("Rscript") or subprocess.run(has_packages, capture_output=True).returncode:
        return None
    output = subprocess.check_output(["Rscript", "analysis.R"], cwd=folder, text=True)
    return output[re.search(r"\d+ of \d+ statistics", output).start() :]


def test_two_visits_on_three_laptops_with_a_blind_assistant(
    lab, start, server, tmp_path, monkeypatch
):
    server.plug_in()
    lab = Lab(window := start(), tmp_path, monkeypatch)
    shares = set_up(lab)
    unhearing, _, declining = shares["Master"]
    lab.at("Master", ASSISTANTS)
    click(frame := lab.sit(shares["Master"].pop(), 1), "I do not agree")
    click(frame, "Leave without taking part")
    leave(frame)
    moved = None
    for visit in (1, 2):
        for name in LAPTOPS:
            lab.at(name, ASSISTANTS)
            if moved and name == "Room 3":
                assert "Added 1 participant, 2 responses" in lab.merge(moved)
            for who in shares[name]:
                lab.run(who, visit, hears=(who, visit) != (unhearing, 2))
        opened = gather(lab)
        if visit == 1:  # one of them comes back to another room
            shares["Room 3"].append(shares["Master"].pop())
            lab.hand_over(shares["Room 3"][-1:], "Room 3")
            moved = lab.write("Write a bundle…", content="3")

    press(go_to(opened, "Data"), "Score them")
    wait_until(lambda: "All are scored" in shown(opened), 600)
    save_to(monkeypatch, tmp_path / "long.csv")
    press(opened, "Export…")
    assert not submit(passphrase=PASSPHRASE)
    dismiss()
    screen = window.analysis
    screen.form.cuts.setChecked(False)
    window.go_to(screen)
    wait_until(lambda: screen.results.save_button.isEnabled(), 600)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    press(screen, "Save report…")
    assert not submit(passphrase=PASSPHRASE)
    wait_until(lambda: "Saved in" in shown(screen), 600)

    folder = tmp_path / "Simulated - Group by condition"
    page = re.sub(r"<[^>]+>", "", (folder / "report.html").read_text("utf-8"))
    for sentence in (
        "Of 11 participants enrolled, 10 consented and have data (declined to take part: 1).",
        "(a trial was excluded: 1)",
        "1 trial excluded (the sound failed: 1).",
        "2 (group: ADHD, Control) × 2 (visit: medication, placebo) × 2 (condition: supported,",
        "of the study for 10 participants",
        "69.5 dB",
        "How you feel today: total (placebo)",
        "Manipulation checks",
    ):
        assert sentence in page
    rows = table(tmp_path / "long.csv")
    assert declining not in page + repr(rows)

    # From the export alone: the group × visit interaction is a t test on each person's change.
    changes = {"ADHD": {}, "Control": {}}
    for row in (row for row in rows if row["participant"] != unhearing):
        signed = float(row["dsi"]) * (1 if row["visit"] == "medication" else -1)
        changes[row["group"]].setdefault(row["participant"], []).append(signed)
    samples = [np.sum(list(each.values()), axis=1) for each in changes.values()]
    found = {row["statistic"]: float(row["value"]) for row in table(folder / "statistics.csv")}
    assert (found["dsi/group:visit/p"], found["dsi/group:visit/welch/p"]) == pytest.approx(
        [stats.ttest_ind(*samples, equal_var=is_pooled).pvalue for is_pooled in (True, False)]
    )
    assert found["asked_distracted/check/p"] < 0.001
    if verdict := agreeing_with_r(folder):
        assert verdict.startswith(f"{len(found)} of {len(found)} statistics agree"), verdict
