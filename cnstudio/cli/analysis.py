"""`cnstudio analyze`, `validate` and `power`, as documented in docs/analysis.md."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from cnstudio.analysis.dataset import read_dataset
from cnstudio.analysis.jobs import Analyse, MakeReportFiles, PlanPower
from cnstudio.analysis.missing_codes import Codes
from cnstudio.analysis.report_files import (
    DOCUMENT,
    PAGE,
    check_folder_is_free,
    report_messages,
    write_folder,
)
from cnstudio.analysis.requests import GroupByCondition, PowerPlan, Validation
from cnstudio.analysis.sources import Source, exporting_from
from cnstudio.analysis.study_source import StudySource
from cnstudio.cli.console import ProgressLine, print_table, say
from cnstudio.cli.passphrase import unlocked
from cnstudio.errors import UserError
from cnstudio.files.atomic import write_for_user
from cnstudio.files.export import check_exportable, check_writable, export_table
from cnstudio.reports.document import Report
from cnstudio.scoring.columns import rounded
from cnstudio.study.storage.study import SUFFIX
from cnstudio.worker.messages import Job
from cnstudio.worker.supervisor import BlockingWorker

_DOCUMENTS = {".html": PAGE, ".docx": DOCUMENT}


def analyze(
    file: Path, text_column: str | None, output: list[Path], report: Path | None, **options: Any
) -> None:
    codes = take_codes(options)
    request = GroupByCondition(**request_fields(options))
    if request.first_words is None and not (report or any(map(_is_document, output))):
        request = replace(request, first_words=0)  # it needs the models, and is not in the table
    check_outputs(output, report, [file])
    named = [request.participant, request.between, request.within, *request.measures]
    with opened(file, text_column, named, codes) as source:
        deliver(Analyse(source.dataset(), request), output, report, source)


def validate(
    file: Path, text_column: str | None, output: list[Path], report: Path | None, **options: Any
) -> None:
    codes = take_codes(options)
    request = Validation(**request_fields(options))
    check_outputs(output, report, [file])
    with opened(file, text_column, request.criteria, codes) as source:
        deliver(Analyse(source.dataset(), request), output, report, source)


def power(output: list[Path], report: Path | None, sizes: list[int], **options: Any) -> None:
    if len(sizes) > 2:
        raise UserError("Give one size for both groups, or one for each of the two.")
    check_outputs(output, report, [])
    deliver(PlanPower(PowerPlan(**options, sizes=(sizes[0], sizes[-1]))), output, report)


@contextmanager
def opened(
    file: Path, text_column: str | None, named: Sequence[str] = (), codes: Codes | None = None
) -> Iterator[Source]:
    if file.suffix.lower() != SUFFIX:
        yield Source(file, read_dataset(file, text_column, named, codes or Codes()))
        return
    if codes not in (None, Codes()):
        raise UserError("--missing and --real are for tables. A study's missing values are empty.")
    with unlocked(file) as study:
        yield StudySource(study)


def check_outputs(files: Sequence[Path], folder: Path | None, inputs: Sequence[Path]) -> None:
    for path in files:
        if _is_document(path):
            check_writable(path)
        else:
            check_exportable(path, [], inputs)
    if folder:
        check_folder_is_free(folder)


def deliver(
    job: Job, files: Sequence[Path], folder: Path | None, source: Source | None = None
) -> None:
    report = analysed(job, [*filter(_is_document, files)], folder, source)
    rows = [[rounded(cell) for cell in row] for row in report.main.rows]
    for path in files:
        if not _is_document(path):
            export_table(path, report.main.columns, rows)
    if not files:
        print_table(report.main.columns, rows)
    say(*report_messages(report))


def analysed(
    job: Job, documents: Sequence[Path], folder: Path | None, source: Source | None
) -> Any:
    """Runs it, writes its report wherever that is wanted, and returns the report."""
    with BlockingWorker() as worker, ProgressLine() as line:
        report: Report = worker.run(job, line.update)
        contents = worker.run(MakeReportFiles(report), line.update) if folder or documents else {}
    if folder:
        with exporting_from(source, folder, "report and its data"):
            write_folder(folder, contents)
    for path in documents:
        with exporting_from(source, path, "report"):
            write_for_user(path, contents[_DOCUMENTS[path.suffix.lower()]])
    return report


def _is_document(path: Path) -> bool:
    return path.suffix.lower() in _DOCUMENTS


def take_codes(options: dict[str, Any]) -> Codes:
    return Codes(tuple(options.pop("missing")), tuple(options.pop("real")))


def request_fields(options: dict[str, Any]) -> dict[str, Any]:
    if "where" in options:
        conditions = [each.partition("=") for each in options["where"]]
        if not all(equals for _, equals, _ in conditions):
            raise UserError("Write --where as COLUMN=VALUE.")
        options = options | {"where": [(column, value) for column, _, value in conditions]}
    return {name: tuple(each) if isinstance(each, list) else each for name, each in options.items()}
