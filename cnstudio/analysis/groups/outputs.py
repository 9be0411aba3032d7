"""The analysis as plain tables: a command's, and the data that the R script reads."""

from collections.abc import Mapping

import numpy as np

from cnstudio.analysis.groups.design import Design
from cnstudio.analysis.groups.factors import RESERVED_KEYS
from cnstudio.analysis.groups.fitting import Fit, Sample
from cnstudio.analysis.groups.order import Orders
from cnstudio.analysis.report_files import r_name
from cnstudio.files.cells import Cell
from cnstudio.reports.document import CsvTable, Report


def design_columns(design: Design) -> list[str]:
    """The names in the exported data that no measure may have."""
    return [*RESERVED_KEYS, *design.factors, *(each.order_key for each in design.within)]


def main_table(fits: Mapping[str, Fit], *, is_named: bool) -> CsvTable:
    """`fits` is by what the table calls each measure."""
    table = CsvTable(["effect", "F", "df1", "df2", "p", "partial_eta_squared"])
    if is_corrected := next(iter(fits.values())).is_corrected:
        table.columns.append("p_greenhouse_geisser")
    if is_named:
        table.columns.append("measure")
    for measure, fit in fits.items():
        for term, (f, df1, df2, p, eta, corrected, _) in fit.effects.items():
            further: list[Cell] = [corrected] if is_corrected else []
            if is_named:
                further.append(measure)
            table.rows.append([fit.design.name_of(term), f, df1, df2, p, eta.value, *further])
    return table


def export_data(
    report: Report, design: Design, orders: Mapping[str, Orders], samples: Mapping[str, Sample]
) -> None:
    """Levels first appear in the report's order, which is how the R script numbers them."""
    columns = [
        "participant",
        *design.factors,
        *(each.order_key for each in design.within),
        *samples,
    ]
    covariates: list[str] = []
    for name in design.covariates:
        covariates.append(r_name(name, [*columns, *design_columns(design), *covariates]))
    report.data = CsvTable([*columns, *covariates])
    report.settings |= {
        "covariates": covariates,
        "between": [each.key for each in design.between],
        "within": [each.key for each in design.within],
    }
    for group, between in design.groups.items():
        for place, who in enumerate(design.participants):
            for number, within in enumerate(
                design.conditions.values() if who.group == group else ()
            ):
                cells = (float(each.all_values[place, number]) for each in samples.values())
                report.data.rows.append(
                    [
                        *(who.code, *between, *within),
                        *(orders.get(each.key, {}).get(who.code) for each in design.within),
                        *(None if np.isnan(cell) else cell for cell in cells),
                        *map(who.covariates.get, design.covariates),
                    ]
                )
