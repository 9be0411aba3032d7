"""`cnstudio rate`: blind rating by spreadsheet."""

from collections.abc import Sequence
from pathlib import Path

from cnstudio.analysis.jobs import Analyse
from cnstudio.analysis.rating.blinding import judge_named
from cnstudio.analysis.rating.scales import scales_for
from cnstudio.analysis.requests import RaterAgreement
from cnstudio.cli.analysis import check_outputs, deliver, opened
from cnstudio.cli.console import print_table, say
from cnstudio.reports.apa import counted


def sheet(
    file: Path, text_column: str | None, judge: str, points: int, torrance: bool, output: Path
) -> None:
    with opened(file, text_column) as source:
        judge = judge_named(judge, source.ratings())
        count = source.write_sheet(output, judge, scales_for(points, torrance=torrance))
    say(f"Wrote {counted(count, 'text')} for {judge} to {output}.")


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
        if output:
            source.export(output)
            return
        dataset = source.dataset()
        with source.exporting(None, "table with ratings"):
            print_table(dataset.columns, dataset.rows)
