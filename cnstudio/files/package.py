"""The zipped XML that the files of office programs are."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from lxml import etree

from cnstudio.errors import UserError
from cnstudio.files.decoding import read_file

_LIMIT_MEGABYTES = 50  # most of which may be pictures
_COPIED_MEGABYTES = 500
_MOST_ELEMENTS = 2_000_000  # each takes a hundred bytes or more, however well it was packed
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ZIP_FAULTS = (LookupError, ValueError, EOFError, RuntimeError, OSError, zipfile.BadZipFile)

Element = etree._Element


class Package:
    def __init__(self, path: Path, data: bytes, program: str) -> None:
        """`program` is the kind that saves such files."""
        self._path, self._program = path, program
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_FAULTS:
            raise self.unreadable() from None
        self._parts = {part.filename.casefold(): part for part in self._archive.infolist()}

    @classmethod
    def of_document(cls, path: Path) -> Self:
        data = read_file(path, _LIMIT_MEGABYTES)
        if data.startswith(_OLD_OFFICE_SIGNATURE):
            raise UserError(
                f"{path} has a password, or is an old .doc file under another name. "
                "Save a copy as .docx without a password, and open that."
            )
        return cls(path, data, "word processor")

    def __contains__(self, part: str) -> bool:
        return part.casefold() in self._parts

    def read(self, part: str) -> bytes:
        try:
            with self._archive.open(entry := self._parts[part.casefold()]) as file:
                return file.read(entry.file_size + 1)  # to the end, where its checksum is tested
        except (*_ZIP_FAULTS, zlib.error):
            raise self.unreadable() from None

    def xml(self, part: str) -> Element:
        if part in self and self._parts[part.casefold()].file_size > _LIMIT_MEGABYTES * 1_000_000:
            raise UserError(
                f"{self._path} unpacks to over the limit of {_LIMIT_MEGABYTES} MB. "
                "Split it into parts."
            )
        source = self.read(part)
        if source.count(b"<") - source.count(b"</") > _MOST_ELEMENTS:
            raise UserError(
                f"{self._path} is over the limit of {_MOST_ELEMENTS:,} paragraphs, cells and marks "
                "of formatting. Split it into parts, or save it as plain text."
            )
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(source, parser)
        except etree.XMLSyntaxError:
            raise self.unreadable() from None

    def links(self, part: str) -> dict[str, tuple[str, str]]:
        """By ID, the kind and name of each part to which this one points. The package is ""."""
        folder, listed = posixpath.dirname(part), self.links_part(part)
        return {
            link.get("Id", ""): (
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
            )
            for link in (self.xml(listed) if listed in self else ())
        }

    def links_part(self, part: str) -> str:
        folder, file = posixpath.split(part)
        return posixpath.join(folder, "_rels", f"{file}.rels")

    def with_parts(self, changed: Mapping[str, Element]) -> bytes:
        """A copy in which every other part is the same, byte for byte."""
        if sum(entry.file_size for entry in self._parts.values()) > _COPIED_MEGABYTES * 1_000_000:
            raise UserError(f"{self._path} unpacks to over the limit of {_COPIED_MEGABYTES} MB.")
        new = {part.casefold(): root for part, root in changed.items()}
        names = [entry.filename for entry in self._parts.values()]
        with zipfile.ZipFile(copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for part in [*names, *(part for part in changed if part not in self)]:
                root = new.get(part.casefold())
                archive.writestr(part, self.read(part) if root is None else _serialised(root))
        return copy.getvalue()

    def related(self, part: str, wanted: str) -> str | None:
        links = self.links(part).values()
        return next((target for kind, target in links if kind == wanted and target in self), None)

    def unreadable(self) -> UserError:
        return UserError(
            f"{self._path} is damaged, or is not really a {self._path.suffix} file. "
            f"Open it in your {self._program} and save a copy."
        )


def _serialised(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)


def name(element: Element) -> str:
    """Without its namespace, of which each format has several versions."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, local_name: str) -> str:
    ending = f"}}{local_name}"
    for key, value in () if element is None else element.items():
        if key.endswith(ending):
            return value
    return ""
