"""Notes as the rows of a table, for the command line and Python."""

from collections.abc import Sequence

from cnstudio.errors import UserError
from cnstudio.files.cells import Row
from cnstudio.scoring.scores import MAX_CHARACTERS
from cnstudio.text.language import is_another_language
from cnstudio.text.normalise import normalise
from cnstudio.worker.plans import Plan
from cnstudio.write.jobs import NoteTexts
from cnstudio.write.notes.results import Note

NOTE_COLUMNS = ["row", "kind", "start", "end", "text", "message"]
_NAMED_ROWS = 10


def notes_on(texts: Sequence[str]) -> Plan[list[list[Note]]]:
    for row, text in enumerate(texts, 1):
        if len(text) > MAX_CHARACTERS:
            raise UserError(f"Text {row} is over the limit of {MAX_CHARACTERS:,} characters.")
    found: list[list[Note]] = yield NoteTexts(texts)
    return found


def note_rows(texts: Sequence[str]) -> Plan[list[Row]]:
    found = yield from notes_on(texts)
    return [
        [row, str(note.kind), *note[1:]] for row, notes in enumerate(found, 1) for note in notes
    ]


def unread_rows(texts: Sequence[str]) -> str:
    """So that having no notes is not taken for praise."""
    rows = [str(n) for n, text in enumerate(texts, 1) if is_another_language(normalise(text).text)]
    named = ", ".join(rows[:_NAMED_ROWS]) + (" and more" if rows[_NAMED_ROWS:] else "")
    return named and f"Not in English, and so without notes: row {named}."
