"""A linked file through real saves, on a clock that the test moves."""

from itertools import count

import pytest

from cnstudio.errors import UserError
from cnstudio.files.documents import write_document
from cnstudio.files.documents.styled import Styled
from cnstudio.write.drafts import following
from cnstudio.write.drafts.following import Follower
from tests.support import STORY

OLD = STORY.replace("\n\n", "\u2029")
NEW = OLD.replace("Marit", "Ines")


class Watch:
    def __init__(self, path):
        self.follower, self._ticks = Follower(path), count()
        (self.first,) = self.during(0.5)

    def during(self, seconds):
        """Each text that arrives, and each fault."""
        found = []
        for _ in range(round(seconds * 10)):
            try:
                if document := self.follower.look(next(self._ticks) / 10):
                    found.append(document.text.text)
            except UserError as error:
                found.append(str(error))
        return found


@pytest.fixture(params=[".docx", ".md"])
def file(tmp_path, request):
    write_document(file := tmp_path / f"book{request.param}", OLD)
    return file


def encoded(file, text):
    write_document(scratch := file.with_stem(".scratch"), text)
    return scratch.read_bytes()


def test_words_save_by_two_renames(file):
    watch = Watch(file)
    file.with_name(f"~${file.name}").write_text("lock")
    (temporary := file.with_name("~WRD0001.tmp")).write_bytes(encoded(file, NEW))
    old = file.rename(file.with_name("~WRL0002.tmp"))
    assert watch.during(0.8) == []
    temporary.rename(file)
    old.unlink()
    assert (watch.first, watch.during(0.3), watch.during(5)) == (OLD, [NEW], [])


def test_a_half_written_file_is_never_taken(file):
    watch, data = Watch(file), encoded(file, NEW)
    with file.open("wb", buffering=0) as saving:
        for part in (b"", data[: len(data) // 2]):
            saving.write(part)
            assert watch.during(1) == []
        saving.write(data[len(data) // 2 :])
    assert watch.during(0.3) == [NEW]


def test_an_ending_that_was_really_cut_arrives_within_two_seconds(file):
    watch = Watch(file)
    write_document(file, OLD[:200].strip())
    # A Word file that can be read is whole, so it need not wait.
    assert watch.during(0.3 if file.suffix == ".docx" else 1.5) == [OLD[:200].strip()]


def test_a_locked_file_is_tried_until_it_is_free(file, monkeypatch):
    def locked(path):
        raise UserError(f"Could not read {path.name}: Permission denied.")

    watch = Watch(file)
    write_document(file, NEW)
    with monkeypatch.context() as lock:  # only Windows keeps a reader out
        lock.setattr(following, "read_styled", locked)
        assert watch.during(1) == []
        assert watch.during(1) == [f"Could not read {file.name}: Permission denied."]
    assert watch.during(1.2) == [NEW]


def test_a_deleted_file_is_reported_and_may_come_back(file):
    watch, data = Watch(file), file.read_bytes()
    file.unlink()
    assert watch.during(2) == [f"{file} has been moved or deleted."]
    file.write_bytes(data)
    assert watch.during(0.3) == [OLD]


def test_a_renamed_file_is_followed(file):
    watch = Watch(file)
    renamed = file.rename(file.with_stem("final"))
    assert (watch.during(2), watch.follower.path) == ([OLD], renamed)


def test_a_folder_is_one_manuscript_and_only_changed_files_are_read(tmp_path, monkeypatch):
    write_document(tmp_path / "10 Winter.md", "# Snow\u2029Ten.")
    write_document(second := tmp_path / "2 Spring.docx", "Two.")
    for other in ("~$2 Spring.docx", ".~lock.2 Spring.docx#", "cover.png"):
        (tmp_path / other).write_text("no chapter")
    watch, read, real = Watch(tmp_path), [], following.read_styled
    assert watch.first == "# 2 Spring\u2029Two.\u2029# Snow\u2029Ten."
    monkeypatch.setattr(following, "read_styled", lambda path: read.append(path.name) or real(path))
    (tmp_path / "3.txt").write_text("Three.")
    assert watch.during(0.3) == ["# 2 Spring\u2029Two.\u2029# 3\u2029Three.\u2029# Snow\u2029Ten."]
    assert read == ["3.txt"]
    second.rename(tmp_path / "~WRL0001.tmp")  # as in a save
    assert watch.during(1) == []
    assert watch.during(1) == ["# 3\u2029Three.\u2029# Snow\u2029Ten."]


@pytest.mark.parametrize(
    ("name", "cause"), [("empty", "no document"), ("a.scriv", "External Folder")]
)
def test_a_folder_that_is_no_manuscript(tmp_path, name, cause):
    (tmp_path / name).mkdir()
    with pytest.raises(UserError, match=cause):
        Follower(tmp_path / name).read()


def test_a_file_keeps_one_history_unless_its_draft_was_edited_here(library, tmp_path):
    def take_in(text):
        return library.sources.take_in(tmp_path / "book.docx", Styled(text), link=False)

    first = take_in(OLD)
    assert take_in(NEW) == take_in(NEW) == first
    assert list(library.history.every_version(first)) == [NEW, OLD, NEW]
    library.save(type(draft := library.open(first))(first, draft.name, "Edited here.", 0))
    assert take_in(OLD) != first
    assert library.open(first).body == "Edited here."


def test_an_editor_that_saves_every_few_seconds_does_not_fill_the_disk(
    pass_time, library, tmp_path
):
    draft = library.sources.take_in(tmp_path / "a.md", Styled("0"), link=True)
    for number in range(1, 121):
        pass_time(seconds=15)
        library.sources.follow(
            draft, tmp_path / "a.md", Styled(OLD if number == 5 else str(number))
        )
    kept = list(library.history.every_version(draft))[1:]
    assert kept == ["0", OLD, "39", "79", *map(str, range(101, 121))]
