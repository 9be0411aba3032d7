"""An effect as a row of a table, and as figures for the R script to check."""

from cnstudio.analysis.stats.anova import Effect
from cnstudio.reports import apa
from cnstudio.reports.document import Report

P_WELCH, P_PERMUTED = (apa.subscripted(apa.P, each) for each in ("Welch", "perm"))
EFFECT_HEADER = [apa.F, apa.DF, apa.P, P_WELCH, apa.ETA, apa.CI]


def effect_cells(effect: Effect) -> list[str]:
    ps = map(apa.p_value, (effect.p, effect.welch.p))
    return [apa.number(effect.f), f"{effect.df1}, {effect.df2}", *ps, *apa.share(effect.eta, 3)]


def both_ps(effect: Effect) -> str:
    return f"{apa.p_is(effect.corrected_p)}, Welch {apa.p_is(effect.welch.p)}"


def record_effect(report: Report, effect: Effect, *place: str) -> None:
    f, df1, df2, p, eta, corrected_p, welch = effect
    report.record(*place, F=f, df1=df1, df2=df2, p=p, p_gg=corrected_p, eta=eta)
    report.record(*place, "welch", F=welch.f, df1=welch.df1, df2=welch.df2, p=welch.p)
