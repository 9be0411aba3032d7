"""`cnstudio score`: a row of scores for each document or table row."""

from collections.abc import Sequence
from pathlib import Path

from cnstudio.batch.batch import Batch
from cnstudio.batch.results import FAST_DSI, Results
from cnstudio.cli.console import ProgressLine, print_row, say
from cnstudio.errors import UserError
from cnstudio.files.export import check_exportable, export_table
from cnstudio.files.inputs import read_inputs
from cnstudio.scoring.scores import Status
from cnstudio.worker.supervisor import BlockingWorker


def score(
    files: Sequence[Path],
    text_column: str | None,
    corpus: str,
    only: str | None,
    rank_by: str | None,
    word_vectors: Sequence[Path],
    output: Path | None,
    rating_model: Path | None,
) -> int:
    if only and rank_by not in (None, "dsi"):
        raise UserError(f"With --only {only} there is no {rank_by} to rank by.")
    table = read_inputs(files, text_column)
    if output:
        check_exportable(output, table.rows, [*files, *word_vectors, *filter(None, [rating_model])])
    batch = Batch(
        table, None if only else corpus, word_vectors, rating_model, is_fast=only == FAST_DSI
    )
    results = Results(batch, rank_by)
    printed = 0

    def print_rows() -> None:
        """The header waits for the first, so that a missing model leaves no half result."""
        nonlocal printed
        while printed < len(batch.scores) and batch.scores[printed]:
            if not printed:
                print_row(results.columns)
            print_row(results.row(printed))
            printed += 1

    def show(update: object) -> None:
        if not (output or rank_by):
            line.clear()
            print_rows()
        line.update(update)

    with BlockingWorker() as worker, ProgressLine() as line:
        worker.run(batch.plan(), show)
    if output:
        export_table(output, results.columns, results.rows())
    elif not table.texts:
        print_row(results.columns)
    else:
        results.rank()
        print_rows()
    batch.forget()
    resumed = "It went on from an earlier run that was stopped." if batch.is_resumed else ""
    say(*batch.notes, results.renamed, resumed)
    return int(any(scores and scores.status is Status.FAILED for scores in batch.scores))
