"""Reading and writing a file that holds one text.

Whatever its format, the text is as the editor keeps it: U+2029 ends a paragraph, U+2028 ends a
line within one, and "# " opens a heading. Italics and bold lie beside it, in a `Styled`.
"""

import importlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from cnstudio.errors import UserError
from cnstudio.files.atomic import write_for_user
from cnstudio.files.documents.left_out import Document, LeftOut
from cnstudio.files.documents.lengths import divided
from cnstudio.files.documents.styled import Styled

# Each is imported when it is needed, as their parsers would delay the start of the app.
_MODULES = {
    ".txt": "plain",
    ".md": "markdown",
    ".docx": "word",
    ".odt": "open_document",
    ".rtf": "rich_text",
}
READABLE = tuple(_MODULES)
_WRITERS = {".txt": "plain", ".md": "markdown", ".docx": "word", ".odt": "open_document_writing"}
WRITABLE = tuple(_WRITERS)


def read_document(path: Path) -> str:
    return read_styled(path).text.text


def read_styled(path: Path) -> Document:
    if path.suffix.lower() not in READABLE:
        raise UserError(f"Cannot open {path} as a text. Save it as one of {', '.join(READABLE)}.")
    left_out = Counter[LeftOut]()
    read = _module(_MODULES[path.suffix.lower()]).read(path, left_out)
    paragraphs = (part for each in read for part in _divided(each) if part.text.strip())
    return Document(Styled.joined(paragraphs, "\u2029"), left_out)


def write_document(path: Path, draft: str | Styled) -> None:
    if path.suffix.lower() not in WRITABLE:
        raise UserError(f"Cannot write {path}: end its name in one of {', '.join(WRITABLE)}.")
    text = Styled(draft) if isinstance(draft, str) else draft
    write_for_user(path, _module(_WRITERS[path.suffix.lower()]).encode([*text.split("\u2029")]))


def _divided(paragraph: Styled) -> Iterator[Styled]:
    start = 0
    for part in divided(paragraph.text):
        yield paragraph.part(start, start + len(part))
        start += len(part) + 1


def _module(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name}")
