import os
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from cnstudio.errors import UserError
from cnstudio.write.drafts.library import Library, title
from cnstudio.write.drafts.schema import LIBRARY_FILE


def test_the_last_opened_draft_comes_back_whole(tmp_path):
    folder = tmp_path / ("a b é #%20" if os.name == "nt" else "a b é #?%20")
    body = "'); DROP TABLE drafts; --\u2029😀\xa0\x00 end "
    with closing(Library(folder)) as library:
        first = replace(library.latest(), body=body, cursor=3)
        library.save(first)
        library.create("Second", "notes")
        library.open(first.id)
    with closing(Library(folder)) as library:
        assert library.latest() == first
        assert [each.title for each in library.entries()] == ["notes", "'); DROP TABLE drafts; --"]


def test_opening_a_file_twice_makes_one_draft_unless_it_was_edited(tmp_path):
    with closing(Library(tmp_path)) as library:
        first = library.create("Bees.", "story")
        assert library.create("Bees.", "story") == first
        library.save(replace(first, body="Wasps."))
        assert library.create("Bees.", "story").id != first.id
        assert library.open(first.id).body == "Wasps."


def test_titles():
    assert title("", "") == "Untitled"
    assert title("", "word " * 30) == "word " * 8 + "word…"


def test_a_second_instance_is_refused_until_the_first_closes(tmp_path):
    with closing(Library(tmp_path)), pytest.raises(UserError, match="already open"):
        Library(tmp_path)
    Library(tmp_path).close()


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def from_a_newer_release(path):
    Library(path.parent).close()
    run_sql(path, "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('drafts', 'later')")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (from_a_newer_release, "newer CN Studio"),
        (lambda path: run_sql(path, "CREATE TABLE other (x)"), "not a CN Studio draft library"),
    ],
    ids=["newer", "foreign"],
)
def test_a_file_that_cannot_be_used_is_refused_untouched(tmp_path, make, cause):
    path = tmp_path / LIBRARY_FILE
    make(path)
    before = path.read_bytes()
    with pytest.raises(UserError, match=cause):
        Library(tmp_path)
    assert path.read_bytes() == before


def test_deleting_for_good_leaves_none_of_the_text_in_the_file(tmp_path):
    with closing(Library(tmp_path)) as library:
        secret = library.create("My secret diary. " * 900)
        library.measurements_file(secret.id).parent.mkdir()
        library.measurements_file(secret.id).touch()
        library.delete(secret.id)
        assert library.entries("diary")  # it was not in the trash
        library.set_trashed(secret.id, True)
        library.delete(secret.id)
        assert not library.history.snapshots(secret.id)
        assert not library.measurements_file(secret.id).exists()
    assert b"secret diary" not in (tmp_path / LIBRARY_FILE).read_bytes()


def test_a_new_draft_is_not_an_emptied_one_that_has_a_history(tmp_path):
    with closing(Library(tmp_path)) as library:
        emptied = library.create("All of this was deleted by mistake, and is wanted back.")
        library.save(replace(emptied, body=""))
        assert library.create().id != emptied.id
        assert emptied.id in [entry.id for entry in library.entries()]


def test_dismissed_notes_are_copied_and_deleted_with_their_draft(tmp_path):
    with closing(Library(tmp_path)) as library:
        draft = library.create("Her blood ran cold.")
        for _ in range(2):
            library.dismiss_note(draft.id, "stock_phrase blood ran cold")
        copy = library.duplicate(draft.id)
        library.set_trashed(draft.id, True)
        library.delete(draft.id)
        assert library.dismissed_notes(draft.id) == set()
        assert library.dismissed_notes(copy.id) == {"stock_phrase blood ran cold"}
