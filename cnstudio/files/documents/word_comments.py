"""Adding comments to a .docx file. Its runs are split where they begin and end, and that is all."""

import posixpath
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import accumulate, count, islice, takewhile
from typing import NamedTuple

from lxml import etree

from cnstudio.errors import UserError
from cnstudio.files.documents.word import Piece, WordFile
from cnstudio.files.documents.xml_text import storable
from cnstudio.files.export import distinct_name
from cnstudio.files.package import Element, attribute, name

AUTHOR = "CN Studio"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_LINKS = "http://schemas.openxmlformats.org/package/2006/relationships"
_TYPES = "[Content_Types].xml"
_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"
_PRINTED = re.compile(r"\S")


class Comment(NamedTuple):
    start: int  # in code points of the text as `read_document` gives it
    end: int
    text: str


_Place = tuple[int, int]  # a piece of the text, and a gap between its characters


def commented(file: WordFile, text: str, comments: Sequence[Comment]) -> bytes:
    """`text` is the file's. A comment that is already on the same words is not repeated."""
    pieces = list(file.pieces())
    if _printed(text) != _printed("".join(piece.text for piece in pieces)):
        raise UserError(f"{file.path} was changed while it was being read. Try again.")
    package, make = file.package, _Maker(file.document)
    part = package.related(file.main, "comments")
    listed = package.xml(part) if part else make("comments", is_root=True)
    earlier = {
        attribute(each, "id"): "".join(map(str, each.itertext()))
        for each in listed
        if attribute(each, "author") == AUTHOR
    }
    used = (attribute(each, "id") for root in (file.document, listed) for each in root.iter())
    numbers = count(max((int(each) for each in used if each.isdecimal()), default=0) + 1)
    marks: dict[_Place, list[Element]] = defaultdict(list)
    for comment, start, end in _placed(pieces, text, sorted(comments)):
        if not start[1] and comment.text in map(earlier.get, _opened_at(pieces[start[0]])):
            continue
        number = str(next(numbers))
        marks[start].append(make("commentRangeStart", id=number))
        reference = make("r", make("commentReference", id=number))
        marks[end][:0] = [make("commentRangeEnd", id=number), reference]
        listed.append(_comment(make, number, comment.text))
    for place in sorted(marks, reverse=True):  # so that no split moves a place still to come
        _insert(pieces[place[0]], place[1], marks[place])
    changed = {file.main: file.document} | ({part: listed} if part else _added(file, listed))
    return package.with_parts(changed if marks else {})


class _Maker:
    """Of elements in the document's own namespace, of which there are two versions."""

    def __init__(self, document: Element) -> None:
        self._space = str(etree.QName(document).namespace)

    def __call__(self, tag: str, *within: Element, is_root: bool = False, **values: str) -> Element:
        named = {f"{{{self._space}}}{key}": value for key, value in values.items()}
        prefixes = {"w": self._space} if is_root else None
        element = etree.Element(f"{{{self._space}}}{tag}", named, prefixes)
        element.extend(within)
        return element


def _comment(make: _Maker, number: str, text: str) -> Element:
    words = make("t")
    _set_text(words, storable(text))
    paragraph = make("p", make("r", make("annotationRef")), make("r", words))
    # Word shows this as it stands, and itself writes the local time under a Z.
    now = f"{datetime.now(UTC).astimezone():%Y-%m-%dT%H:%M:00Z}"
    return make("comment", paragraph, id=number, author=AUTHOR, initials="CN", date=now)


def _printed(text: str) -> str:
    return "".join(text.split())


def _placed(
    pieces: Sequence[Piece], text: str, comments: Sequence[Comment]
) -> Iterator[tuple[Comment, _Place, _Place]]:
    """By counting printed characters, since reading changes only the spaces between them."""
    starts = [0, *accumulate(len(_printed(piece.text)) for piece in pieces)]

    def place(printed: int) -> _Place:
        number = bisect_right(starts, printed) - 1
        found = _PRINTED.finditer(pieces[number].text)
        return number, next(islice(found, printed - starts[number], None)).start()

    first = counted_to = 0
    for comment in comments:
        first += len(_printed(text[counted_to : comment.start]))
        counted_to = comment.start
        printed = range(first, first + len(_printed(text[comment.start : comment.end])))
        # A heading's "#" is in the text, and nowhere in the file.
        ends = [
            next((each for each in map(place, order) if pieces[each[0]].part is not None), None)
            for order in (printed, reversed(printed))
        ]
        if ends[0] and ends[1]:
            yield comment, ends[0], (ends[1][0], ends[1][1] + 1)


def _opened_at(piece: Piece) -> Iterator[str]:
    """The IDs of the comments that begin with this piece's run."""
    if piece.part is not None and (run := piece.part.getparent()) is not None:
        before = run.itersiblings(preceding=True)
        for mark in takewhile(lambda each: name(each) == "commentRangeStart", before):
            yield attribute(mark, "id")


def _insert(piece: Piece, gap: int, marks: Sequence[Element]) -> None:
    """Splits the run there, unless that is one of its ends."""
    part = piece.part
    assert part is not None
    run = part.getparent()
    assert run is not None
    if name(part) == "t" and 0 < gap < len(text := part.text or ""):
        part.addnext(rest := deepcopy(part))
        _set_text(part, text[:gap])
        _set_text(rest, text[gap:])
    after = [*([] if gap else [part]), *part.itersiblings()]
    properties = [each for each in run if name(each) == "rPr"]
    if len(after) + len(properties) == len(run):
        for mark in marks:
            run.addprevious(mark)
        return
    if after:
        run.addnext(second := run.makeelement(run.tag, dict(run.items())))
        second.extend([*map(deepcopy, properties), *after])
    for mark in reversed(marks):
        run.addnext(mark)


def _set_text(element: Element, text: str) -> None:
    element.text = text
    element.set(_KEEP_SPACES, "preserve")


def _added(file: WordFile, comments: Element) -> dict[str, Element]:
    """A first part of comments, and the two lists that must name it."""
    package, folder = file.package, posixpath.dirname(file.main)
    names = (f"comments{number or ''}.xml" for number in count())
    called = next(each for each in names if posixpath.join(folder, each) not in package)
    part, links_part = posixpath.join(folder, called), package.links_part(file.main)
    links = etree.Element(f"{{{_LINKS}}}Relationships", nsmap={None: _LINKS})
    links = package.xml(links_part) if links_part in package else links
    kinds = (link.get("Type", "") for link in package.xml(package.links_part("")))
    family = next(kind for kind in kinds if kind.endswith("/officeDocument")).rpartition("/")[0]
    key = distinct_name("comments", package.links(file.main))
    _append(links, "Relationship", Id=key, Type=f"{family}/comments", Target=called)
    _append(
        types := package.xml(_TYPES), "Override", PartName=f"/{part}", ContentType=_CONTENT_TYPE
    )
    return {part: comments, links_part: links, _TYPES: types}


def _append(parent: Element, tag: str, **values: str) -> None:
    etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag), values)
