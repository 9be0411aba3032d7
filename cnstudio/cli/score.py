"""`cnstudio score`: a row of scores for each document or table row."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path

from cnstudio.cli.console import ProgressLine, print_row, say
from cnstudio.cli.inputs import read_inputs
from cnstudio.corpus.file import corpus_path
from cnstudio.errors import UserError
from cnstudio.files.export import Cell, Row, check_exportable, distinct_name, export_table
from cnstudio.jobs.messages import JobCrashedError
from cnstudio.jobs.tasks import ScoreText
from cnstudio.jobs.worker import BlockingWorker
from cnstudio.progress import Progress
from cnstudio.scoring.scores import RANKED, Provenance, Scores, Status

_SCORES = (
    "words",
    "guarded_cn",
    "verdict",
    "sense",
    "surprise_rank",
    "dsi",
    "cn",
    "perplexity",
    "surprise",
    "retention",
    "alignment",
    "generativity",
    "coherence",
    "status",
)
_PROVENANCE = tuple(field.name for field in fields(Provenance))
COLUMNS = (*_SCORES, *(f"{name}_percentile" for name in RANKED), *_PROVENANCE)


def score(
    files: Sequence[Path],
    text_column: str | None,
    corpus: str,
    only: str | None,
    output: Path | None,
) -> int:
    corpus_path(corpus)
    table = read_inputs(files, text_column)
    if output:
        check_exportable(output, table.rows)
        if output.exists() and any(output.samefile(file) for file in files):
            raise UserError(f"{output} is one of the inputs. Write the scores to another file.")
    columns = _with_score_columns(table.columns)
    rows: list[Row] = []
    failures = 0
    results = _score_texts(table.texts, None if only else corpus)
    for cells, scores in zip(table.rows, results, strict=True):
        failures += scores.status is Status.FAILED
        rows.append([*cells, *_cells(scores)])
        if not output:
            if len(rows) == 1:  # not sooner, so that a missing model leaves no half result
                print_row(columns)
            print_row(rows[-1])
    if output:
        export_table(output, columns, rows)
    elif not rows:
        print_row(columns)
    return 1 if failures else 0


def _with_score_columns(given: Sequence[str]) -> list[str]:
    columns = list(given)
    renamed = []
    for name in COLUMNS:
        columns.append(distinct_name(name, columns))
        if columns[-1] != name:
            renamed.append(f"{name} is in {columns[-1]}")
    if renamed:
        say(f"The input's own columns are kept, so the new {', '.join(renamed)}.")
    return columns


def _score_texts(texts: Sequence[str], corpus: str | None) -> Iterator[Scores]:
    with BlockingWorker() as worker, ProgressLine() as line:

        def show_progress_of_a_lone_text(update: Scores | Progress) -> None:
            if len(texts) == 1 and isinstance(update, Progress):
                line.show(update)

        for done, text in enumerate(texts):
            line.show(Progress("Scoring", done, len(texts)))
            try:
                scores = worker.run(ScoreText(text, corpus), show_progress_of_a_lone_text)
            except JobCrashedError as error:
                say(f"Text {done + 1} was not scored. {error}")
                scores = Scores(Status.FAILED)
            line.clear()
            yield scores


def _cells(scores: Scores) -> list[Cell]:
    percentiles = (scores.percentiles.get(name) for name in RANKED)
    return [
        *(_rounded(getattr(scores, name)) for name in _SCORES),
        *(None if percentile is None else round(percentile, 1) for percentile in percentiles),
        *(getattr(scores.provenance, name, None) for name in _PROVENANCE),
    ]


def _rounded(value: Cell) -> Cell:
    """To significant digits, so that a tiny score does not become 0."""
    return float(f"{value:.7g}") if isinstance(value, float) else value
