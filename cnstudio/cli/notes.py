"""`cnstudio notes`: a row for each note on documents or on the rows of tables."""

from collections.abc import Sequence
from pathlib import Path

from cnstudio.cli.console import ProgressLine, print_table, say
from cnstudio.files.export import check_exportable, export_table
from cnstudio.files.inputs import read_inputs
from cnstudio.worker.supervisor import BlockingWorker
from cnstudio.write.note_table import NOTE_COLUMNS, note_rows, unread_rows


def notes(files: Sequence[Path], text_column: str | None, output: Path | None) -> None:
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
