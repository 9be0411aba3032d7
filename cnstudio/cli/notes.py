"""`cnstudio notes`: a row for each note on documents or on the rows of tables, or comments."""

from collections.abc import Sequence
from pathlib import Path

from cnstudio.cli.console import ProgressLine, print_table, say
from cnstudio.errors import UserError
from cnstudio.files.documents import READABLE, read_styled
from cnstudio.files.export import check_exportable, export_table
from cnstudio.files.inputs import read_inputs
from cnstudio.reports.wording import counted
from cnstudio.worker.supervisor import BlockingWorker
from cnstudio.write import note_comments as comments
from cnstudio.write.note_table import NOTE_COLUMNS, note_rows, notes_on, unread_rows


def notes(files: Sequence[Path], text_column: str | None, output: Path | None) -> None:
    if output and output.suffix.lower() == comments.SUFFIX:
        _write_comments(files, output)
        return
    table = read_inputs(files, text_column)
    if output:
        check_exportable(output, [], files)
    with BlockingWorker() as worker, ProgressLine() as line:
        rows = worker.run(note_rows(table.texts), line.update)
    if output:
        export_table(output, NOTE_COLUMNS, rows)
    else:
        print_table(NOTE_COLUMNS, rows)
    say(*table.notes, unread_rows(table.texts))


def _write_comments(files: Sequence[Path], output: Path) -> None:
    file, *others = files
    if others or file.suffix.lower() not in READABLE:
        raise UserError(f"Comments are written for one document at a time: {', '.join(READABLE)}.")
    comments.check_destination(output, file)
    text = read_styled(file).text
    with BlockingWorker() as worker, ProgressLine() as line:
        (found,) = worker.run(notes_on([text.text]), line.update)
    is_word = file.suffix.lower() == comments.SUFFIX
    comments.write_comments(output, text, found, file if is_word else None)
    holds = f"is a copy of {file}" if is_word else f"has the words, italics and bold of {file}"
    say(
        f"{output} {holds}, with {counted(len(found), 'note')} as comments.",
        unread_rows([text.text]),
    )
