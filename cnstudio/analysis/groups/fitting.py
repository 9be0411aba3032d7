"""One measure's ANOVA: who is in it, why the others are not, and its effects."""

import numpy as np

from cnstudio.analysis.cells import quoted
from cnstudio.analysis.groups.design import Design, Participant
from cnstudio.analysis.stats.anova import Codes, Contrast, Effect, MixedModel, Term
from cnstudio.analysis.stats.correlation import varies
from cnstudio.errors import UserError
from cnstudio.metrics import Floats
from cnstudio.reports.apa import counted, listed

# Not names that a user's covariate can have, since `tidy` leaves no line break.
GROUP, ORDER = "\ngroup", "\norder"
EFFECTS: dict[str, tuple[Term, bool]] = {
    "between": ((GROUP,), False),
    "within": ((), True),
    "interaction": ((GROUP,), True),
}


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
        groups = [design.groups.index(each.group or "") for each in self.participants]
        self.groups: Codes = np.array(groups, np.intp)
        self.covariates = {
            name: np.array([each.covariates[name] for each in self.participants])
            for name in design.covariates
        }

    def of_group(self, number: int) -> Floats:
        return np.asarray(self.values[self.groups == number])


class Fit:
    def __init__(self, sample: Sample, title: str) -> None:
        """Raises a message that names the cause, if the measure cannot be tested."""
        self.sample, self.title = sample, title
        _check_cells(sample, title)
        self.model = checked_model(sample.values, {GROUP: sample.groups}, sample.covariates, title)
        self.effects: dict[str, Effect] = {
            name: self.model.effect(*effect) for name, effect in EFFECTS.items()
        }
        self.permutation_p = {
            name: self.model.permutation_p(*effect) for name, effect in EFFECTS.items()
        }
        self._groups = np.eye(len(sample.design.groups))
        self._conditions = np.eye(len(sample.design.conditions))

    def mean(self, group: int, condition: int) -> Contrast:
        return self.model.contrast(GROUP, self._groups[group], self._conditions[condition])

    def between(self, first: int, second: int, condition: int | None) -> Contrast:
        """Without a condition, over all of them."""
        weights = (
            self._conditions.mean(axis=0) if condition is None else self._conditions[condition]
        )
        return self.model.contrast(GROUP, self._groups[first] - self._groups[second], weights)

    def within(self, first: int, second: int, group: int) -> Contrast:
        weights = self._conditions[first] - self._conditions[second]
        return self.model.contrast(GROUP, self._groups[group], weights)


def checked_model(
    values: Floats, factors: dict[str, Codes], covariates: dict[str, Floats], title: str
) -> MixedModel:
    if not varies(values.ravel()):
        raise UserError(
            f"{title} is constant: it is {values.flat[0]:g} for every participant in every "
            "condition, so there is nothing to test."
        )
    for name, covariate in covariates.items():
        if not varies(covariate):
            raise UserError(f"The covariate {quoted(name)} is constant among those with {title}.")
    model = MixedModel(values, factors, covariates)
    if model.df < 1:
        raise UserError(f"{len(values)} participants with {title} are too few for this model.")
    if not model.is_estimable:
        raise UserError(
            f"The covariates ({listed([*map(quoted, covariates)])}) repeat one another or the "
            "groups, so their effects cannot be told apart. Leave one out."
        )
    if not model.has_error_variance(within=True):
        raise UserError(
            f"{title} changes between conditions by a constant amount for everyone in a group, "
            "or not at all, so there is no error to test against. Was it measured in each?"
        )
    if not model.has_error_variance(within=False):
        raise UserError(
            f"The mean of {title} over conditions is constant within each group, so there is no "
            "error to test against."
        )
    return model


def _why_left_out(design: Design, who: Participant, values: Floats, because: list[str]) -> str:
    if who.excluded and not any(who.rows.values()):
        return "excluded"
    reasons = [f"no {design.between}"] if who.group is None else []
    for (condition, rows), value in zip(who.rows.items(), values, strict=True):
        if rows and np.isnan(value):
            cause = because[rows[0]] if because else ""
            reasons.append(f"no value for {condition}" + (f" ({cause})" if cause else ""))
        elif not rows:
            reasons.append(
                f"{'excluded' if condition in who.excluded else 'no row'} for {condition}"
            )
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
                raise UserError(
                    f"The cell {quoted(group)} × {quoted(condition)} is empty: nobody in that "
                    f"group has {title} in that condition. The groups are "
                    f"{listed([*map(quoted, design.groups)])}, and the conditions "
                    f"{listed([*map(quoted, design.conditions)])}."
                )
        if (count := len(sample.of_group(number))) < 2:
            members = [each.code for each in design.participants if each.group == group]
            why = [
                f"{each} ({sample.left_out[each]})" for each in members if each in sample.left_out
            ]
            raise UserError(
                f"The group {quoted(group)} has {counted(count, 'participant')} with {title} in "
                "every condition, and needs at least two."
                + (f" Incomplete: {listed(why, 3)}." if why else " Is its name mistyped?")
            )
