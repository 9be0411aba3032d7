"""Whether the residuals are normal, and as widely spread in each group."""

import warnings
from collections.abc import Mapping

import numpy as np
from scipy import stats

from cnstudio.analysis.groups.design import names_of
from cnstudio.analysis.groups.fitting import Fit
from cnstudio.analysis.stats.correlation import varies
from cnstudio.reports import apa
from cnstudio.reports.document import Report, ReportTable


def add_assumptions(report: Report, fits: Mapping[str, Fit]) -> None:
    """`fits` is by each measure's column in the exported data."""
    design, rows = next(iter(fits.values())).design, []
    for key, fit in fits.items():
        for number, condition in enumerate(design.conditions):
            residuals, groups = fit.model.residuals[:, number].round(14), fit.sample.groups
            tests = [np.nan] * 4
            if varies(fit.sample.values[:, number]):
                with warnings.catch_warnings(action="ignore"):  # of very small or large samples
                    tests[:2] = stats.shapiro(residuals)
                    if design.between:
                        spread = stats.levene(*(residuals[groups == g] for g in set(groups)))
                        tests[2:] = float(spread.statistic), float(spread.pvalue)
            w, normal_p, f, equal_p = (each if np.isfinite(each) else np.nan for each in tests)
            report.record(key, "assumptions", number + 1, W=w, W_p=normal_p, F=f, F_p=equal_p)
            cells = [apa.bounded(w), apa.p_value(normal_p), apa.number(f), apa.p_value(equal_p)]
            rows.append([fit.title if not number else "", condition, *cells])
    header = ["Measure", names_of(design.within), f"Shapiro-Wilk {apa.italic('W')}", apa.P]
    header += [f"Levene {apa.F}", apa.P]
    note = (
        "On the residuals; Levene's test is centred on medians. A small p casts doubt on "
        "normality, or on equal variances. The permutation tests do not assume the first, and the "
        "Welch tests do not assume the second."
    )
    report.add(ReportTable("Normality and equality of variances", header, rows, note, labels=2))
