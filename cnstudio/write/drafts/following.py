"""Reading a file or a folder of chapters, and again whenever another program has saved it.

It asks the disk each time. Notifications lose a file that is saved by a rename, and shared drives
give none.
"""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cnstudio.errors import UserError, explaining
from cnstudio.files.documents import READABLE, read_styled
from cnstudio.files.documents.left_out import Document, LeftOut
from cnstudio.files.documents.lengths import check_editable
from cnstudio.files.documents.marks import marked, unmarked
from cnstudio.files.documents.styled import Styled
from cnstudio.files.folders import files_under
from cnstudio.scoring.scores import MAX_CHARACTERS

# So long may a file be missing, locked or half written in the course of an ordinary save.
PATIENCE_SECONDS = 1.2
_RETRY_SECONDS = 1.0
_MOST_FILES = 1000
_ENDING_CHARACTERS = 40
_UNREADABLE_IF_CUT = (".docx", ".odt", ".rtf")


class _Stamp(NamedTuple):
    identity: tuple[int, int]
    size: int
    times: tuple[int, int]


_Stamps = dict[Path, _Stamp]


class Follower:
    def __init__(self, path: Path, known: str = "") -> None:
        """`known` is the text as it was last read."""
        self.path = path
        self._known = known
        self._parts: dict[Path, tuple[_Stamp, Document]] = {}
        self._seen: _Stamps | str = ""  # or why it could not be seen
        self._taken: _Stamps | None = None
        self._seen_since = self._next_try = 0.0

    def read(self) -> Document:
        return self._read(self._stamps())

    def look(self, now: float) -> Document | None:
        """The text, once after each finished save. Raises once a fault has outlasted any save."""
        if (stamps := self._stamps_or_problem()) != self._seen:
            self._seen, self._seen_since, self._next_try = stamps, now, now
            return None
        if stamps == self._taken or now < self._next_try:
            return None
        is_patient = now - self._seen_since < PATIENCE_SECONDS
        try:
            if isinstance(stamps, str):
                raise UserError(stamps)
            may_be_saving = len(stamps) < len(self._taken or ())
            document = self._read(stamps)
        except UserError:
            if is_patient or self._follow_renaming():
                return None
            self._taken, self._next_try = None, now + _RETRY_SECONDS
            raise
        may_be_saving = may_be_saving or self._is_cut_short(document.text.text)
        if (may_be_saving and is_patient) or self._stamps_or_problem() != stamps:
            return None
        self._taken, self._known = stamps, document.text.text
        return document

    def _is_cut_short(self, text: str) -> bool:
        if self.path.suffix.lower() in _UNREADABLE_IF_CUT:
            return False
        return len(text) < len(self._known) and (
            text[-_ENDING_CHARACTERS:] != self._known[-_ENDING_CHARACTERS:]
        )

    def _stamps_or_problem(self) -> _Stamps | str:
        try:
            return self._stamps()
        except UserError as error:
            if self._known and not self.path.exists():
                return f"{self.path} has been moved or deleted."
            return str(error)

    def _stamps(self) -> _Stamps:
        with explaining(f"Could not read {self.path}"):
            if not self.path.is_dir():
                return {self.path: _stamp(self.path)}
            if self.path.suffix.lower() == ".scriv":
                raise UserError(
                    f"{self.path} is a Scrivener project, whose files are in no order. In "
                    "Scrivener use File > Sync > with External Folder, and link its Draft folder."
                )
            return {file: _stamp(file) for file in files_under(self.path, _MOST_FILES)}

    def _read(self, stamps: _Stamps) -> Document:
        """Of a folder, only the files that have changed."""
        if self.path in stamps:
            self._parts = {self.path: self._part(self.path, stamps[self.path])}
            document = self._parts[self.path][1]
        else:
            document = self._read_folder(stamps)
        self._refuse_long(len(document.text.text))
        check_editable(str(self.path), document.text.text)
        return document

    def _read_folder(self, stamps: _Stamps) -> Document:
        chapters, length, left_out = [], 0, Counter[LeftOut]()
        for file, stamp in stamps.items():
            if file.suffix.lower() not in READABLE:
                left_out[LeftOut.OTHER_FILE] += 1
                continue
            self._parts[file] = _, (text, own) = self._part(file, stamp)
            if not unmarked(text.text.partition("\u2029")[0])[0]:
                title = " ".join(file.stem.encode(errors="replace").decode().split())
                chapters.append(marked(1, Styled(title)))
            chapters += [text] if text.text else []
            left_out += own
            self._refuse_long(length := length + len(text.text))
        if not chapters:
            raise UserError(f"The folder {self.path} holds no document: {', '.join(READABLE)}.")
        self._parts = {file: part for file, part in self._parts.items() if file in stamps}
        return Document(Styled.joined(chapters, "\u2029"), left_out)

    def _part(self, file: Path, stamp: _Stamp) -> tuple[_Stamp, Document]:
        known = self._parts.get(file)
        return known if known and known[0] == stamp else (stamp, read_styled(file))

    def _refuse_long(self, length: int) -> None:
        if length > MAX_CHARACTERS:
            raise UserError(
                f"{self.path} is over the limit of {MAX_CHARACTERS:,} characters. "
                "Split it into parts."
            )

    def _follow_renaming(self) -> bool:
        """To the very same file under a new name in its folder. A backup has another suffix."""
        if self.path in self._parts and not self.path.exists():
            was = self._parts[self.path][0]
            with suppress(OSError):
                for file in self.path.parent.iterdir():
                    if file.suffix == self.path.suffix and _is_same(_stamp(file), was):
                        self.path = file
                        return True
        return False


def _stamp(file: Path) -> _Stamp:
    found = file.stat()
    times = found.st_mtime_ns, found.st_ctime_ns
    return _Stamp((found.st_dev, found.st_ino), found.st_size, times)


def _is_same(now: _Stamp, was: _Stamp) -> bool:
    """A deleted file's number may be given to another, but not with its size and date."""
    return (now.identity, now.size, now.times[0]) == (was.identity, was.size, was.times[0])
