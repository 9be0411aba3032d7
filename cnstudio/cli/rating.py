"""`cnstudio rate`: blind rating by spreadsheet, and predicting the ratings of other texts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.jobs import Analyse, FitRatingModel
from cnstudio.analysis.prediction.outcome import FitReport
from cnstudio.analysis.rating.blinding import judge_named
from cnstudio.analysis.rating.scales import Assignment, Scale, scales_for
from cnstudio.analysis.report_files import report_messages
from cnstudio.analysis.requests import RaterAgreement, RatingFit
from cnstudio.analysis.sources import Source
from cnstudio.cli.analysis import (
    analysed,
    check_outputs,
    deliver,
    opened,
    request_fields,
    take_codes,
)
from cnstudio.cli.console import print_table, say
from cnstudio.errors import UserError
from cnstudio.files.export import check_exportable
from cnstudio.reports.apa import counted
from cnstudio.scoring.columns import rounded


def sheet(
    file: Path,
    text_column: str | None,
    judge: str,
    points: int,
    torrance: bool,
    scale: str | None,
    count: int | None,
    output: Path,
) -> None:
    if count is not None and count < 1:
        raise UserError("--next takes a number of texts, from 1.")
    scales = [Scale(scale, points)] if scale else scales_for(points, torrance=torrance)
    with opened(file, text_column) as source:
        judge = judge_named(judge, source.ratings())
        written = source.write_sheet(output, Assignment(judge, scales, count))
    say(f"Wrote {counted(written, 'text')} for {judge} to {output}.")


def read(file: Path, text_column: str | None, sheets: Sequence[Path]) -> None:
    with opened(file, text_column) as source:
        say(*source.read_sheets(sheets))


def remove(file: Path, text_column: str | None, judge: str) -> None:
    with opened(file, text_column) as source:
        say(f"Removed {counted(source.remove_judge(judge), 'rating')}.")


def agreement(file: Path, text_column: str | None, output: list[Path], report: Path | None) -> None:
    check_outputs(output, report, [file])
    with opened(file, text_column) as source:
        deliver(Analyse(source.dataset(), RaterAgreement()), output, report, source)


def export(file: Path, text_column: str | None, output: Path | None) -> None:
    with opened(file, text_column) as source:
        _write(source, source.dataset(), output)


def fit(
    file: Path, text_column: str | None, output: Path | None, report: Path | None, **options: Any
) -> None:
    codes = take_codes(options)
    request = RatingFit(**request_fields(options))
    check_outputs([], report, [file])
    with opened(file, text_column, request.criteria, codes) as source:
        if output:
            source.check_model_file(output)
        fitted: FitReport = analysed(FitRatingModel(source.dataset(), request), [], report, source)
        if output:
            source.save_model(output, fitted.model)
    print_table(fitted.main.columns, [[*map(rounded, row)] for row in fitted.main.rows])
    say(*report_messages(fitted))


def predict(
    file: Path, text_column: str | None, output: Path | None, report: Path | None, **options: Any
) -> None:
    codes = take_codes(options)
    request = RatingFit(**request_fields(options), predicts=True)
    check_outputs([], report, [file])
    with opened(file, text_column, request.criteria, codes) as source:
        table = source.dataset()
        if output:
            check_exportable(output, table.rows, [file])
        fitted: FitReport = analysed(FitRatingModel(table, request), [], report, source)
        _write(source, fitted.with_predictions(table), output)
    say(*report_messages(fitted))


def _write(source: Source, table: Dataset, output: Path | None) -> None:
    if output:
        source.export(output, table)
        return
    with source.exporting(None, "table with ratings"):
        print_table(table.columns, table.rows)
