"""What a participant, or whoever finds the laptop, can see and do; and what a run notices."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import closing

import pypdf
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog

from cnstudio.study.export.tables import long_table
from cnstudio.study.open_runs import mark_open_run
from cnstudio.study.protocol.definition import Question
from cnstudio.study.protocol.wording import Wording
from cnstudio.study.running.roster import roster
from cnstudio.study.storage import opening
from cnstudio.study.storage.assistants import add_assistant
from cnstudio.study.storage.backups import backups_in
from cnstudio.study.storage.bundles import send_bundle
from cnstudio.study.storage.erasure import erase
from cnstudio.ui.widgets.dialogs import remember_folder
from cnstudio.ui.widgets.theme import choose_theme
from tests.study.simulation import (
    ASSISTANTS,
    PASSPHRASE,
    changed,
    enrolled,
    new_laptop,
    new_study,
    quiet_protocol,
    records,
    take_part,
)
from tests.support import ROOT
from tests.ui.driving import answer, cells, press, save_to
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
    wait_until,
)
from tests.ui.study.staff import (
    come_back,
    go_to,
    more,
    one_trial,
    play,
    readable,
    seated,
    sit_down,
    unlock_with,
)

pytestmark = pytest.mark.usefixtures("no_models")


def showing():
    return readable("Control", "narcolepsy", "zygomorphic")


def test_nobodys_details_can_be_read_from_the_sound_check_to_the_next_unlocking(unlock, server):
    def prepare(study):
        who = enrolled(study, "Control", comorbidity="narcolepsy")
        take_part(study, who, ["A zygomorphic text."], trials=0)
        add_assistant(study, "Assistant A", ASSISTANTS)

    server.plug_in()
    window, opened = unlock(one_trial(sound="white", decibels=70), prepare)
    window.go_to(window.analysis)
    wait_until(lambda: not window.analysis.is_busy)
    window.go_to(window.study)
    assert showing() == ["Control", "narcolepsy"]
    press(opened, "Resume the run")
    assert showing() == []
    play()
    assert "can harm hearing" in submit(decibels="100", is_heard=True)
    assert not submit(decibels="70")
    frame = seated(opened)
    assert showing() == []

    leave(frame, "let me out please")
    assert "not the passphrase" in shown(frame)
    leave(frame, ASSISTANTS)
    assert (window.study.opened, window.rail.isEnabled(), showing()) == (None, False, [])
    opened = unlock_with(window, ASSISTANTS)
    assert (opened.tabs.count(), window.analysis.source, showing()) == (2, None, [])
    assert buttons(opened, "Resume the run")


def test_a_muted_sound_holds_a_trial_back_and_muting_it_excludes_the_trial(unlock, server):
    server.plug_in()
    window, opened = unlock(one_trial(sound="white"))
    press(opened, "Start the run")
    play()
    assert not submit(has_no_meter=True, is_heard=True)
    advance(frame := seated(opened))
    for change, complaint in (("mute 1", "is muted"), ("volume 40%", "checked at 100%")):
        server.set(change)
        click(frame, frame.page.buttons[-1].text())
        wait_until(lambda complaint=complaint: complaint in shown(frame))
        server.set("mute 0")
    server.set("volume 100%")
    trial = advance_to_trial(frame, 1)
    server.set("mute 1")
    wait_until(lambda: trial.writing.events)
    advance(frame)
    opened = come_back(window, frame)
    (row,) = records(long_table(opened.study))
    assert (row["trial_excluded"], row["trial_exclusion_reason"]) == (1, "the sound failed")


def test_an_idle_study_locks_and_keeps_an_unsaved_protocol(unlock):
    window, opened = unlock(quiet_protocol(), lambda study: enrolled(study, "Control"))
    go_to(opened, "Protocol").pages["Consent and debrief"].content.inputs["debrief"].setPlainText(
        "Draft"
    )
    go_to(opened, "Participants")
    press(opened, "Details…")
    window.study.idle_watch.used_at = time.time() - 599
    wait_until(lambda: not window.study.opened)
    assert (QApplication.activeModalWidget(), showing()) == (None, [])
    assert "nobody had used the app" in shown(window)
    editor = go_to(unlock_with(window), "Protocol")
    assert editor.pages["Consent and debrief"].content.read()["debrief"] == "Draft"
    press(editor, "Undo the changes")


def test_an_export_needs_the_passphrase_and_is_not_offered_to_the_stick(
    unlock, tmp_path, monkeypatch
):
    def prepare(study):
        take_part(study, enrolled(study), ["A zygomorphic text."] * 2)

    def choose(parent, caption, suggestion, kinds):
        offered.append(suggestion)
        return str(tmp_path / "data.csv"), ""

    window, opened = unlock(quiet_protocol(), prepare)
    offered, stick = [], tmp_path / "stick"
    stick.mkdir()
    remember_folder(stick)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", choose)
    go_to(opened, "Data")
    press(opened, "Export…")
    assert "not the study's passphrase" in submit()
    assert not submit(passphrase=PASSPHRASE)
    dismiss()
    assert "zygomorphic" not in (tmp_path / "data.csv").read_text("utf-8")

    window.go_to(window.analysis)
    window.analysis.tabs.setCurrentIndex(2)
    click(window.analysis, "Export the table with ratings…")  # once the study has been read
    assert "not the study's passphrase" in submit()
    assert not submit(passphrase=PASSPHRASE)
    assert [str(stick) in each for each in offered] == [False, False]


def test_the_app_starts_with_a_notice_of_a_run_that_was_cut_off(lab, start):
    study = new_study(opening.usual_path("Noise"), quiet_protocol())
    enrolled(study)
    take_part(study, who := enrolled(study, comorbidity="narcolepsy"), trials=1)
    mark_open_run(study.path, is_open=True)  # as a killed run leaves it, which another test shows
    study.close()
    window = start()
    assert "A participant's run was cut off" in shown(window)
    press(window, "Go to the study")
    press(opened := unlock_with(window), "Show it")
    assert (opened.tabs.participants.person.who.id, readable("narcolepsy")) == (who, [])
    assert buttons(opened, "Resume the run")
    assert "cut off" not in shown(start())


@pytest.mark.skipif(
    not all(map(shutil.which, ["xvfb-run", "xdotool", "setxkbmap"])), reason="it needs X's tools"
)
def test_dead_keys_are_in_the_key_log(lab):
    """On a real X server, since it is Qt's input method there that hides them."""
    program = ["xvfb-run", "-a", sys.executable, "-m", "tests.ui.study.dead_keys"]
    environment = os.environ | {"QT_QPA_PLATFORM": "xcb", "LC_ALL": "C.UTF-8"}
    output = subprocess.check_output(program, cwd=ROOT, env=environment, encoding="utf-8")
    text, downs, ups, shortest_hold = output.splitlines()[-4:]
    assert text == "café né!"
    assert downs.split() == [
        "C",
        "A",
        "F",
        "Dead_Acute",
        "E",
        "Space",
        "N",
        "Dead_Acute",
        "E",
        "Shift",
        "!",
    ]
    assert sorted(ups.split()) == sorted(downs.split())
    assert int(shortest_hold) >= 0


