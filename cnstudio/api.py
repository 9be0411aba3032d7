"""CN Studio from Python. docs/python.md is its manual.

The models run in the calling process, and stay loaded between calls. Use it from one thread.
"""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from cnstudio.analysis.dataset import read_dataset
from cnstudio.analysis.jobs import FitRatingModel, MakeReportFiles
from cnstudio.analysis.missing_codes import Codes
from cnstudio.analysis.prediction.outcome import FitReport
from cnstudio.analysis.report_files import check_folder_is_free, report_messages, write_folder
from cnstudio.analysis.requests import RatingFit
from cnstudio.analysis.sources import Source
from cnstudio.batch.batch import Batch
from cnstudio.batch.results import RANKABLE, Results
from cnstudio.corpora.jobs import BuildCorpus
from cnstudio.corpora.listing import summaries
from cnstudio.corpora.recipe import Recipe, Sources
from cnstudio.errors import UserError
from cnstudio.files.cells import Bare, Cell
from cnstudio.files.export import check_exportable, export_table, unique_names
from cnstudio.files.inputs import read_inputs
from cnstudio.files.tables import Table
from cnstudio.progress import Progress
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.worker.messages import Job
from cnstudio.worker.plans import Plan, carry_out
from cnstudio.worker.state import WorkerState
from cnstudio.write.note_table import NOTE_COLUMNS, note_rows

__all__ = [
    "UserError",
    "build_corpus",
    "corpora",
    "fit_rating_model",
    "notes",
    "predict_ratings",
    "score",
    "score_files",
]

_Path = str | PathLike[str]
_Paths = _Path | Iterable[_Path]
_Report = Callable[[Progress], object] | None
_state = WorkerState()


def score(
    texts: str | Iterable[str | None],
    *,
    corpus: str | None = DEFAULT_CORPUS,
    rank_by: str | None = None,
    word_vectors: _Paths = (),
    rating_model: _Path | None = None,
    fast: bool = False,
    progress: _Report = None,
) -> list[dict[str, Cell]]:
    """A dictionary of scores for each text, in order. With `corpus=None`, DSI alone."""
    given = _texts(texts)
    table = Table([], [[] for _ in given], given)
    batch = Batch(table, corpus, _paths(word_vectors), _path(rating_model), is_fast=fast)
    return _score(batch, rank_by, None, progress)


def score_files(
    files: _Paths,
    *,
    text_column: str | None = None,
    corpus: str | None = DEFAULT_CORPUS,
    rank_by: str | None = None,
    word_vectors: _Paths = (),
    rating_model: _Path | None = None,
    fast: bool = False,
    output: _Path | None = None,
    progress: _Report = None,
) -> list[dict[str, Cell]]:
    """What `cnstudio score` gives, as a dictionary for each row, and in any `output`."""
    paths = _paths(files)  # once: a folder's glob can be gone through only once
    table, target = read_inputs(paths, text_column), _path(output)
    if target:
        check_exportable(target, table.rows, paths)
    batch = Batch(table, corpus, _paths(word_vectors), _path(rating_model), is_fast=fast)
    return _score(batch, rank_by, target, progress)


def notes(texts: str | Iterable[str | None], *, progress: _Report = None) -> list[dict[str, Cell]]:
    """A dictionary for each note, as `cnstudio notes` gives them. `row` counts texts from 1."""
    rows = _run(note_rows(_texts(texts)), progress)
    return [dict(zip(NOTE_COLUMNS, row, strict=True)) for row in rows]


def fit_rating_model(
    file: _Path,
    criterion: str | Iterable[str],
    output: _Path | None = None,
    *,
    text_column: str | None = None,
    participant: str | None = None,
    prompt: str | None = None,
    group: str = "",
    where: Mapping[str, object] | None = None,
    missing: Iterable[object] = (),
    real: Iterable[object] = (),
    report: _Path | None = None,
    progress: _Report = None,
) -> dict[str, Any]:
    """What `cnstudio rate fit` does. Returns the cross-validated figures, and `messages`."""
    request = RatingFit(_names(criterion), participant, prompt, group, _conditions(where))
    source = _table(file, text_column, request, Codes(_names(missing), _names(real)))
    if output:
        source.check_model_file(Path(output))
    fitted = _fit(FitRatingModel(source.dataset(), request), _path(report), progress)
    if output:
        source.save_model(Path(output), fitted.model)
    return {**fitted.statistics, "messages": report_messages(fitted)}


