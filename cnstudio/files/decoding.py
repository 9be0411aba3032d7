"""From a user's file to text."""

import os
import re
from pathlib import Path

from cnstudio.errors import UserError, explaining

_ONE_BYTE_MEGABYTES = 25  # judging those encodings takes 30 times the file's size in memory
# With fewer accents and marks the guess is a toss-up, and Windows-1252 is far the commoner.
_MARKS_FOR_MAC_ROMAN = 3
# Unless one is a Mac's dash, quotation mark or ellipsis, where an accented capital cannot stand.
_MAC_PUNCTUATION = re.compile(rb"[a-z.,!?][\xc9\xd0-\xd5]| [\xc9\xd0\xd1] ")


def read_file(path: Path, limit_megabytes: int) -> bytes:
    limit = limit_megabytes * 1_000_000
    with explaining(f"Could not read {path}"), path.open("rb") as file:
        is_too_large = os.fstat(file.fileno()).st_size > limit
        data = b"" if is_too_large else file.read(limit + 1)  # a pipe has no size
    if is_too_large or len(data) > limit:
        raise UserError(f"{path} is over the limit of {limit_megabytes} MB. Split it into parts.")
    return data


def read_text_file(path: Path, limit_megabytes: int) -> str:
    from charset_normalizer import from_bytes  # slow to import

    data = read_file(path, limit_megabytes)
    is_large = len(data) > _ONE_BYTE_MEGABYTES * 1_000_000
    marks = len(data.translate(None, bytes(range(128))))
    may_be_mac = marks >= _MARKS_FOR_MAC_ROMAN or (marks and _MAC_PUNCTUATION.search(data))
    one_byte = ["cp1252", "mac_roman"] if may_be_mac else ["cp1252"]
    found = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", *([] if is_large else one_byte)],
        # One sample, which runs past the end. The library then judges a one-byte encoding on the
        # whole file, and takes valid UTF-8 as it is. Otherwise it prefers "â‚¬5" to "€5".
        steps=0.01,  # type: ignore[arg-type]
        chunk_size=len(data) + 9,
        threshold=0.001,  # or a mixture of encodings passes as one
        preemptive_behaviour=False,  # a text may only mention an encoding
    ).best()
    if found is None or "\0" in (text := str(found)) or _is_garbled(text, found.encoding):
        cause = (
            f"A file over {_ONE_BYTE_MEGABYTES} MB must be UTF-8 or UTF-16"
            if is_large
            else "It may mix two, such as UTF-8 and Windows-1252, or have too few accents to tell"
        )
        raise UserError(
            f"{path} is not plain text in one known encoding. {cause}. Open it, check its "
            "quotation marks and accents, and save it as UTF-8."
        )
    return text


def _is_garbled(text: str, encoding: str) -> bool:
    """One pasted byte makes a UTF-8 file read as Windows-1252, with "cafÃ©" for "café"."""
    if encoding.startswith("utf"):
        return False
    from ftfy.badness import is_bad

    return is_bad(" ".join({word for word in text.split() if not word.isascii()}))
