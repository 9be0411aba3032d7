"""From a user's texts to the documents of a corpus."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from cnstudio.corpora.recipe import FEWEST_DOCUMENTS, Sources
from cnstudio.errors import UserError
from cnstudio.files.dates import read_dates
from cnstudio.files.inputs import read_inputs
from cnstudio.progress import Progress, Steps
from cnstudio.reference.documents import Document, with_draws
from cnstudio.reference.file import passage_digest
from cnstudio.scoring.scores import MAX_CHARACTERS, MIN_WORDS
from cnstudio.text.language import is_another_language
from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words

_TITLE_CHARACTERS = 70
_TEXTS_IN_A_STEP = 200

Gathered = tuple[list[Document], list[str]]  # and notes on what was left out


def gather_files(sources: Sources, present: Sequence[Document]) -> Steps[Gathered]:
    table = read_inputs(sources.paths, sources.text_column)
    if sources.title_column:
        titles = table.column(sources.title_column)
    else:
        titles = ["" if table.text_column else Path(row[0]).stem for row in table.rows]
    dates = read_dates(table.column(sources.date_column)) if sources.date_column else None
    for number, text in enumerate(table.texts, 1):
        if len(text) > MAX_CHARACTERS:
            raise UserError(f"Text {number} is over the limit of {MAX_CHARACTERS:,} characters.")
    documents, notes = yield from gather(table.texts, present, titles, dates)
    return documents, [*table.notes, *notes]


def gather(
    texts: Sequence[str],
    present: Sequence[Document] = (),
    titles: Sequence[str] | None = None,
    dates: Sequence[str | None] | None = None,
) -> Steps[Gathered]:
    """Those that are long enough, English and new. Without `titles`, nothing names them."""
    seen = {passage_digest(document.text) for document in present}
    first_work = max((document.work + 1 for document in present), default=0)
    documents: list[Document] = []
    left_out: Counter[str] = Counter()
    for number, typed in enumerate(texts):
        if number % _TEXTS_IN_A_STEP == 0:
            yield Progress("Reading", number, len(texts))
        text = normalise(typed).text if len(typed) <= MAX_CHARACTERS else ""
        if count_words(text) < MIN_WORDS:
            left_out[f"with fewer than {MIN_WORDS} words"] += 1
        elif is_another_language(text):
            left_out["in another language"] += 1
        elif (digest := passage_digest(text)) in seen:
            left_out["as duplicates"] += 1
        else:
            seen.add(digest)
            title = "" if titles is None else " ".join(titles[number].split()) or _opening(text)
            date = dates[number] if dates else None
            documents.append(Document(text, first_work + len(documents), title, date=date))
    counts = ", and ".join(f"{count:,} {reason}" for reason, count in left_out.items())
    notes = [f"Of {len(texts):,} texts, it left out {counts}."] if counts else []
    return with_draws(documents), notes


def check_enough(documents: Sequence[Document], notes: Sequence[str]) -> None:
    if len(documents) < FEWEST_DOCUMENTS:
        raise UserError(
            " ".join(
                [
                    f"A corpus needs at least {FEWEST_DOCUMENTS} different documents, "
                    f"and this one would have {len(documents)}.",
                    *notes,
                ]
            )
        )


def _opening(text: str) -> str:
    return " ".join(text[:_TITLE_CHARACTERS].split()[:-1]) + "…"
