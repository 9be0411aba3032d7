"""Rich Text Format."""

import re
from pathlib import Path

from striprtf.striprtf import rtf_to_text

from cnstudio.errors import UserError
from cnstudio.files.decoding import read_file
from cnstudio.files.documents.plain import LIMIT_MEGABYTES

_CONTROL_WORD = re.compile(r"\\\\|\\([a-z]+)(-?\d+)? ?")
# striprtf would end a paragraph at a line break, run cells together and spell out links.
_REWRITTEN = {"line": "{\\uc0\\u8232}", "cell": "\\par ", "fldinst": "\\fldtype "}


def read(path: Path) -> list[str]:
    # All but ASCII should be escaped, and what is not is in Windows's own code page.
    source = read_file(path, LIMIT_MEGABYTES).decode("cp1252", "replace").strip("\0\r\n\t ")
    damaged = UserError(
        f"{path} is damaged, or is not really an .rtf file. "
        "Open it in your word processor and save a copy."
    )
    if not (source.startswith("{\\rtf") and source.endswith("}")):
        raise damaged

    def rewrite(control: re.Match[str]) -> str:
        if control[1] == "deleted" and control[2] != "0":
            raise UserError(
                f"{path} has tracked deletions, which would be read as text. "
                "Accept the changes, or save it as .docx."
            )
        return _REWRITTEN.get(control[1], control[0])

    try:
        text: str = rtf_to_text(_CONTROL_WORD.sub(rewrite, source))  # type: ignore[no-untyped-call]
        # An emoji is written as its two halves.
        whole = text.encode("utf-16", "surrogatepass").decode("utf-16")
    except (ValueError, LookupError, TypeError):
        raise damaged from None
    return re.split(r"[\r\n]", whole)
