"""From a user's file to text."""

import os
from pathlib import Path

from cnstudio.errors import UserError, explaining


def read_file(path: Path, limit_megabytes: int) -> bytes:
    limit = limit_megabytes * 1_000_000
    with explaining(f"Could not read {path}"), path.open("rb") as file:
        is_too_large = os.fstat(file.fileno()).st_size > limit
        data = b"" if is_too_large else file.read(limit + 1)  # a pipe has no size
    if is_too_large or len(data) > limit:
        raise UserError(f"{path} is over the limit of {limit_megabytes} MB. Split it into parts.")
    return data


def read_text_file(path: Path, limit_megabytes: int) -> str:
    """UTF-8, UTF-16 with its byte order mark, or Windows-1252."""
    from bs4.dammit import UnicodeDammit  # slow to import

    data = read_file(path, limit_megabytes)
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise UserError(f"{path} is not plain text. Save it as UTF-8 text and try again.")
    return text
