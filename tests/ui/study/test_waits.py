"""A study's slow work runs on a thread. Nothing may meet it half way, or show what is gone."""

import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLineEdit

from cnstudio.study.export import cells
from cnstudio.study.keystrokes import flags_of
from cnstudio.study.running.roster import roster
from cnstudio.study.storage import assistants, bundle_file
from cnstudio.study.storage.erasure import erase
from cnstudio.study.storage.versions import current_protocol
from cnstudio.ui.study import data_tab
from cnstudio.ui.widgets.waiting import waited_for
from tests.study.simulation import changed, enrolled, quiet_protocol, take_part
from tests.ui.driving import press
from tests.ui.participant import (
    advance,
    advance_to_trial,
    buttons,
    click,
    dismiss,
    shown,
    submit,
    wait_until,
)
from tests.ui.study.staff import come_back, go_to, one_trial, sit_down, unlock_with

pytestmark = pytest.mark.usefixtures("no_models")


def two_finished(study):
    for _ in range(2):
        take_part(study, enrolled(study))


@pytest.fixture
def readings(monkeypatch):
    """Calls what is put in it whenever the Data tab's thread reads the study."""
    watchers, read = [], data_tab.long_table

    def watched(study, report):
        for watch in watchers:
            watch()
        return read(study, report=report)

    monkeypatch.setattr(data_tab, "long_table", watched)
    return watchers


def test_nothing_locks_a_study_under_its_thread(unlock):
    window, opened = unlock(quiet_protocol())
    screen, may_end, seen = window.study, threading.Event(), []

    def meanwhile():
        screen.idle_watch.idle.emit()
        screen.open_files([opened.study.path])
        seen.extend([screen.lock(), window.close()])
        may_end.set()

    def work():
        assert may_end.wait(60)
        return opened.study.fact("name")

    QTimer.singleShot(0, meanwhile)
    assert waited_for(opened, "Reading", work) == "Simulated study"
    assert (seen, screen.opened) == ([False, False], opened)


def test_an_erased_text_is_not_in_view_while_the_table_is_read_again(unlock, readings):
    _, opened = unlock(quiet_protocol(), two_finished)
    table, in_view = go_to(opened, "Data").table, []
    assert len(table.rows.shown) == 4
    go_to(opened, "Participants")
    erase(opened.study, roster(opened.study)[0].id)
    readings.append(lambda: in_view.append(len(table.rows.shown)))
    go_to(opened, "Data")
    assert (in_view, len(table.rows.shown)) == ([0], 2)


@pytest.fixture
def stopping(monkeypatch):
    """Presses Stop once the first participant has been read, until it is cleared."""
    wanted, answers_of, stopped = [True], cells.answers_of, threading.Event()

    def held_back(study, who):
        assert not wanted or stopped.wait(60)
        return answers_of(study, who)

    def stop():
        for button in buttons(box, "Stop") if (box := QApplication.activeModalWidget()) else ():
            button.click()
            stopped.set()

    monkeypatch.setattr(cells, "answers_of", held_back)
    (looks := QTimer(interval=20, timeout=stop)).start()
    yield lambda: (looks.stop(), wanted.clear())
    looks.stop()


def test_reading_can_be_stopped_on_the_data_tab_and_taken_up_again(unlock, stopping):
    _, opened = unlock(quiet_protocol(), two_finished)
    data = go_to(opened, "Data")
    assert ("Reading was stopped" in data.status.text(), data.table.rows.shown) == (True, [])
    assert buttons(data, "Score them")
    stopping()
    go_to(opened, "Participants")
    assert len(go_to(opened, "Data").table.rows.shown) == 4


def test_reading_can_be_stopped_on_analysis_and_taken_up_again(unlock, stopping):
    window, _ = unlock(quiet_protocol(), two_finished)
    window.go_to(screen := window.analysis)
    wait_until(screen.study_button.isVisible)
    assert screen.source is None
    stopping()
    press(screen, "Use the study")
    assert len(screen.dataset.rows) == 4


def test_a_passphrase_is_checked_while_the_trial_goes_on(unlock, monkeypatch):
    _, opened = unlock(one_trial())
    trial = advance_to_trial(frame := sit_down(opened), 1)
    may_end, derive = threading.Event(), assistants.derive_key
    monkeypatch.setattr(assistants, "derive_key", lambda *a: may_end.wait(60) and derive(*a))
    click(frame, "Researcher")
    click(frame, "Leave")
    assert frame.question.findChild(QLineEdit).isReadOnly()
    may_end.set()
    wait_until(lambda: "not the passphrase" in shown(frame))
    assert (frame.page, flags_of(trial.writing.events)) == (trial, [])


def test_the_end_of_scoring_makes_nobody_wait_on_another_screen(unlock, readings):
    window, opened = unlock(quiet_protocol(), two_finished)
    data, screens = go_to(opened, "Data"), []
    window.go_to(window.models)
    take_part(opened.study, enrolled(opened.study))
    readings.append(lambda: screens.append("read"))
    data.slot.done.emit((4, 0))
    assert screens == []
    window.go_to(window.study)
    wait_until(lambda: data.table.rows.shown)
    assert (screens, len(data.table.rows.shown)) == (["read"], 6)


@pytest.mark.parametrize("consents", [True, False])
def test_a_run_is_backed_up_as_it_ends_and_not_on_the_windows_thread(unlock, monkeypatch, consents):
    window, opened = unlock(one_trial())
    threads, write = [], bundle_file.write_bundle

    def watched(*given):
        threads.append(threading.get_ident())
        write(*given)

    monkeypatch.setattr(bundle_file, "write_bundle", watched)
    frame = sit_down(opened)
    if consents:
        while advance(frame):
            pass
    else:
        click(frame, "I do not agree")
        click(frame, "Leave without taking part")
    assert threads
    assert len(roster(come_back(window, frame).study)) == consents
    assert threading.get_ident() not in threads


def test_a_change_to_one_page_of_the_protocol_leaves_the_unopened_ones_as_they_were(unlock):
    _, opened = unlock(protocol := quiet_protocol())
    editor = go_to(opened, "Protocol")
    editor.pages["Design"].content.inputs["group_size"].setValue(7)
    press(editor, "Save")
    assert current_protocol(opened.study) == changed(protocol, group_size=7)
    for page in range(editor.sections.count()):
        editor.sections.setCurrentRow(page)
    assert not editor.is_unsaved


def test_changes_kept_by_the_automatic_lock_hold_a_run_back_before_they_are_looked_at(unlock):
    window, opened = unlock(quiet_protocol())
    go_to(opened, "Protocol").pages["Children"].content.inputs["assent"].setPlainText("Draft")
    window.study.idle_watch.idle.emit()
    press(opened := unlock_with(window), "Start the run")
    assert "changes that are not saved" in dismiss()
    editor = go_to(opened, "Protocol")
    assert editor.pages["Children"].content.read()["assent"] == "Draft"
    press(editor, "Undo the changes")


def test_a_trial_stays_chosen_once_it_is_excluded(unlock):
    _, opened = unlock(quiet_protocol(), two_finished)
    replay = opened.tabs.participants.person.replay
    wait_until(replay.isVisible)
    replay.which.box.setCurrentIndex(second := replay.which.box.currentIndex() + 1)
    replay.which.box.activated.emit(second)
    trial = replay.which.value.trial
    press(replay, "Exclude this trial…")
    assert not submit(reason="The fire alarm rang")
    wait_until(lambda: "fire alarm" in replay.flags.text())
    assert replay.which.value.trial == trial > 0
