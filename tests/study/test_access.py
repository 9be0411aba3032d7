"""Passphrases, assistants and the audit trail."""

import pytest

from cnstudio.errors import UserError
from cnstudio.study.export.files import SHAPES, export_study, table_of
from cnstudio.study.export.logs import audit_table
from cnstudio.study.export.tables import long_table
from cnstudio.study.running.allocation import prepare_waiting
from cnstudio.study.running.arrangements import hand_over, record_visit
from cnstudio.study.running.log import log_with_reason
from cnstudio.study.running.roster import Logged, participant_named, roster
from cnstudio.study.running.run import Run
from cnstudio.study.storage import assistants, opening, versions
from cnstudio.study.storage.bundles import merge_bundle
from cnstudio.study.storage.erasure import erase
from cnstudio.study.storage.keys import WrongPassphraseError, new_key
from tests.study.searching import deciphered
from tests.study.simulation import (
    ANOTHER,
    ASSISTANTS,
    PASSPHRASE,
    as_assistant,
    bundle_of,
    changed,
    enrolled,
    new_laptop,
    quiet_protocol,
    records,
    take_part,
)
from tests.support import cnstudio

TEXTS = ["My zygomorphic orchid.", "Its zygomorphic twin."]


@pytest.mark.parametrize(
    "weak", ["1234567890", "passwordpassword", "qwertyuiop12", "aaaaaaaaaaaaaa", "Noise study 2026"]
)
def test_a_passphrase_that_is_easy_to_guess_is_refused(weak):
    with pytest.raises(UserError, match="easy to guess"):
        new_key(weak, None, ["Noise study"])


def test_an_assistants_key_decrypts_nothing_about_a_participant(study, lab):
    """Not in the study, nor in a backup or a bundle, whether from before or after they came."""
    fields = changed().fields
    versions.save_protocol(study, quiet_protocol("medication", fields=fields))
    earlier, later = (enrolled(study, comorbidity="narcolepsy") for _ in range(2))
    take_part(study, earlier, TEXTS)
    log_with_reason(study, earlier, Logged.DEVIATION, "Brought a wheelbarrow")
    assistants.add_assistant(study, "Assistant A", ASSISTANTS)

    blind = as_assistant(study)
    assert (blind.key.root, blind.user) == (None, "Assistant A (assistant)")
    take_part(blind, later, TEXTS)
    record_visit(blind, participant_named(blind, later), 1, {"note": "hiccups"})
    for who in roster(blind):
        assert (who.group, who.values, who.allocation.visits, who.visit_values.get(1, {})) == (
            "",
            {},
            [],
            {},
        )
    files = [blind.path, bundle_of(blind), *(lab / "study-backups").iterdir()]
    pages = b"".join(deciphered(file, blind.key) for file in files)
    assert later.encode() in pages
    for secret in ("zygomorphic", "narcolepsy", "wheelbarrow", "hiccups", '"group"', "today_1"):
        assert secret.encode() not in pages

    opening.close_study(blind)
    rows = records(long_table(opening.open_study(study.path, PASSPHRASE)))
    assert [row["text"] for row in rows if row["visit_number"] == 1] == TEXTS * 2
    assert {(row["group"], row["comorbidity"]) for row in rows} == {("ADHD", "narcolepsy")}
    assert rows[4]["run_by"] == "Assistant A (assistant)"


def test_what_an_assistant_may_not_do(study, lab):
    who, *_ = people = [enrolled(study) for _ in range(8)]
    assistants.add_assistant(study, "Assistant A", ASSISTANTS)
    blind = as_assistant(study)
    assert [each.id for each in roster(blind)] == sorted(people)  # or the order could tell groups
    for attempt in (
        *(lambda shape=shape: table_of(blind, shape) for shape in SHAPES),
        lambda: enrolled(blind),
        lambda: erase(blind, who),
        lambda: log_with_reason(blind, who, Logged.EXCLUDED, "Late"),
        lambda: versions.save_protocol(blind, changed(debrief="Mine")),
        lambda: new_laptop(blind, "Room 2"),
        lambda: hand_over(blind, [who], 1),
        lambda: opening.change_passphrase(blind, ANOTHER),
        lambda: assistants.add_assistant(blind, "Assistant B", ANOTHER),
        lambda: opening.delete_study(blind),
    ):
        with pytest.raises(UserError, match="An assistant cannot"):
            attempt()
    blind.close()
    refused = cnstudio("analyze", study.path, CNSTUDIO_PASSPHRASE=ASSISTANTS)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "An assistant cannot" in refused.stderr


def test_assistants_travel_in_bundles_and_outlast_a_new_passphrase(study):
    laptop = new_laptop(study, "Room 2")
    who = enrolled(laptop)
    assistants.add_assistant(study, "Assistant A", ASSISTANTS)
    merge_bundle(laptop, bundle_of(study, with_participants=False))
    prepare_waiting(laptop)  # as the screen and the commands do after any change
    take_part(blind := as_assistant(laptop), who, TEXTS)
    merge_bundle(study, bundle_of(blind))
    assert [row["text"] for row in records(long_table(study))] == TEXTS

    assistants.remove_assistant(study, "Assistant A")
    merge_bundle(blind, bundle_of(study, with_participants=False))
    with pytest.raises(WrongPassphraseError):
        as_assistant(blind)

    assistants.add_assistant(study, "Assistant B", ASSISTANTS)
    opening.change_passphrase(study, ANOTHER)
    assert [row["text"] for row in records(long_table(study))] == TEXTS
    assert as_assistant(study).user == "Assistant B (assistant)"


def test_the_audit_trail_says_who_did_what_on_every_laptop(study, lab):
    assistants.add_assistant(study, "Assistant A", ASSISTANTS)
    laptop = new_laptop(study, "Room 2")
    who, declines = enrolled(laptop), enrolled(laptop)
    laptop.close()
    with pytest.raises(WrongPassphraseError):
        opening.open_study(laptop.path, "not the passphrase")
    take_part(blind := opening.open_study(laptop.path, ASSISTANTS), who)
    Run(blind, declines).decline()
    sent = bundle_of(blind)
    study.close()
    master = opening.open_study(study.path, study.key.recovery_key, "Lead")
    merge_bundle(master, sent)
    export_study(master, lab / "data.csv", "long")
    erase(master, who)

    trail = records(audit_table(master))
    found = {(row["copy"], row["who"], row["action"], row["participant"]) for row in trail}
    lead, assistant = "Lead (administrator)", "Assistant A (assistant)"
    assert found >= {
        ("Master", study.user, "issued a laptop", None),
        ("Room 2", study.user, "enrolled", who),
        ("Room 2", "unknown", "failed to unlock", None),
        ("Room 2", assistant, "unlocked", None),
        ("Room 2", assistant, "took consent", who),
        ("Master", lead, "merged a bundle", None),
        ("Master", lead, "exported", None),
        ("Master", lead, "erased", who),
    }
    assert all(row["time"] for row in trail)
    assert declines not in repr(trail)
