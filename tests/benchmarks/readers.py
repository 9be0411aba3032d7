"""Whether each reader's time and memory grow in line with its file, under a cap on memory.

python -m tests.benchmarks.readers [NAME...]
"""

import io
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.inputs import read_inputs
from tests.support import STORY

CAP_MEGABYTES = 1000
PARAGRAPHS, ROWS = 600, 1000  # a novella of 30,000 words, and a large study


def texts(count):
    rng, words = random.Random(0), STORY.replace("'", "’").split()
    return [" ".join(rng.choices(words, k=50)) for _ in range(count)]


def table(count):
    return [["id", "group", "text"], *([n, "ab"[n % 2], t] for n, t in enumerate(texts(count)))]


def files(times):
    """By name, how to make each ordinary file, and then each of a shape that is hard to read."""
    import openpyxl
    import pandas as pd
    import pyreadstat
    import xlwt

    from cnstudio.files.export import delimited_line
    from cnstudio.files.workbooks import encode_workbook, workbook_bytes
    from tests.files import stories

    prose, rows = texts(PARAGRAPHS * times), table(ROWS * times)
    plain = "\n\n".join(prose)

    def word(text):
        pieces = (text[at : at + 40] for at in range(0, len(text), 40))
        return "".join(f"<w:r><w:rPr><w:i/></w:rPr><w:t>{piece}</w:t></w:r>" for piece in pieces)

    def spss():
        with tempfile.TemporaryDirectory() as folder:
            pyreadstat.write_sav(pd.DataFrame(rows[1:], columns=rows[0]), f"{folder}/a.sav")
            return Path(folder, "a.sav").read_bytes()

    def old_workbook():
        sheet = (book := xlwt.Workbook()).add_sheet("A")
        for number, row in enumerate(rows):
            for place, cell in enumerate(row):
                sheet.write(number, place, cell)
        book.save(data := io.BytesIO())
        return data.getvalue()

    def coloured():
        book = openpyxl.load_workbook(io.BytesIO(encode_workbook(rows[0], rows[1:])))
        for row in range(1, len(rows)):
            book.active.cell(row, 16_384).fill = openpyxl.styles.PatternFill("solid", "FFFF00")
        return workbook_bytes(book)

    def json_lines(records):
        return "\n".join(map(json.dumps, records))

    return {
        "a.txt": lambda: plain,
        "mac-roman.txt": lambda: plain.encode("mac_roman"),
        "a.md": lambda: plain.replace(" the ", " *the* "),
        "a.docx": lambda: stories.docx_file("".join(f"<w:p>{word(t)}</w:p>" for t in prose)),
        "a.odt": lambda: stories.odt_file("".join(f"<text:p>{t}</text:p>" for t in prose)),
        "a.rtf": lambda: stories.rtf_file(prose),
        "a.csv": lambda: "".join(map(delimited_line, rows)),
        "windows-1252.csv": lambda: "".join(map(delimited_line, rows)).encode("cp1252"),
        "unquoted.tsv": lambda: "\n".join("\t".join(map(str, row)) for row in rows),
        "a.jsonl": lambda: json_lines(dict(zip(rows[0], row, strict=True)) for row in rows[1:]),
        "a.xlsx": lambda: encode_workbook(rows[0], rows[1:]),
        "a.xls": old_workbook,
        "a.ods": lambda: stories.ods_file("".join(stories.ods_row(*map(str, r)) for r in rows)),
        "a.sav": spss,
        "coloured-far-away.xlsx": coloured,
        "new-keys.jsonl": lambda: json_lines({"text": "a", n: 1} for n in range(500 * times)),
        "empty-paragraphs.docx": lambda: stories.docx_file("<w:p/>" * 800_000 * times),
        "empty-paragraphs.odt": lambda: stories.odt_file("<text:p/>" * 190_000 * times),
        "empty-paragraphs.rtf": lambda: stories.rtf_file([""] * 100_000 * times),
        "empty-lines.csv": lambda: "id,text\n1,a" + "\n" * 200_000 * times,
        "one-paragraph.md": lambda: plain.replace("\n", " ").replace(",", " -"),
        "brackets.md": lambda: "[a <!-- ^[ " * 2000 * times,
        "hidden.md": lambda: "<span hidden>a [b]{. " * 2000 * times,
        "one-word.txt": lambda: "a" * 200_000 * times,
    }


def measure(path, small):
    """In a process of its own. A small file of the kind is read first, for the imports."""
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_MEGABYTES * 10**6,) * 2)
    with suppress(UserError):
        read_inputs([small], None)
    before, start, outcome = peak_megabytes(), time.process_time(), "read"
    try:
        read_inputs([path], None)
    except UserError as error:
        outcome = "refused" if "limit" in str(error) else str(error)
    print(json.dumps([time.process_time() - start, peak_megabytes() - before, outcome]))


def peak_megabytes():
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1000


def main(names):
    makers = files(1), files(10)
    print("| File | Processor time | At ten times | Ratio | Memory at ten times |\n" + "|---" * 5)
    with tempfile.TemporaryDirectory() as folder:
        for name in names or makers[0]:
            path, small, results = Path(folder, name), Path(folder, f"small {name}"), []
            small.write_bytes(b"")
            for maker in makers:
                content = maker[name]()
                path.write_bytes(content.encode() if isinstance(content, str) else content)
                command = [sys.executable, "-m", __spec__.name, "--measure", path, small]
                results.append(json.loads(subprocess.check_output(command)))
            (short, _, _), (long, megabytes, outcome) = results
            ratio = f"{long / short:.1f}" if outcome == "read" else outcome
            print(f"| {name} | {short:.3f} s | {long:.3f} s | {ratio} | {megabytes:.0f} MB |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(*map(Path, sys.argv[2:]))
    else:
        main(sys.argv[1:])
