"""`cnstudio rate`: blind rating by spreadsheet."""

from collections.abc import Sequence
from pathlib import Path

from cnstudio.analysis.jobs import Analyse
from cnstudio.analysis.rating.blinding import judge_named
from cnstudio.analysis.rating.scales import scales_for
from cnstudio.analysis.requests import RaterAgreement
from cnstudio.cli.analysis import check_outputs, deliver, opened
from cnstudio.cli.console import print_row, say
from cnstudio.reports.apa import counted


def sheet(
    file: Path, text_column: str | None, judge: str, points: int, torrance: bool, output: Path
) -> int:
    with opened(file, text_column) as source:
        judge = judge_named(judge, source.ratings())
        count = source.write_sheet(output, judge, scales_for(points, torrance=torrance))
    say(f"Wrote {counted(count, 'text')} for {judge} to {output}.")
    return 0


def read(file: Path, text_column: str | None, sheets: Sequence[Path]) -> int:
    with opened(file, text_column) as source:
        for note in source.read_sheets(sheets):
            say(note)
    return 0


def remove(file: Path, text_column: str | None, judge: str) -> int:
    with opened(file, text_column) as source:
        say(f"Removed {counted(source.remove_judge(judge), 'rating')}.")
    return 0


def agreement(file: Path, text_column: str | None, output: list[Path], report: Path | None) -> int:
    check_outputs(output, report, [file])
    with opened(file, text_column) as source:
        return deliver(Analyse(source.dataset(), RaterAgreement()), output, report, source)


def export(file: Path, text_column: str | None, output: Path | None) -> int:
    with opened(file, text_column) as source:
        if output:
            source.export(output)
            return 0
        dataset = source.dataset()
        source.before_writing(None, "table with ratings")
    for row in [dataset.columns, *dataset.rows]:
        print_row(row)
    return 0
