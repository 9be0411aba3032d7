"""Tables that are written as they are read, and what a study remembers between readings."""

import codecs
from contextlib import suppress

import pytest

from cnstudio.errors import UserError
from cnstudio.study.export import files
from cnstudio.study.export.files import export_study, table_of
from cnstudio.study.running.roster import roster
from cnstudio.study.storage.erasure import erase
from cnstudio.study.storage.export_log import exports_holding
from tests.study.simulation import STORIES, enrolled, records, take_part
from tests.study.test_export import read_csv


@pytest.mark.parametrize("ending", ["", " = café"])
def test_keys_are_marked_as_unicode_if_even_the_last_is(study, lab, ending):
    take_part(study, enrolled(study))
    last = take_part(study, enrolled(study), [STORIES[0], STORIES[1] + ending]).participant.id
    export_study(study, path := lab / "keys.csv", "keys")
    assert path.read_bytes().startswith(codecs.BOM_UTF8) == bool(ending)
    rows = read_csv(path)
    assert len(rows) == len(records(table_of(study, "keys")))
    typed = [
        r["text"]
        for r in rows
        if (r["participant"], r["position"], r["event"]) == (last, "2", "edit")
    ]
    assert "".join(typed) == STORIES[1] + ending.replace("=", "'=")
    assert [each.path for each in exports_holding(study, last)] == [str(path)]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".sav"])
def test_an_export_that_is_stopped_leaves_no_file(study, lab, suffix):
    def stop(progress):
        if progress.done:
            raise UserError("Stopped.")

    for _ in range(2):
        take_part(study, enrolled(study))
    with pytest.raises(UserError, match="Stopped"):
        export_study(study, lab / f"keys{suffix}", "keys", report=stop)
    assert not list(lab.glob("*keys*"))


def test_a_table_too_long_for_spss_is_refused_before_it_is_read_or_logged(study, lab, monkeypatch):
    people = [take_part(study, enrolled(study)).participant.id for _ in range(3)]
    monkeypatch.setattr(files, "SPSS_ROWS", 6)
    read = []
    with pytest.raises(UserError, match=r"up to 6 rows.*CSV"):
        export_study(study, lab / "keys.sav", "keys", report=read.append)
    assert (len(read), list(lab.glob("*keys*")), exports_holding(study, people[0])) == (1, [], [])
    assert export_study(study, lab / "long.sav", "long")[0].exists()


def test_the_roster_follows_each_change_and_each_that_is_taken_back(study):
    first = enrolled(study)
    assert [who.id for who in roster(study)] == [first]
    with suppress(UserError), study.change():
        enrolled(study)
        assert len(roster(study)) == 2
        raise UserError("Taken back.")
    assert [who.id for who in roster(study)] == [first]
    erase(study, first)
    assert roster(study) == []
