"""A text's notes as the comments of a Word file."""

from collections.abc import Sequence
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.atomic import write_for_user
from cnstudio.files.documents import word
from cnstudio.files.documents.styled import Styled
from cnstudio.files.documents.word_comments import Comment, commented
from cnstudio.files.export import check_writable
from cnstudio.files.package import Package
from cnstudio.write.explanations import KINDS
from cnstudio.write.notes.results import Note

SUFFIX = ".docx"


def check_destination(path: Path, source: Path) -> None:
    if path.exists() and source.exists() and path.samefile(source):
        raise UserError(f"{path} is the text itself. Write the notes to another file.")
    check_writable(path)


def write_comments(path: Path, text: Styled, notes: Sequence[Note], original: Path | None) -> None:
    """Into a copy of the Word file that the text is from, or else into a new one."""
    if original:
        check_destination(path, original)
        file = word.WordFile(original, Package.of_document(original))
    else:
        made = word.encode(list(text.split("\u2029")))
        file = word.WordFile(path, Package(path, made, "word processor"))
    comments = [Comment(n.start, n.end, f"{KINDS[n.kind]}: {n.message}") for n in notes]
    write_for_user(path, commented(file, text.text, comments))
