"""Reading and writing a file that holds one text.

Whatever its format, the text is as the editor keeps it: U+2029 ends a paragraph, U+2028 ends a
line within one, and "# " opens a heading.
"""

from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.atomic import write_for_user
from cnstudio.files.documents import markdown, open_document, plain, rich_text, word

_READERS = {
    ".txt": plain.read,
    ".md": markdown.read,
    ".docx": word.read,
    ".odt": open_document.read,
    ".rtf": rich_text.read,
}
_ENCODERS = {".txt": plain.encode, ".md": markdown.encode, ".docx": word.encode}
READABLE = tuple(_READERS)
WRITABLE = tuple(_ENCODERS)


def read_document(path: Path) -> str:
    if path.suffix.lower() not in READABLE:
        raise UserError(f"Cannot open {path} as a text. Save it as one of {', '.join(READABLE)}.")
    paragraphs = _READERS[path.suffix.lower()](path)
    return "\u2029".join(paragraph for paragraph in paragraphs if paragraph.strip())


def write_document(path: Path, draft: str) -> None:
    if path.suffix.lower() not in WRITABLE:
        raise UserError(f"Cannot write {path}: end its name in one of {', '.join(WRITABLE)}.")
    write_for_user(path, _ENCODERS[path.suffix.lower()](draft.split("\u2029")))