def test_a_parent_consents_and_a_child_assents_in_the_studys_own_words(unlock):
    protocol = one_trial(seconds=100)
    words = {
        name: f"§{getattr(protocol.wording, name)}" for name in protocol.wording.__struct_fields__
    }
    protocol = changed(
        protocol,
        wording=Wording(**words),
        conditions=(changed(protocol.conditions[0], introduction="§", prompt="§"),),
        questions=(Question("rushed", "§", "§", "§"),),
        **dict.fromkeys(("parent_consent", "assent", "debrief"), "§"),
    )
    window, opened = unlock(protocol, lambda study: enrolled(study, age="9"))
    more(opened, "Type size and extra time…")
    assert not submit(type_size=150, extra_time=50)
    frame, seen = sit_down(opened), []
    assert frame.stop_button.font().pointSizeF() == pytest.approx(2.4 * window.font().pointSizeF())
    for action in (
        *("I agree", "No, I do not want to", "Back", "Yes, I want to take part", "Start", "Stop"),
        *("Go on", "Done", "I have finished", "Continue", "Go on without", "Researcher"),
    ):
        click(frame, f"§{action}")
        seen += shown(frame).splitlines()
        seen += [each.text() for each in frame.findChildren(QAbstractButton) if each.isVisible()]
    assert "§2:30 left" in seen
    assert {each for each in seen if "§" not in each} == {"", *"1234567"}
    click(frame, "§Leave")
    (row,) = records(long_table(unlock_with(window).study))
    assert (row["consent_by"], row["type_size"], row["time_limit"]) == (
        "parent and child",
        150,
        150,
    )


def test_enrolling_twice_is_questioned_and_the_list_of_ids_has_no_details(
    unlock, tmp_path, monkeypatch
):
    _, opened = unlock(quiet_protocol(), lambda study: None)
    details = {"age": "24", "verbal_iq": "112", "comorbidity": "narcolepsy"}
    press(opened, "Enrol…")
    assert not submit(group="Control", **details)
    who = opened.tabs.participants.person.who.id
    press(opened, "Enrol…")
    answer("Cancel")
    assert f"much like those of {who}" in submit(group="ADHD", **details)
    dialog().reject()
    press(opened, "List of IDs…")
    save_to(monkeypatch, tmp_path / "ids.pdf")
    press(dialog(), "Save as PDF…")
    printed = pypdf.PdfReader(tmp_path / "ids.pdf").pages[0].extract_text()
    assert (printed.count("P01-"), who in printed, "Control" in printed) == (1, True, False)
    dialog().accept()


