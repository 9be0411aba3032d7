"""A Word file as an editor sends it back: italics, a footnote, a comment, a picture and changes."""

import io
import struct
import zipfile
import zlib

import docx
from docx.oxml import parse_xml

from tests.files.stories import zipped

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
BY = 'w:author="Ines" w:date="2026-01-01T10:00:00Z"'
TEXT = (
    "# The 🐝 year\u2029"
    "😀 Her blood ran cold at the 👩‍👩‍👧 sight, and time stood still.\u2029"
    "It was the calm before the storm,\tand all were waiting."
)


def picture():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 8, 8, 8, 0, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n"
        + header
        + chunk(b"IDAT", zlib.compress(bytes(72)))
        + chunk(b"IEND", b"")
    )


def revised_book():
    document = docx.Document()
    document.add_heading("The 🐝 year", 1)
    first = document.add_paragraph("😀 Her blo")
    first.add_run("od ran").italic = True
    first.add_run(" cold at the 👩‍👩‍👧 sight")
    first._p.append(parse_xml(f'<w:r {W}><w:footnoteReference w:id="2"/></w:r>'))
    document.add_comment(first.add_run(", and time stood still."), "Is this new?", "Ines")
    document.add_picture(io.BytesIO(picture()))
    second = document.add_paragraph("It was the calm ")
    for xml in (
        f'<w:del {W} w:id="7" {BY}><w:r><w:delText>after</w:delText></w:r></w:del>',
        f'<w:ins {W} w:id="8" {BY}><w:r><w:t>before</w:t></w:r></w:ins>',
    ):
        second._p.append(parse_xml(xml))
    second.add_run(" the storm,\tand all were ")
    second.add_run("waiting.").bold = True
    document.save(archive := io.BytesIO())
    parts = parts_of(archive.getvalue())
    parts["word/footnotes.xml"] = (
        f'<w:footnotes {W}><w:footnote w:type="separator" w:id="0"><w:p/></w:footnote>'
        '<w:footnote w:type="continuationSeparator" w:id="1"><w:p/></w:footnote>'
        '<w:footnote w:id="2"><w:p><w:r><w:t>Of a swarm.</w:t></w:r></w:p></w:footnote>'
        "</w:footnotes>"
    )
    link = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    for name, end, entry in (
        (
            "word/_rels/document.xml.rels",
            "</Relationships>",
            f'<Relationship Id="f" Type="{link}" Target="footnotes.xml"/>',
        ),
        (
            "[Content_Types].xml",
            "</Types>",
            f'<Override PartName="/word/footnotes.xml" ContentType="{kind}"/>',
        ),
    ):
        parts[name] = parts[name].replace(end.encode(), (entry + end).encode())
    return zipped(parts)


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return {name: package.read(name) for name in package.namelist()}


def comments_in(file):
    """Each one's author, its text, and the words that it lies on, as python-docx reads them."""
    document, words, within = docx.Document(file), {}, set()
    for element in document.element.iter():
        kind, number = element.tag.rpartition("}")[2], next(iter(element.values()), None)
        if kind == "commentRangeStart":
            within.add(number)
        elif kind == "commentRangeEnd":
            within.remove(number)
        elif kind in ("t", "tab"):
            for number in within:
                words[int(number)] = words.get(int(number), "") + (element.text or "\t")
    assert not within
    return sorted((each.author, each.text, words[each.comment_id]) for each in document.comments)
