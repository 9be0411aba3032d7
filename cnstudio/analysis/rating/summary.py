"""How far the judges have got, and how well they agree."""

from collections.abc import Mapping

import numpy as np

from cnstudio.analysis import methods
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.rating.blinding import row_codes
from cnstudio.analysis.report_files import r_name
from cnstudio.analysis.stats.agreement import FEWEST_TEXTS, Agreement, agreement
from cnstudio.analysis.stats.correlation import complete
from cnstudio.errors import UserError
from cnstudio.reports import apa
from cnstudio.reports.document import CsvTable, Heading, Paragraph, Report, ReportTable

_FORMS = ("icc2_1", "icc2_k", "icc3_1", "icc3_k")
_NO_AGREEMENT = (
    f"Agreement needs two raters, and {FEWEST_TEXTS} texts that are not all rated alike."
)


def agreement_table(found: Mapping[str, Agreement | None]) -> ReportTable:
    rows = []
    for scale, each in found.items():
        if each is None:
            rows.append([scale, *[apa.NONE] * 7])
            continue
        sizes = [f"{each.texts:,}", str(each.raters)]
        absolute = [*apa.share(each.absolute_single), *apa.share(each.absolute_mean)]
        consistent = [*apa.share(each.consistent_single), *apa.share(each.consistent_mean)]
        rows += [[scale, "Absolute", *sizes, *absolute], ["", "Consistency", *sizes, *consistent]]
    header = ["Scale", "Agreement", "Texts", "Raters", "One rater", apa.CI, "Their mean", apa.CI]
    note = (
        "Two-way intraclass correlations (Shrout & Fleiss, 1979), on the texts that every rater "
        "rated. Absolute agreement is ICC(2,1) and ICC(2,k); consistency, which forgives a "
        "stricter rater, is ICC(3,1) and ICC(3,k)."
    )
    if None in found.values():
        note += f" {_NO_AGREEMENT}"
    return ReportTable("Agreement among raters", header, rows, note, labels=2)


def summarise_ratings(dataset: Dataset) -> Report:
    if not dataset.raters:
        raise UserError(f"Nobody has rated the texts of {dataset.name} yet.")
    rows = zip(row_codes(dataset), dataset.exclusions(), strict=True)
    # A text that occurs twice was rated once.
    places = {code: row for row, (code, is_excluded) in enumerate(rows) if code and not is_excluded}
    subtitle = f"{dataset.name}. {apa.counted(len(places), 'text')}."
    report = Report("Blind rating", subtitle, script="agreement")
    report.main = CsvTable(["scale", "texts", "judges"])
    report.main.columns += [f"{form}{end}" for form in _FORMS for end in ("", "_low", "_high")]
    report.data = CsvTable(["scale", "text", "judge", "rating"])
    found, progress = {}, []
    for scale, columns in dataset.raters.items():
        ratings = np.array([dataset.numbers(name)[list(places.values())] for name in columns])
        found[scale] = each = agreement(ratings.T)
        key = r_name(scale, [])
        for number, (name, own) in enumerate(zip(columns, ratings, strict=True)):
            given, judge = complete(own)[0], name.removeprefix(f"{scale}_by_")
            spread = (given.mean(), given.std(ddof=1)) if len(given) > 1 else (np.nan, np.nan)
            done = f"{len(given):,} of {len(places):,}"
            progress.append([scale if not number else "", judge, done, *map(apa.number, spread)])
            report.data.rows += [
                [key, code, judge, None if np.isnan(value) else int(value)]
                for code, value in zip(places, own, strict=True)
            ]
        figures = [value for form in each[2:] for value in form] if each else [None] * 12
        report.main.rows.append([scale, complete(*ratings).shape[1], len(columns), *figures])
        if each:
            report.record(key, **{name: getattr(each, name) for name in each._fields[2:]})
    report.add(
        ReportTable(
            "Ratings so far", ["Scale", "Judge", "Rated", apa.M, apa.SD], progress, labels=2
        ),
        agreement_table(found) if any(found.values()) else Paragraph(_NO_AGREEMENT),
        Heading("Methods"),
        Paragraph(
            "Judges rated the texts alone, each in a different random order, under codes that hid "
            f"the writer, the group, the condition and the scores. {methods.software()}"
        ),
    )
    return report
