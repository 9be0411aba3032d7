import os
import wave

import numpy as np
import pypdf
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from cnstudio.scoring.formulas import METHOD
from cnstudio.study.export.logs import log_table
from cnstudio.study.export.tables import long_table
from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.protocol.file import TEMPLATES, template
from cnstudio.study.protocol.synthesis import synthesise
from cnstudio.study.running.roster import Logged, State, roster
from cnstudio.study.storage import backups, opening, versions
from cnstudio.study.storage.study import Study
from cnstudio.ui.study.list_form import ListForm
from cnstudio.ui.study.participant_window.trial import TrialPage
from cnstudio.ui.study.protocol_values import as_values, from_values
from cnstudio.ui.widgets.theme import LIGHT
from tests.study.crashes import killed_run
from tests.study.searching import files_showing
from tests.study.simulation import (
    PASSPHRASE,
    STORIES,
    changed,
    enrolled,
    quiet_protocol,
    records,
    scored_by_an_old_method,
    take_part,
)
from tests.support import write_csv
from tests.ui.driving import answer, drop, press, save_to
from tests.ui.participant import (
    advance,
    advance_to_trial,
    buttons,
    click,
    dialog,
    dismiss,
    leave,
    shown,
    submit,
    type_keys,
    wait_until,
)
from tests.ui.sound_server import RATE, likeness
from tests.ui.study.staff import (
    check_sound,
    come_back,
    go_to,
    more,
    one_trial,
    seated,
    sit_down,
    unlock_with,
)

CONTROL = Qt.KeyboardModifier.ControlModifier