def test_the_writing_process_is_shown_at_a_chosen_threshold(unlock, tmp_path, monkeypatch):
    _, opened = unlock(quiet_protocol(), lambda study: take_part(study, enrolled(study)))
    click(opened, "Writing process…")
    process = dialog()
    assert cells(process.pauses)[0][:2] == ["Within words", "0"]
    process.threshold.setValue(30)
    text = opened.tabs.participants.person.replay.box.toPlainText()
    assert sum(int(row[1]) for row in cells(process.pauses)) == len(text) - 1
    assert process.graph.chart.panels[0].series[-1].ys[-1] == len(text)
    save_to(monkeypatch, tmp_path / "graph.png")
    press(process, "Save the graph…")
    assert not submit(passphrase=PASSPHRASE)
    assert (tmp_path / "graph.png").read_bytes().startswith(b"\x89PNG")
    process.accept()


def test_an_erasure_that_a_bundle_asks_for_takes_a_decision_and_the_passphrase(unlock, lab):
    def prepare(study):
        with closing(new_laptop(study, "Room 2")) as laptop:
            erase(laptop, take_part(study, enrolled(study)).participant.id)
            send_bundle(laptop, lab / "sent.cnbundle")

    window, opened = unlock(quiet_protocol(), prepare)
    window.open_files([lab / "sent.cnbundle"])
    assert "asks to erase" in dismiss()
    press(opened, "Decide…")
    assert "Choose what to do" in submit(passphrase=PASSPHRASE)
    assert len(roster(opened.study)) == 1
    assert not submit(decision="accept")
    assert "is erased from this copy" in dismiss()
    assert (roster(opened.study), buttons(opened, "Decide…")) == ([], [])


def test_a_backup_opens_for_reading_until_it_takes_over(unlock, lab):
    window, opened = unlock(quiet_protocol())
    press(opened, "Lock")
    opened.study.path.unlink()
    window.open_files(backups_in(lab / "study-backups")[:1])
    assert not submit(passphrase=PASSPHRASE, name="Restored")
    opened = window.study.opened
    assert not buttons(opened, "Start the run")
    press(opened, "Take over…")
    assert not submit(passphrase=PASSPHRASE)
    wait_until(lambda: buttons(opened, "Start the run"))
    assert opened.study.is_master


def test_a_dialog_grows_for_a_message_that_comes_by_itself(unlock, server):
    server.unplug()
    _, opened = unlock(one_trial(sound="white"))
    press(opened, "Start the run")
    check = dialog()
    height = (entry := check.form.inputs["decibels"]).height()
    press(check, "Play")
    wait_until(check.problem.isVisible)
    QTest.qWait(50)
    assert entry.height() == height
    check.reject()


def test_a_run_lets_the_models_go_until_write_is_shown_again(unlock):
    window, opened = unlock(one_trial())
    wait_until(lambda: window.jobs.worker.pid)
    loading = window.jobs.worker.pid
    frame = sit_down(opened)
    wait_until(lambda: window.jobs.worker.pid != loading)
    come_back(window, frame)
    assert not window.write.live.is_on
    window.go_to(window.write)
    assert window.write.live.is_on


def test_after_a_run_no_tab_shows_personal_data_until_that_is_asked_for(unlock):
    window, opened = unlock(one_trial())
    assert "still the template's example" in shown(opened)
    frame = sit_down(opened)
    wait_until((agree := frame.page.buttons[-1]).isEnabled)
    agree.setFocus()
    QTest.keyClick(agree, Qt.Key.Key_Return)
    assert opened.launcher.controller.run.participant.consent
    while advance(frame):
        pass
    opened = come_back(window, frame)
    for is_revealed in (False, True):
        go_to(opened, "Participants").reveal.setChecked(is_revealed)
        for title in ("Balance", "Data", "Log"):
            tab = go_to(opened, title)
            assert bool(tab.table.rows.shown) == is_revealed
            assert ("This is hidden" in shown(tab)) != is_revealed


def test_a_participant_sees_the_same_colours_in_either_theme(unlock):
    _, opened = unlock(one_trial())
    wait_until((frame := sit_down(opened)).page.buttons[-1].isEnabled)
    pictures = []
    for theme in ("dark", "light"):
        choose_theme(theme)
        frame.layout().activate()
        pictures.append(frame.grab().toImage())
    choose_theme("")
    assert pictures[0] == pictures[1]
