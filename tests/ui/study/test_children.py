"""The pages for a child and their parent, as an administrator first meets them."""

import pytest

from tests.study.simulation import changed, enrolled
from tests.ui.driving import press
from tests.ui.participant import click, shown
from tests.ui.study.staff import go_to, one_trial, seated

pytestmark = pytest.mark.usefixtures("no_models")


@pytest.mark.parametrize(
    ("approved", "age", "example"),
    [
        (["consent"], "9", "parent's consent"),
        (["consent", "parent_consent"], "9", "child's assent"),
        (["parent_consent", "assent"], "9", ""),
        (["parent_consent", "assent"], "30", "consent form"),
    ],
)
def test_the_warning_is_about_the_forms_that_they_would_be_shown(unlock, approved, age, example):
    protocol = changed(one_trial(), **dict.fromkeys(approved, "Our own words."))
    _, opened = unlock(protocol, lambda study: enrolled(study, age=age))
    warning = opened.tabs.participants.person.alert.text()
    assert warning.partition(" is still")[0].removeprefix("The ") == example


def test_their_pages_can_be_previewed_before_they_are_saved(unlock):
    _, opened = unlock(one_trial())
    editor = go_to(opened, "Protocol")
    editor.sections.setCurrentRow(list(editor.pages).index("Children"))
    editor.pages["Children"].content.inputs["assent"].setPlainText("Would you like to write?")
    press(editor, "Preview as a child")
    frame = seated(opened)
    assert "For the parent or guardian" in shown(frame)
    click(frame, "I agree")
    assert "Would you like to write?" in shown(frame)
    click(frame, "End the preview")
    press(editor, "Undo the changes")