def test_from_a_new_study_to_an_exported_run(lab, start, server, no_models, tmp_path, monkeypatch):
    server.plug_in()
    window = start()
    window.go_to(window.study)
    press(window, "New study…")
    assert "differ" in submit(name="Noise <b>study</b>", new=PASSPHRASE, again="another thing")
    assert not submit(again=PASSPHRASE)
    opened = window.study.opened
    save_to(monkeypatch, tmp_path / "key.pdf")
    press(dialog(), "Save as PDF…")
    printed = "".join(pypdf.PdfReader(tmp_path / "key.pdf").pages[0].extract_text().split())
    assert opened.study.key.recovery_key.replace("-", "") in printed.replace("-", "")
    press(dialog(), "I have kept it")

    warm_up = go_to(opened, "Protocol").pages["Warm-up and breaks"].content
    warm_up.inputs["break_seconds"].setValue(1)
    press(opened, "Save")
    assert "Saved. This is a draft." in shown(opened)
    go_to(opened, "Participants")
    press(opened, "Enrol…")
    assert "The group is empty" in submit(age="24")
    assert not submit(group="ADHD", medication="stimulant", last_dose="3,5")
    press(opened, "Start the run")
    assert "cannot start until the sound is playing" in submit(decibels="70", is_heard=True)
    frame = check_sound(opened)
    assert frame.isFullScreen()
    assert not window.isVisible()

    seen, heard = [], {}
    while True:
        seen.append(shown(frame))
        task = frame.page.task if isinstance(frame.page, TrialPage) else None
        if task and task.number > 0:
            heard[task.condition] = server.record(1, wait_until)
        if not advance(frame, f"A zygomorphic tale {task.number}." if task else ""):
            break
    everything = "\n".join(seen)
    assert len([each for each in seen if "Starting…" not in each]) == 14
    assert "Consent form, version 1" in seen[0]
    assert "2:00 left" in everything
    assert not any(word in everything for word in ("ADHD", "supported", "CN", "DSI"))
    assert np.abs(heard["supported"][RATE // 2 :]).max() == 0
    assert likeness(heard["unsupported"][RATE // 2 :], synthesise("chatter")[: 20 * RATE]) > 0.9

    (newest, *_) = backups.backups_in(lab / "study-backups")
    copy = opening.set_up_from_bundle(newest, PASSPHRASE, tmp_path / "copy.cnstudy")
    assert roster(copy)[0].state is State.FINISHED
    assert not frame.close()
    assert not window.close()
    leave(frame)
    assert window.isVisible()
    opened = unlock_with(window)
    opened.tabs.participants.reveal.setChecked(True)
    rows = records(long_table(opened.study))
    assert [row["text"] for row in rows] == ["A zygomorphic tale 1.", "A zygomorphic tale 2."]
    assert {row["condition"]: row["decibels"] for row in rows} == {
        "supported": None,
        "unsupported": 69.5,
    }
    for row in rows:
        assert (row["distracted"], row["rushed"], row["task_clear"], row["last_dose"]) == (
            2,
            3,
            None,
            3.5,
        )
        assert (row["keystrokes"], row["ended"], row["interruptions"]) == (21, "finished", 0)
        assert (row["lost_focus"], row["audio_failed"], row["interrupted"]) == (0, 0, 0)
    replay = opened.tabs.participants.person.replay
    assert replay.box.toPlainText() == "A zygomorphic tale 1."
    replay.slider.setValue(0)
    assert replay.box.toPlainText() == ""
    press(replay, "Replay")
    wait_until(lambda: replay.box.toPlainText() == "A zygomorphic tale 1.")

    go_to(opened, "Data")
    save_to(monkeypatch, tmp_path / "data.csv")
    press(opened, "Export…")
    assert not submit(with_text=True, passphrase=PASSPHRASE)
    assert "data.csv codebook.csv" in dismiss()
    assert files_showing(tmp_path, "zygomorphic") == [tmp_path / "data.csv"]


def test_with_no_sound_a_noisy_trial_cannot_start_and_a_loss_is_flagged(unlock, server, no_models):
    server.unplug()
    window, opened = unlock(one_trial(sound="pink"))
    press(opened, "Start the run")
    click(dialog(), "Play")
    wait_until(lambda: "Connect speakers" in shown(dialog()))
    assert "cannot start" in submit(is_heard=True, has_no_meter=True)
    assert opened.launcher.controller is None
    server.plug_in()
    QTest.qWait(300)
    frame = check_sound(opened)
    advance(frame)
    for change, complaint in (
        (server.unplug, "Connect speakers"),
        (lambda: server.plug_in("other"), "not checked"),
    ):
        change()
        QTest.qWait(300)
        click(frame, frame.page.buttons[-1].text())
        wait_until(lambda complaint=complaint: complaint in shown(frame))
        assert "combining two concepts" not in shown(frame)
    server.plug_in()
    QTest.qWait(300)
    trial = advance_to_trial(frame, 1)
    server.unplug()
    wait_until(lambda: trial.writing.events)
    advance(frame)
    opened = come_back(window, frame)
    assert records(long_table(opened.study))[0]["audio_failed"] == 1
    assert len(roster(opened.study)[0].logged(Logged.SOUND_FAILED)) == 2


def test_a_labs_own_sound_is_kept_in_the_study_and_played(
    unlock, server, no_models, tmp_path, monkeypatch
):
    server.plug_in()
    with wave.open(str(tone := tmp_path / "café & co.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(
            (9000 * np.sin(2 * np.pi * 440 * np.arange(3 * RATE) / RATE)).astype("<i2")
        )
    _, opened = unlock(one_trial())
    go_to(opened, "Protocol").sections.setCurrentRow(1)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tone), ""))
    press(opened, "Use a sound file…")
    tone.unlink()
    press(opened, "Save")
    press(opened, "Preview")
    frame = seated(opened)
    advance_to_trial(frame, 1)
    spectrum = np.abs(np.fft.rfft(server.record(1, wait_until)))
    assert spectrum.argmax() == pytest.approx(440, abs=2)
    click(frame, "End the preview")
    assert (len(roster(opened.study)), versions.versions(opened.study)) == (1, [])


def test_skipped_questions_stand_out_until_they_are_answered(unlock, no_models):
    _, opened = unlock(one_trial())
    advance_to_trial(frame := sit_down(opened), 1)
    advance(frame)
    first, second, *others = scales = list(frame.page.scales.values())

    def marked():
        ink = QPalette.ColorRole.WindowText
        return [each for each in scales if each.question.palette().color(ink).name() == LIGHT.warm]

    first.button(1).click()
    click(frame, "Continue")
    assert marked() == []
    click(frame, "Go back")
    assert marked() == [second, *others]
    second.button(1).click()
    assert marked() == others


def test_an_answer_can_be_cleared_and_is_then_neither_kept_nor_exported(unlock, no_models):
    _, opened = unlock(one_trial())
    advance_to_trial(frame := sit_down(opened), 1)
    advance(frame)
    page, run = frame.page, opened.launcher.controller.run
    assert buttons(page, "Clear") == []
    page.scales["distracted"].button(5).click()
    click(page, "Clear")
    assert (page.answers, run.answers_so_far(run.steps()[0])) == ({}, {})
    assert (buttons(page, "Clear"), frame.focusWidget()) == ([], page.area)
    for value in (2, 3):
        page.scales["rushed"].button(value).click()
    advance(frame, answers={})
    (row,) = records(long_table(opened.study))
    assert (row["distracted"], row["rushed"]) == (None, 3)


def test_no_run_or_bundle_goes_ahead_of_an_unsaved_protocol(unlock, no_models):
    _, opened = unlock(one_trial())
    go_to(opened, "Protocol").sections.setCurrentRow(4)
    press(opened, "Add")
    QTest.keyClicks(opened.focusWidget(), "tired")
    assert opened.focusWidget().text() == "tired"
    for tab, action in (
        ("Participants", "Start the run"),
        ("Laptops and backups", "Issue a laptop…"),
        ("Laptops and backups", "Write a bundle…"),
    ):
        press(go_to(opened, tab), action)
        assert "changes that are not saved" in dismiss()
    assert versions.versions(opened.study) == []
    press(go_to(opened, "Protocol"), "Undo the changes")


def test_unlocking_leads_to_the_texts_or_says_how_to_see_them(unlock, no_models):
    _, opened = unlock(one_trial(), lambda study: take_part(study, enrolled(study), STORIES))
    tab = opened.tabs.participants
    wait_until(lambda: tab.person.replay.box.toPlainText() == STORIES[0])
    assert "tick the box" not in shown(tab)
    tab.reveal.click()
    assert (tab.person.replay.box.toPlainText(), "tick the box" in shown(tab)) == ("", True)


def test_the_deadline_keeps_the_text_and_later_keys_do_nothing(unlock, no_models):
    window, opened = unlock(one_trial(seconds=1))
    frame = sit_down(opened)
    trial = advance_to_trial(frame, 1)
    QApplication.clipboard().setText("prepared at home")
    QTest.keyClick(trial.box, Qt.Key.Key_V, CONTROL)
    type_keys(frame, "Mid-sente")
    for key in (Qt.Key.Key_A, Qt.Key.Key_C, Qt.Key.Key_X):
        QTest.keyClick(trial.box, key, CONTROL)
    assert QApplication.clipboard().text() == "prepared at home"
    assert trial.box.createMimeDataFromSelection().formats() == []
    (other := QWidget()).show()
    other.activateWindow()
    wait_until(lambda: "Time is up" in shown(frame))
    questions = frame.page
    type_keys(frame, "nce 3  \r")
    assert (frame.page, frame.question, questions.answers) == (questions, None, {})
    opened = come_back(window, frame)
    (row,) = records(long_table(opened.study))
    assert (row["text"], row["ended"], row["paste_refused"], row["lost_focus"]) == (
        "Mid-sente",
        "deadline",
        1,
        1,
    )
    assert row["seconds"] >= 1


def test_a_participant_can_decline_or_stop_at_any_time(unlock, no_models):
    window, opened = unlock(one_trial(), lambda study: [enrolled(study), enrolled(study)])
    click(frame := sit_down(opened), "I do not agree")
    click(frame, "Leave without taking part")
    opened = come_back(window, frame)
    assert len(roster(opened.study)) == 1
    assert "Declined to take part: 1" in shown(go_to(opened, "Balance"))
    go_to(opened, "Participants")

    advance_to_trial(frame := sit_down(opened), 1)
    type_keys(frame, "\t")
    type_keys(frame, "I would")
    QTest.keyClick(frame.focusWidget(), Qt.Key.Key_Backtab, Qt.KeyboardModifier.ShiftModifier)
    assert frame.focusWidget() is not frame.page.box
    frame.page.setFocus()
    QTest.keyClick(frame.focusWidget(), Qt.Key.Key_Return, CONTROL)
    click(frame, "Keep writing")
    click(frame, "Stop")
    click(frame, "Go on")
    type_keys(frame, " rather")
    click(frame, "Stop")
    click(frame, "Stop taking part")
    assert "Thank you for taking part" in shown(frame)
    assert f"Your ID is {opened.launcher.controller.run.participant.id}" in shown(frame)
    opened = come_back(window, frame)
    (row,) = records(long_table(opened.study))
    assert (row["text"], row["state"], row["status"], row["interruptions"]) == (
        "\tI would rather",
        "stopped",
        "unfinished",
        0,
    )
    assert not buttons(opened, "Resume the run")


def test_a_full_disk_holds_the_run_until_the_text_is_saved(unlock, no_models):
    window, opened = unlock(one_trial())
    trial = advance_to_trial(frame := sit_down(opened), 1)
    trial.recorder.save_soon()
    opened.study.database.execute("PRAGMA max_page_count = 1")  # no more than it has
    type_keys(frame, text := "A long text. " * 60)
    wait_until(lambda: "Saving has failed" in shown(frame))
    advance(frame, "")
    assert "disk is full" in shown(frame)
    opened.study.database.execute("PRAGMA max_page_count = 100000")
    click(frame, "Try again")
    opened = come_back(window, frame)
    assert records(long_table(opened.study))[0]["text"] == text


@pytest.mark.skipif(os.name == "nt", reason="it forks")
def test_kill_9_on_every_page_loses_under_a_second_and_is_flagged(lab):
    study, reports, seconds_lost = killed_run(lab)
    died_on = "Text Text Text Trial Text Trial Text Trial Questions Break Text Trial Questions Text"
    assert [each["page"] for each in reports] == died_on.split()
    assert [each["is_noticed"] for each in reports] == [True] * 13 + [False]
    assert len(seconds_lost) == 4
    assert max(seconds_lost) <= 1
    rows = records(long_table(Study(study.path, study.key)))
    assert [row["text"] for row in rows] == [each["found"] for each in reports if "found" in each][
        2:
    ]
    assert {(row["state"], row["interrupted"], row["interruptions"]) for row in rows} == {
        ("finished", 1, 13)
    }
    assert all(row["seconds"] > 0.2 for row in rows)  # the clock went on from where it was
    assert files_showing(lab, "abcdefg") == []


def test_a_study_from_before_an_update_is_scored_again_on_request(unlock):
    def prepare(study):
        scored_by_an_old_method(study)
        take_part(study, enrolled(study))

    _, opened = unlock(quiet_protocol(), prepare)
    go_to(opened, "Data")
    assert "cannot be compared" in shown(opened)
    answer("Score all again")
    press(opened, "Score all again…")
    wait_until(lambda: "All are scored" in shown(opened), 120)
    assert "frozen at version 2" in shown(opened)
    assert "cannot be compared" not in shown(opened)
    assert [row["method"] for row in records(long_table(opened.study))] == [METHOD] * 4


def test_the_lab_imports_merges_scores_and_erases(unlock, lab, tmp_path, monkeypatch):
    window, opened = unlock(quiet_protocol(), lambda study: None)
    study, person = opened.study, opened.tabs.participants.person
    assert "Nobody is enrolled yet" in shown(opened)
    answer("Enrol them")
    window.open_files(
        [write_csv(tmp_path / "t.csv", ["Group", "Comorbidity"], [["control", "<i>x"]])]
    )
    dismiss()
    assert "Comorbidity: <i>x" in shown(person)

    go_to(opened, "Laptops and backups")
    save_to(monkeypatch, issued := tmp_path / "for 2.cnbundle")
    press(opened, "Issue a laptop…")
    assert not submit(name="Room 2", passphrase=PASSPHRASE)
    assert f"Saved {issued}. Open it on Room 2." in shown(opened)
    press(opened, "Lock")
    window.open_files([issued])
    assert "Wrong passphrase" in submit(passphrase="not the passphrase")
    assert not submit(passphrase=PASSPHRASE)
    laptop = window.study.opened
    take_part(laptop.study, who := enrolled(laptop.study), STORIES[:2])
    go_to(laptop, "Laptops and backups")
    save_to(monkeypatch, sent := tmp_path / "from 2.cnbundle")
    press(laptop, "Write a bundle…")
    assert not submit()
    assert f"Saved {sent}. Merge it on the master." in shown(laptop)

    window.open_files([study.path])
    opened = unlock_with(window)
    drop(window, sent)
    assert "Added 1 participant, 2 responses." in dismiss()
    go_to(opened, "Data")
    press(opened, "Score them")
    wait_until(lambda: "All are scored" in shown(opened), 120)
    assert all(0.7 < row["dsi"] < 0.9 for row in records(long_table(opened.study)))
    assert files_showing(tmp_path, *STORIES[:2]) == []

    go_to(opened, "Participants")
    opened.tabs.participants.search.setText(who.lower())
    more(opened, "Exclude…")
    assert "Give a reason" in submit()
    assert not submit(reason="Phone rang")
    assert "Excluded: Phone rang" in shown(opened)
    more(opened, "Withdraw and erase…")
    assert "not the study's passphrase" in submit(id=who)
    assert "mistyped" in submit(id="P01-00003", passphrase=PASSPHRASE)
    scored_in = window.jobs.worker.pid
    assert not submit(id=who)
    wait_until(lambda: window.jobs.worker.pid != scored_in)  # whose memory held the text
    assert f"{sent} (encrypted bundle, written on Room 2" in dismiss()
    assert [row[2] for row in log_table(opened.study).rows if row[1] == who] == ["withdrew"]
    assert STORIES[0] not in opened.tabs.participants.person.replay.box.toPlainText()

    go_to(opened, "Access")
    press(opened, "Delete this copy…")
    assert "not the study's passphrase" in submit(passphrase="a guess")
    assert not submit(passphrase=PASSPHRASE)
    assert not study.path.exists()
    assert {path.name.split("-")[2] for path in (lab / "study-backups").iterdir()} == {"P02"}


def test_the_editor_varies_noise_and_deadline_apart(unlock, no_models):
    _, opened = unlock(changed(), lambda study: take_part(study, enrolled(study)))
    editor = go_to(opened, "Protocol")
    assert not editor.is_unsaved
    editor.sections.setCurrentRow(1)
    conditions = editor.pages["Conditions"].content
    press(editor, "Add")
    conditions.form.fill({"name": "deadline only", "prompt": "Join {A} and {B}."})
    conditions.form.inputs["seconds"].setValue(90)
    press(editor, "Save")
    assert "needs 3 topics" in editor.problem.text()
    editor.pages["Design"].content.inputs["topics"].appendPlainText("\n a train ,silence,\n")
    answer("Make a new version")
    press(editor, "Save")
    first, second = (each.protocol for each in versions.versions(opened.study))
    added = second.conditions[2]
    assert (added.name, added.seconds, added.sound) == ("deadline only", 90, "")
    assert second == changed(
        first, conditions=(*first.conditions, added), topics=(*first.topics, ("a train", "silence"))
    )
    assert "Version 2" in editor.status.text()


def test_the_editor_builds_a_questionnaire_and_visits(unlock, no_models):
    _, opened = unlock(changed(), lambda study: None)
    editor = go_to(opened, "Protocol")
    editor.sections.setCurrentRow(list(editor.pages).index("Questionnaires"))
    editor.pages["Questionnaires"].content.buttons[0].click()
    inputs = editor.pages["Questionnaires"].content.form.inputs
    inputs["name"].setText("mood")
    inputs["items"].setPlainText("Calm, or nearly\nTense\n\nTired\n")
    inputs["labels"].setPlainText("No\nYes")
    inputs["reversed"].setText("2 – 4")
    press(editor, "Save")
    assert "'mood' has no item 4" in editor.problem.text()
    inputs["reversed"].setText("2-3")
    editor.pages["Questionnaires"].content.form.findChild(ListForm).form.inputs["cutoff"].setText(
        "4,5"
    )
    editor.pages["Visits and arms"].content.inputs["visits"].setPlainText("on\noff")
    editor.pages["Design"].content.inputs["topics"].appendPlainText(
        "a train, silence\na well, luck"
    )
    press(editor, "Save")
    saved = versions.current_protocol(opened.study)
    (mood,) = saved.questionnaires
    assert (saved.visits, mood.items, mood.reversed, mood.scores[0].cutoff) == (
        ("on", "off"),
        ("Calm, or nearly", "Tense", "Tired"),
        (2, 3),
        4.5,
    )
    for protocol in (saved, *map(template, TEMPLATES)):
        assert from_values(Protocol, as_values(protocol)) == protocol
