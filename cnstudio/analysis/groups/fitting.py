"""One measure's ANOVA: who is in it, why the others are not, and its effects."""

from functools import cached_property

import numpy as np

from cnstudio.analysis.cells import quoted
from cnstudio.analysis.groups.design import Design, Participant, names_of
from cnstudio.analysis.requests import NO_COLUMN
from cnstudio.analysis.stats.anova import Codes, Contrast, Effect, MixedModel, Term, crossings
from cnstudio.analysis.stats.correlation import varies
from cnstudio.errors import UserError
from cnstudio.metrics import Floats
from cnstudio.reports.apa import counted, listed

Levels = dict[str, int]  # of some factors, by their keys


class Sample:
    """The participants who have a measure in every condition."""

    def __init__(self, design: Design, values: Floats, missing_because: list[str]) -> None:
        """Both are by row; `missing_because` may be empty where nothing more is known."""
        self.design = design
        self.all_values = design.cell_values(values)
        reasons = [
            _why_left_out(design, participant, own, missing_because)
            for participant, own in zip(design.participants, self.all_values, strict=True)
        ]
        pairs = list(zip(design.participants, reasons, strict=True))
        self.left_out = {participant.code: reason for participant, reason in pairs if reason}
        self.participants = [participant for participant, reason in pairs if not reason]
        self.values = self.all_values[[not reason for reason in reasons]]
        groups = [list(design.groups).index(each.group or "") for each in self.participants]
        self.groups: Codes = np.array(groups, np.intp)

    def of_group(self, number: int) -> Floats:
        return np.asarray(self.values[self.groups == number])

    def model(self, title: str, kept: list[bool] | None = None, **further: Codes) -> MixedModel:
        """Of some or all of them, perhaps with further factors between participants."""
        design, chosen = self.design, slice(None) if kept is None else kept
        values, groups = self.values[chosen], self.groups[chosen]
        sizes = [len(each.levels) for each in design.between]
        codes = np.unravel_index(groups, sizes) if sizes else ()
        between = {each.key: own for each, own in zip(design.between, codes, strict=True)}
        within = {each.key: len(each.levels) for each in design.within}
        if not varies(values.ravel()):
            raise UserError(
                f"{title} is constant: it is {values.flat[0]:g} for every participant in every "
                "condition, so there is nothing to test."
            )
        covariates = {}
        for name in design.covariates:
            covariate = np.array([each.covariates[name] for each in self.participants])[chosen]
            if not varies(covariate):
                raise UserError(
                    f"The covariate {quoted(name)} is constant among those with {title}."
                )
            covariates[covariate_key(name)] = covariate
        model = MixedModel(values, between | further, within, covariates, groups)
        _check_model(model, design, title)
        return model


class Fit:
    def __init__(self, sample: Sample, title: str) -> None:
        """Raises a message that names the cause, if the measure cannot be tested."""
        self.sample, self.design, self.title = sample, sample.design, title
        _check_cells(sample, title)
        self.model = sample.model(title)

    @cached_property
    def effects(self) -> dict[Term, Effect]:
        return {term: self.model.effect(term) for term in self.design.terms}

    @cached_property
    def permutation_p(self) -> dict[Term, float]:
        return {term: self.model.permutation_p(term) for term in self.design.terms}

    @property
    def is_corrected(self) -> bool:
        """Whether any test needs a correction for sphericity."""
        return any(len(each.levels) > 2 for each in self.design.within)

    def mean(self, at: Levels) -> Contrast:
        """Over the factors that are not named, here and below."""
        return self.model.contrast(self._weights(at))

    def difference(self, factor: str, first: int, second: int, at: Levels) -> Contrast:
        one, other = (self._weights({factor: level})[factor] for level in (first, second))
        return self.model.contrast(self._weights(at) | {factor: one - other})

    def _weights(self, at: Levels) -> dict[str, Floats]:
        return {key: np.eye(len(self.design.factors[key].levels))[at[key]] for key in at}


def covariate_key(name: str) -> str:
    """Not one that a factor can have, since `tidy` leaves no line break."""
    return f"\n{name}"


def _check_model(model: MixedModel, design: Design, title: str) -> None:
    if model.df < 1:
        count = len(model.values)
        raise UserError(f"{count} participants with {title} are too few for this model.")
    if not model.is_estimable:
        raise UserError(
            f"The covariates ({listed([*map(quoted, design.covariates)])}) repeat one another or "
            "the groups, so their effects cannot be told apart. Leave one out."
        )
    for term in crossings(list(model.within)):
        if not model.has_error_variance(term):
            raise UserError(
                f"{title} changes with {design.title_of(term)} by a constant amount for everyone "
                "in a group, or not at all, so there is no error to test against. If it was not "
                f"measured at each level, choose '{NO_COLUMN}' in that factor's place."
            )
    if not model.has_error_variance(()):
        what = f"The mean of {title} over conditions" if design.within else title
        raise UserError(
            f"{what} is constant within each group, so there is no error to test against."
        )


def _why_left_out(design: Design, who: Participant, values: Floats, because: list[str]) -> str:
    def given(row: int) -> str:
        return f" ({because[row]})" if because and because[row] else ""

    if who.excluded and not any(who.rows.values()):
        return f"excluded{given(min(who.excluded.values()))}"
    reasons = [f"no {names_of(design.between)}"] if who.group is None else []
    for (condition, rows), value in zip(who.rows.items(), values, strict=True):
        place = f" for {condition}" if design.within else ""
        if rows and np.isnan(value):
            reasons.append(f"no value{place}{given(rows[0])}")
        elif not rows and condition in who.excluded:
            reasons.append(f"excluded{place}{given(who.excluded[condition])}")
        elif not rows:
            reasons.append(f"no row{place}")
    missing = (name.partition(": ")[0] for name in design.covariates if name not in who.covariates)
    return "; ".join([*reasons, *(f"no {name}" for name in dict.fromkeys(missing))])


def _check_cells(sample: Sample, title: str) -> None:
    design = sample.design
    for number, group in enumerate(design.groups):
        is_member = [each.group == group for each in design.participants]
        for condition, values in zip(
            design.conditions, sample.all_values[is_member].T, strict=True
        ):
            if np.isnan(values).all():
                levels = map(quoted, [*design.groups[group], *design.conditions[condition]])
                known = (
                    f"{each.name} has {listed([*map(quoted, each.levels)])}"
                    for each in design.factors.values()
                )
                raise UserError(
                    f"The cell {' × '.join(levels)} is empty: nobody has {title} there. The "
                    f"column {', and '.join(known)}."
                )
        if (count := len(sample.of_group(number))) < 2:
            members = [each.code for each in design.participants if each.group == group]
            why = [
                f"{each} ({sample.left_out[each]})" for each in members if each in sample.left_out
            ]
            raise UserError(
                f"The {f'group {quoted(group)}' if design.between else 'table'} has "
                f"{counted(count, 'participant')} with {title} in every condition, and needs at "
                "least two."
                + (f" Incomplete: {listed(why, 3)}." if why else "")
                + (" Is its name mistyped?" if not (why or design.dataset.is_of_a_study) else "")
            )
