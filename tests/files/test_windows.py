"""What Windows does otherwise, tried on any system."""

from pathlib import Path

import pytest

from cnstudio.errors import UserError
from cnstudio.files import atomic
from cnstudio.files.export import check_exportable, file_name_from
from cnstudio.files.inputs import read_inputs


@pytest.fixture
def held(tmp_path, monkeypatch):
    """Makes a file whose replacement is refused so many times, as if a program had it open."""
    monkeypatch.setattr(atomic, "_RENAMES_WAIT_FOR_READERS", True)
    monkeypatch.setattr(atomic, "_PAUSES_SECONDS", (0, 0, 0))
    real = Path.replace

    def hold(times):
        refusals = [PermissionError(13, "Access is denied")] * times

        def replace(source, target):
            if refusals:
                raise refusals.pop()
            return real(source, target)

        monkeypatch.setattr(Path, "replace", replace)
        (path := tmp_path / "scores.csv").write_bytes(b"old")
        return path

    return hold


def test_a_save_waits_for_a_virus_scanner(held):
    atomic.write_for_user(path := held(3), b"new")
    assert path.read_bytes() == b"new"


def test_a_file_that_is_open_in_excel_is_kept_and_the_cause_is_named(held):
    with pytest.raises(UserError, match=r"scores\.csv: it is open in a program"):
        atomic.write_for_user(path := held(100), b"new")
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"old"]


@pytest.mark.parametrize(
    ("title", "name"),
    [("Con", "_Con"), ("nul.old", "_nul.old"), ("Connor", "Connor"), ("Why: now?", "Why now")],
)
def test_a_title_never_names_a_device(title, name):
    assert file_name_from(title) == name


def test_wildcards_that_the_shell_left_are_expanded(tmp_path):
    for name in ("[a] 10.txt", "[a] 2.txt", "[a] 3.md", "~$[a] 2.txt"):
        (tmp_path / name).write_text(name)
    assert read_inputs([tmp_path / "*[a] *.txt"], None).texts == ["[a] 2.txt", "[a] 10.txt"]
    with pytest.raises(UserError, match=r"\*\.docx"):
        read_inputs([tmp_path / "*.docx"], None)


def test_a_file_that_a_wildcard_read_is_not_written_over(tmp_path):
    (table := tmp_path / "a.csv").write_text("text")
    with pytest.raises(UserError, match="one of the inputs"):
        check_exportable(table, [], [tmp_path / "*.csv"])
