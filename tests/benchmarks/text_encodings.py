"""How often a file's encoding is misjudged, on real passages saved in each.

python -m tests.benchmarks.text_encodings

It takes the second half of each table. The arguments in `files.decoding` were chosen on the first.
"""

import random
import tempfile
from collections import Counter
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.decoding import read_text_file
from cnstudio.files.export import delimited_line
from tests.support import data_rows

FILES = 300
SOURCES = ("fiction-passages", "personal-stories", "web-fiction", "very-short-stories")
WORDS = "café naïve Zoë fiancée José £5 €20 señor über didn’t so— oh… “no”"
ENCODINGS = ("utf-8", "utf-16", "cp1252", "mac_roman")
STRAY = "It didn’t."


def passages(rng):
    for source in SOURCES:
        rows = data_rows(f"{source}.csv")
        for row in rng.sample(rows[len(rows) // 2 :], 500):
            yield row["text"].replace("\u2060", "").replace("\u200a", "")


def files():
    """Each with its kind, its encoding, its bytes, and its text unless it should be refused."""
    rng = random.Random(1)
    texts = list(passages(rng))
    storable = [t for t in texts if all(t.encode(e, "ignore").decode(e) == t for e in ENCODINGS)]
    plain = [text for text in storable if text.isascii()]
    marked = [text for text in storable if not text.isascii()]

    def with_one_mark():
        words = rng.choice(plain).split(" ")
        words.insert(rng.randrange(len(words)), rng.choice(WORDS.split()))
        return " ".join(words)

    def table():
        rows = enumerate([rng.choice(marked), *rng.sample(storable, 19)])
        return "".join(map(delimited_line, [("id", "text"), *rows]))

    kinds = {
        "A passage": rng.sample(marked, FILES),
        "A table of 20": [table() for _ in range(FILES)],
        "One accent or mark": [with_one_mark() for _ in range(FILES)],
    }
    for kind, made in kinds.items():
        for text in made:
            yield from ((kind, encoding, text.encode(encoding), text) for encoding in ENCODINGS)
            yield kind, "mixed", text.encode() + f"20,{STRAY}".encode("cp1252"), None


def main(read=read_text_file):
    counts = {}
    with tempfile.TemporaryDirectory() as folder:
        for kind, encoding, data, text in files():
            (path := Path(folder, "file")).write_bytes(data)
            try:
                outcome = "right" if read(path, 1) == text else "misread"
            except UserError:
                outcome = "refused"
            counts.setdefault((kind, encoding), Counter())[outcome] += 1
    print("| File | Encoding | Right | Refused | Misread |\n" + "|---" * 5 + "|")
    for (kind, encoding), each in counts.items():
        print(f"| {kind} | {encoding} | {each['right']} | {each['refused']} | {each['misread']} |")


if __name__ == "__main__":
    main()
