"""Word's .docx: the body as it prints with every tracked change accepted."""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.documents.marks import marked, unmarked
from cnstudio.files.documents.word_names import is_generated_field
from cnstudio.files.documents.word_styles import Format, Styles, is_on
from cnstudio.files.package import Element, Package, attribute, name

# Deleted text, text boxes, pictures, readings above a word, and properties.
_LEFT_OUT = {"del", "moveFrom", "drawing", "pict", "object", "Fallback", "rt", "pPr", "rPr"}
_GENERATED_GALLERIES = ("Table of Contents", "Bibliographies")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\u2028", "cr": "\u2028", "noBreakHyphen": "-"}
# Not the private codes by which a font of symbols numbers its own shapes.
_CHARACTER_CODE = re.compile(r"0*(?:1[0-9A-F]{4}|[1-9A-C][0-9A-F]{3}|FE0F)", re.IGNORECASE)
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read(path: Path) -> list[str]:
    package = Package.of_document(path)
    main = package.related("", "officeDocument")
    if main is None or name(document := package.xml(main)) != "document":
        raise package.unreadable()
    if next(document.iter("{*}altChunk", "{*}subDoc"), None) is not None:
        raise UserError(
            f"Part of the text of {path} is in another document, which is embedded or linked. "
            "Open it in Word, copy all of it into a new document, and open that."
        )
    styles = package.related(main, "styles")
    body = _Body(Styles(package.xml(styles) if styles else ()))
    paragraphs = list(body.paragraphs(document))
    if body.fields.hide_text:  # one that never ends has swallowed the rest
        raise package.unreadable()
    return paragraphs


def encode(paragraphs: Sequence[str]) -> bytes:
    import docx  # slow to import, and seldom needed

    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    for paragraph in paragraphs:
        level, text = unmarked(_NOT_IN_XML.sub(" ", paragraph))
        document.add_paragraph(text.replace("\u2028", "\n"), f"Heading {level}" if level else None)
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
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self.fields = _Fields()

    def paragraphs(self, document: Element) -> Iterator[str]:
        pieces: list[str] = []
        for paragraph in filter(len, _within(document, "p")):
            own = self._styles.of_paragraph(paragraph)
            texts = [text for run in _within(paragraph, "r") for text in self._run(run, own)]
            pieces += [] if own.is_contents else texts
            if not own.runs_on:
                yield marked(own.level, "".join(pieces))
                pieces.clear()
        yield "".join(pieces)

    def _run(self, run: Element, paragraph: Format) -> Iterator[str]:
        is_hidden = self._styles.of_run(run, paragraph).is_hidden
        for kind, part in _parts(run):
            if kind == "fldChar":
                self.fields.mark(attribute(part, "fldCharType"))
            elif kind == "instrText":
                self.fields.instruct(part.text or "")
            elif attribute(part, "customMarkFollows") in ("1", "true", "on"):
                is_hidden = True  # the rest of the run is a footnote's own sign
            elif not (is_hidden or self.fields.hide_text):
                yield _text(kind, part)


def _within(parent: Element, wanted: str) -> Iterator[Element]:
    for child in parent:
        kind = name(child)
        if kind == wanted:
            yield child
        elif kind not in _LEFT_OUT and not _is_generated(kind, child):
            yield from _within(child, wanted)


def _parts(run: Element) -> Iterator[tuple[str, Element]]:
    for child in run:
        if (kind := name(child)) not in _LEFT_OUT:
            yield kind, child
            yield from _parts(child)


def _is_generated(kind: str, element: Element) -> bool:
    """A table of contents and the like, or the prompt in a box that nobody has filled."""
    if kind == "sdt":
        gallery = element.find("{*}sdtPr/{*}docPartObj/{*}docPartGallery")
        is_prompt = is_on(element.find("{*}sdtPr/{*}showingPlcHdr"))
        return is_prompt or attribute(gallery, "val") in _GENERATED_GALLERIES
    return kind == "fldSimple" and is_generated_field(attribute(element, "instr"))


def _text(kind: str, part: Element) -> str:
    if kind == "t":
        return (part.text or "").replace("\n", " ")
    if kind in ("sym", "symEx") and _CHARACTER_CODE.fullmatch(code := attribute(part, "char")):
        return chr(int(code, 16))
    return _CHARACTERS.get(kind, "")