def predict_ratings(
    file: _Path,
    criterion: str | Iterable[str],
    output: _Path | None = None,
    *,
    text_column: str | None = None,
    participant: str | None = None,
    prompt: str | None = None,
    group: str = "",
    where: Mapping[str, object] | None = None,
    missing: Iterable[object] = (),
    real: Iterable[object] = (),
    report: _Path | None = None,
    progress: _Report = None,
) -> list[dict[str, Cell]]:
    """What `cnstudio rate predict` gives, as a dictionary for each row, and in any `output`."""
    request = RatingFit(_names(criterion), participant, prompt, group, _conditions(where), True)
    source = _table(file, text_column, request, Codes(_names(missing), _names(real)))
    table = source.dataset()
    if output:
        check_exportable(Path(output), table.rows, [source.path])
    fitted = _fit(FitRatingModel(table, request), _path(report), progress)
    filled = fitted.with_predictions(table)
    if output:
        source.export(Path(output), filled)
    rows = zip(table.rows, *fitted.predictions.values(), strict=True)
    return _dictionaries(filled.columns, ([*own, *added] for own, *added in rows))


def build_corpus(
    name: str,
    files: _Paths,
    *,
    text_column: str | None = None,
    title_column: str | None = None,
    date_column: str | None = None,
    progress: _Report = None,
) -> list[str]:
    """Returns notes on what was left out, and on the uncertainty of a small corpus."""
    sources = Sources(tuple(_paths(files)), text_column, title_column, date_column)
    summary = _run(BuildCorpus(Recipe(name, sources)), progress)
    return [*summary.notes, *filter(None, [summary.uncertainty])]


def corpora() -> list[str]:
    return [summary.name for summary in summaries() if summary.is_usable]


def _texts(texts: str | Iterable[str | None]) -> list[str]:
    # A data frame's missing value is None or NaN, and only NaN differs from itself.
    given = [texts] if isinstance(texts, str) else ["" if t is None or t != t else t for t in texts]
    if not all(isinstance(text, str) for text in given):
        raise UserError("Each text must be a string, or be missing.")
    return given


def _names(given: object) -> tuple[str, ...]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        return (str(given),)
    return tuple(map(str, given))


def _conditions(where: Mapping[str, object] | None) -> tuple[tuple[str, str], ...]:
    return tuple((column, str(value)) for column, value in (where or {}).items())


def _table(file: _Path, text_column: str | None, request: RatingFit, codes: Codes) -> Source:
    return Source(Path(file), read_dataset(Path(file), text_column, request.criteria, codes))


def _fit(job: FitRatingModel, folder: Path | None, progress: _Report) -> FitReport:
    if folder:
        check_folder_is_free(folder)
    fitted: FitReport = _run(job, progress)
    if folder:
        write_folder(folder, _run(MakeReportFiles(fitted), progress))
    return fitted


def _path(given: _Path | None) -> Path | None:
    return Path(given) if given else None


def _paths(given: _Paths) -> list[Path]:
    return [Path(given)] if isinstance(given, str | PathLike) else [Path(each) for each in given]


def _run(work: Job | Plan[Any], progress: _Report) -> Any:
    def report(update: object) -> None:
        if progress and isinstance(update, Progress):
            progress(update)

    with threadpool_limits(1, "blas"):  # NumPy's idle threads would spin on the models' cores
        return carry_out(work, lambda job: job.run(_state), report)


def _score(
    batch: Batch, rank_by: str | None, output: Path | None, progress: _Report
) -> list[dict[str, Cell]]:
    if rank_by not in (None, *RANKABLE):
        raise UserError(f"`rank_by` must be one of {', '.join(RANKABLE)}.")
    _run(batch.plan(), progress)
    results = Results(batch, rank_by)
    rows = results.rows()
    if output:
        export_table(output, results.columns, rows)
    batch.forget()
    return _dictionaries(results.columns, rows)


def _dictionaries(columns: list[str], rows: Iterable[list[Cell]]) -> list[dict[str, Cell]]:
    names = unique_names(columns)
    plain = ([str(cell) if isinstance(cell, Bare) else cell for cell in row] for row in rows)
    return [dict(zip(names, row, strict=True)) for row in plain]
