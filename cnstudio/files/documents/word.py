"""Word's .docx: the body as it prints with every tracked change accepted."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cnstudio.errors import UserError
from cnstudio.files.documents.left_out import LeftOut
from cnstudio.files.documents.marks import heading_mark, marked, without_mark
from cnstudio.files.documents.styled import BOLD, ITALIC, Styled, emphasis_of
from cnstudio.files.documents.word_names import is_generated_field
from cnstudio.files.documents.word_styles import Format, Styles, is_on
from cnstudio.files.documents.xml_text import AS_SPACES, storable
from cnstudio.files.package import Element, Package, attribute, name

# Deleted text, text boxes, pictures, readings above a word, and properties.
_LEFT_OUT = {"del", "moveFrom", "drawing", "pict", "object", "Fallback", "rt", "pPr", "rPr"}
_GENERATED_GALLERIES = ("Table of Contents", "Bibliographies")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\u2028", "cr": "\u2028", "noBreakHyphen": "-"}
# Not the private codes by which a font of symbols numbers its own shapes.
_CHARACTER_CODE = re.compile(r"0*(?:1[0-9A-F]{4}|[1-9A-C][0-9A-F]{3}|FE0F)", re.IGNORECASE)
_COUNTED = {
    **dict.fromkeys(("footnoteReference", "endnoteReference"), LeftOut.NOTE),
    "commentReference": LeftOut.COMMENT,
    **dict.fromkeys(("drawing", "pict", "object"), LeftOut.PICTURE),
    **dict.fromkeys(("ins", "del", "moveFrom"), LeftOut.TRACKED),
    "tbl": LeftOut.TABLE,
}


class Piece(NamedTuple):
    text: str
    emphasis: int
    part: Element | None  # the child of a run that holds it


class WordFile:
    def __init__(self, path: Path, package: Package) -> None:
        main = package.related("", "officeDocument")
        if main is None or name(document := package.xml(main)) != "document":
            raise package.unreadable()
        if next(document.iter("{*}altChunk", "{*}subDoc"), None) is not None:
            raise UserError(
                f"Part of the text of {path} is in another document, which is embedded or linked. "
                "Open it in Word, copy all of it into a new document, and open that."
            )
        self.path, self.package, self.main, self.document = path, package, main, document

    def paragraphs(self, left_out: Counter[LeftOut]) -> Iterator[tuple[int, list[Piece]]]:
        """Each with its level as a heading."""
        styles = self.package.related(self.main, "styles")
        body = _Body(Styles(self.package.xml(styles) if styles else ()), left_out)
        yield from body.paragraphs(self.document)
        if body.fields.hide_text:  # one that never ends has swallowed the rest
            raise self.package.unreadable()

    def pieces(self) -> Iterator[Piece]:
        """They spell the text as it is read, but for its spaces."""
        for level, pieces in self.paragraphs(Counter()):
            if any(piece.text.strip() for piece in pieces):
                yield from [Piece(heading_mark(level), 0, None), *pieces]

    def beside_the_body(self) -> Iterator[LeftOut]:
        yield LeftOut.FORMATTING
        for each in self.document.iter(*(f"{{*}}{tag}" for tag in _COUNTED)):
            if next(each.iterancestors("{*}Fallback"), None) is None:  # which repeats a picture
                yield _COUNTED[name(each)]
        galleries = (attribute(each, "val") for each in self.document.iter("{*}docPartGallery"))
        yield from (LeftOut.CONTENTS for each in galleries if each in _GENERATED_GALLERIES)
        for kind, part in self.package.links(self.main).values():
            if kind == "hyperlink":
                yield LeftOut.ADDRESS
            elif kind in ("header", "footer") and part in self.package:
                yield LeftOut.HEADER


def read(path: Path, left_out: Counter[LeftOut]) -> list[Styled]:
    file = WordFile(path, Package.of_document(path))
    left_out.update(file.beside_the_body())
    return [
        marked(level, Styled.of((text, kind) for text, kind, _ in pieces))
        for level, pieces in file.paragraphs(left_out)
    ]


def encode(paragraphs: Sequence[Styled]) -> bytes:
    import docx  # slow to import, and seldom needed

    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    for paragraph in paragraphs:
        level, text = without_mark(paragraph)
        added = document.add_paragraph(style=f"Heading {level}" if level else None)
        for piece, kind in text.pieces():
            run = added.add_run(storable(piece).replace("\u2028", "\n"))
            if kind:
                run.italic, run.bold = bool(kind & ITALIC) or None, bool(kind & BOLD) or None
    archive = io.BytesIO()
    document.save(archive)
    return archive.getvalue()


class _Fields:
    """The open fields. Each has an instruction and then a result, which may span paragraphs."""

    def __init__(self) -> None:
        self._hiding = [False]  # outside any field, and then within each
        self._instruction: list[str] = []

    @property
    def hide_text(self) -> bool:
        return self._hiding[-1]

    def instruct(self, text: str) -> None:
        self._instruction.append(text)

    def mark(self, kind: str) -> None:
        if kind == "begin":
            self._hiding.append(True)
        elif kind == "separate" and self._hiding[1:]:
            self._hiding[-1] = self._hiding[-2] or is_generated_field("".join(self._instruction))
        elif kind == "end" and self._hiding[1:]:
            self._hiding.pop()
        self._instruction.clear()


class _Body:
    def __init__(self, styles: Styles, left_out: Counter[LeftOut]) -> None:
        self._styles = styles
        self._left_out = left_out
        self.fields = _Fields()

    def paragraphs(self, document: Element) -> Iterator[tuple[int, list[Piece]]]:
        pieces: list[Piece] = []
        for paragraph in filter(len, _within(document, "p")):
            own = self._styles.of_paragraph(paragraph)
            found = [piece for run in _within(paragraph, "r") for piece in self._run(run, own)]
            if own.is_contents:
                self._left_out[LeftOut.CONTENTS] += 1
            else:
                pieces += found
            if not own.runs_on:
                yield own.level, pieces
                pieces = []
        yield 0, pieces

    def _run(self, run: Element, paragraph: Format) -> Iterator[Piece]:
        own = self._styles.of_run(run, paragraph)
        is_hidden, emphasis = own.is_hidden, emphasis_of(own.is_italic, own.is_bold)
        if is_hidden:
            self._left_out[LeftOut.HIDDEN] += 1
        for kind, part, holder in _parts(run):
            if kind == "fldChar":
                self.fields.mark(attribute(part, "fldCharType"))
            elif kind == "instrText":
                self.fields.instruct(part.text or "")
            elif attribute(part, "customMarkFollows") in ("1", "true", "on"):
                is_hidden = True  # the rest of the run is a footnote's own sign
            elif not (is_hidden or self.fields.hide_text) and (text := _text(kind, part)):
                yield Piece(text, emphasis, holder)


def _within(parent: Element, wanted: str) -> Iterator[Element]:
    for child in parent:
        kind = name(child)
        if kind == wanted:
            yield child
        elif kind not in _LEFT_OUT and not _is_generated(kind, child):
            yield from _within(child, wanted)


def _parts(
    parent: Element, holder: Element | None = None
) -> Iterator[tuple[str, Element, Element]]:
    """All that is in a run, each with the run's own child that it is or lies in."""
    for child in parent:
        if (kind := name(child)) not in _LEFT_OUT:
            outermost = child if holder is None else holder
            yield kind, child, outermost
            yield from _parts(child, outermost)


def _is_generated(kind: str, element: Element) -> bool:
    """A table of contents and the like, or the prompt in a box that nobody has filled."""
    if kind == "sdt":
        gallery = element.find("{*}sdtPr/{*}docPartObj/{*}docPartGallery")
        is_prompt = is_on(element.find("{*}sdtPr/{*}showingPlcHdr"))
        return is_prompt or attribute(gallery, "val") in _GENERATED_GALLERIES
    return kind == "fldSimple" and is_generated_field(attribute(element, "instr"))


def _text(kind: str, part: Element) -> str:
    if kind == "t":
        return (part.text or "").translate(AS_SPACES)
    if kind in ("sym", "symEx") and _CHARACTER_CODE.fullmatch(code := attribute(part, "char")):
        return chr(int(code, 16))
    return _CHARACTERS.get(kind, "")
