"""Reading and writing a file that holds one text.

Whatever its format, the text is as the editor keeps it: U+2029 ends a paragraph, U+2028 ends a
line within one, and "# " opens a heading.
"""

import importlib
from pathlib import Path
from types import ModuleType

from cnstudio.errors import UserError
from cnstudio.files.atomic import write_for_user
from cnstudio.files.documents.lengths import divided

# Each is imported when it is needed, as their parsers would delay the start of the app.
_MODULES = {
    ".txt": "plain",
    ".md": "markdown",
    ".docx": "word",
    ".odt": "open_document",
    ".rtf": "rich_text",
}
READABLE = tuple(_MODULES)
WRITABLE = (".txt", ".md", ".docx")


def read_document(path: Path) -> str:
    if path.suffix.lower() not in READABLE:
        raise UserError(f"Cannot open {path} as a text. Save it as one of {', '.join(READABLE)}.")
    paragraphs = (part for each in _module_for(path).read(path) for part in divided(each))
    return "\u2029".join(paragraph for paragraph in paragraphs if paragraph.strip())


def write_document(path: Path, draft: str) -> None:
    if path.suffix.lower() not in WRITABLE:
        raise UserError(f"Cannot write {path}: end its name in one of {', '.join(WRITABLE)}.")
    write_for_user(path, _module_for(path).encode(draft.split("\u2029")))


def _module_for(path: Path) -> ModuleType:
    return importlib.import_module(f"{__name__}.{_MODULES[path.suffix.lower()]}")
