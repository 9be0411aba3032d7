"""From a user's file to text."""

import codecs
import os
import re
from itertools import islice
from pathlib import Path

from cnstudio.errors import UserError, explaining

# An accent, a typographic mark or an emoji, in bytes that mean nothing in the other encodings.
_SURELY_UTF_8 = re.compile(rb"[\xc2\xc3\xc5][\x80-\xbf]|[\xe2\xef][\x80-\xbf]{2}|\xf0\x9f")
_NOT_ASCII = re.compile(rb"[\x80-\xff]+")
_ODD = re.compile(
    r"""
      [^\0-\x7f ‘’“”–—… \xa0\xad éèêëàâäáãåçíîïñóôöøúùüûßæœ ÉÄÖØÜ £€°©®™½¼¾•§«»×±·²µ¿¡]
    | [a-z][ÉÄÖØÜ‘“•§«£¿¡] | [^\W\d_][”»°][a-z]         # in the middle of a word
    | (?<!\S)(?:[ìî]|[ñó](?!\S)) | [ìîí](?!\w)            # where a quotation mark or dash would be
    """,
    re.VERBOSE,
)
_SAMPLED = 5000
_ODDITIES_FORGIVEN = 10


def read_file(path: Path, limit_megabytes: int) -> bytes:
    limit = limit_megabytes * 1_000_000
    with explaining(f"Could not read {path}"), path.open("rb") as file:
        is_too_large = os.fstat(file.fileno()).st_size > limit
        data = b"" if is_too_large else file.read(limit + 1)  # a pipe has no size
    if is_too_large or len(data) > limit:
        raise UserError(f"{path} is over the limit of {limit_megabytes} MB. Split it into parts.")
    return data


def read_text_file(path: Path, limit_megabytes: int) -> str:
    """UTF-8, UTF-16 with its byte order mark, Windows-1252 or Mac Roman."""
    data = read_file(path, limit_megabytes)
    is_utf_16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text: str | None = data.decode("utf-16" if is_utf_16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        if b"\0" not in data and _SURELY_UTF_8.search(data):
            line = len(error.object[: error.start + 1].splitlines())
            raise UserError(
                f"{path} mixes UTF-8 with another encoding, such as Windows-1252, first in line "
                f"{line:,}. Type that line's quotation marks, dashes and accents again, and save "
                "it as UTF-8."
            ) from None
        text = _from_one_byte_encoding(data)
    if text is None or "\0" in text:
        raise UserError(
            f"{path} is not plain text in a known encoding. Save it as UTF-8 text and try again."
        )
    return text


def _from_one_byte_encoding(data: bytes) -> str | None:
    """Whichever reads more like English. General detectors misjudge a text with few accents."""
    encodings = ["cp1252", "mac_roman"]
    if b"\r" in data and b"\n" not in data:  # only a Mac ends its lines so
        encodings.reverse()
    sample = b" ".join(
        data[max(found.start() - 1, 0) : found.end() + 1]
        for found in islice(_NOT_ASCII.finditer(data), _SAMPLED)
    )
    oddities = {each: len(_ODD.findall(sample.decode(each, "replace"))) for each in encodings}
    best = min(encodings, key=oddities.__getitem__)
    is_neither = oddities[best] > max(len(_NOT_ASCII.findall(sample)) / 2, _ODDITIES_FORGIVEN)
    return None if is_neither else data.decode(best, "replace")
