"""The zipped XML that .docx and .odt files are."""

import io
import zipfile
import zlib
from pathlib import Path

from lxml import etree

from cnstudio.errors import UserError
from cnstudio.files.decoding import read_file

LIMIT_MEGABYTES = 50  # most of which may be pictures
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"

Element = etree._Element


class Package:
    def __init__(self, path: Path) -> None:
        self._path = path
        data = read_file(path, LIMIT_MEGABYTES)
        if data.startswith(_OLD_OFFICE_SIGNATURE):
            raise UserError(
                f"{path} has a password, or is an old .doc file under another name. "
                "Save a copy as .docx without a password, and open that."
            )
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise self.unreadable() from None

    def __contains__(self, part: str) -> bool:
        return part in self._archive.namelist()

    def xml(self, part: str) -> Element:
        limit = LIMIT_MEGABYTES * 1_000_000
        try:
            if self._archive.getinfo(part).file_size > limit:
                raise UserError(
                    f"{self._path} unpacks to over the limit of {LIMIT_MEGABYTES} MB. "
                    "Split it into parts."
                )
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            with self._archive.open(part) as file:
                return etree.fromstring(file.read(limit), parser)
        except (
            LookupError,
            ValueError,
            EOFError,
            RuntimeError,
            OSError,
            zipfile.BadZipFile,
            zlib.error,
            etree.XMLSyntaxError,
        ):
            raise self.unreadable() from None

    def unreadable(self) -> UserError:
        return UserError(
            f"{self._path} is damaged, or is not really a {self._path.suffix} file. "
            "Open it in your word processor and save a copy."
        )


def name(element: Element) -> str:
    """Without its namespace, of which each format has several versions."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, local_name: str) -> str:
    items = () if element is None else element.attrib.items()
    return next((value for key, value in items if key.endswith(f"}}{local_name}")), "")
