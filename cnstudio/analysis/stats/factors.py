"""Confirmatory factor models by maximum likelihood: ω, and the correlation of two factors."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize

from cnstudio.analysis.stats.correlation import complete, varies
from cnstudio.analysis.stats.intervals import Estimate, around
from cnstudio.metrics import Floats

FEWEST_INDICATORS = 3
FEWEST_CASES = 20


class Latent(NamedTuple):
    r: Estimate
    n: int
    chi_squared: float
    df: int
    cfi: float
    rmsea: float


class _Model:
    """Standardised indicators of one factor or two. A factor's lone indicator has no error."""

    def __init__(self, sizes: Sequence[int], paired: bool) -> None:
        self.size = sum(sizes)
        self.factors = np.repeat(range(len(sizes)), sizes)
        self.uniques = [(i, i) for i in range(self.size) if sizes[self.factors[i]] > 1]
        self.pairs = [(i, i + sizes[0]) for i in range(sizes[0])] if paired else []
        self.start = np.array(
            [0.7] * self.size + [0.5] * len(self.uniques) + [0.0] * len(self.pairs)
        )
        if len(sizes) == 2:
            self.start = np.append(self.start, 0.0)  # the factors' correlation comes last

    def implied(self, parameters: Floats) -> Floats:
        loadings = parameters[: self.size]
        same = self.factors[:, None] == self.factors
        matrix = np.outer(loadings, loadings) * np.where(same, 1, parameters[-1])
        for value, (i, j) in zip(parameters[self.size :], self.uniques + self.pairs, strict=False):
            matrix[j, i] = matrix[i, j] = matrix[i, j] + value
        return matrix

    def slopes(self, parameters: Floats) -> Floats:
        """Central differences, which are exact since the matrix is quadratic in each parameter."""
        steps = np.eye(len(parameters)) / 2
        return np.array(
            [self.implied(parameters + h) - self.implied(parameters - h) for h in steps]
        )

    def fit(self, observed: Floats) -> tuple[Floats, float, Floats] | None:
        """The estimates, the discrepancy and the information; None unless the fit is proper."""
        if np.linalg.eigvalsh(observed).min() < 1e-8:
            return None

        def discrepancy(parameters: Floats) -> tuple[float, Floats]:
            implied = self.implied(parameters)
            if np.linalg.eigvalsh(implied).min() <= 0:
                return 1e6, np.zeros_like(parameters)
            inverse = np.linalg.inv(implied)
            ratio = inverse @ observed
            value = np.trace(ratio) - np.linalg.slogdet(ratio).logabsdet - self.size
            return value, np.einsum("ij,pij", inverse - ratio @ inverse, self.slopes(parameters))

        start = self.start.copy()
        for factor in set(self.factors):  # an indicator may run against the others
            (own,) = np.nonzero(self.factors == factor)
            leading = np.linalg.eigh(observed[np.ix_(own, own)]).eigenvectors[:, -1]
            start[own] *= np.sign(leading) * (1 if leading.sum() >= 0 else -1)
        found = optimize.minimize(discrepancy, start, jac=True, tol=1e-9, method="BFGS")
        scaled = np.linalg.inv(self.implied(found.x)) @ self.slopes(found.x)
        information = np.einsum("pij,qji", scaled, scaled) / 2
        is_proper = (
            np.abs(found.jac).max() < 1e-5
            and (found.x[self.size :][: len(self.uniques)] > 0).all()
            and np.linalg.cond(information) < 1e10
        )
        return (found.x, float(found.fun), information) if is_proper else None


def omega(indicators: Sequence[Floats]) -> float:
    """McDonald's ω of their sum. Two indicators cannot show their loadings, so those are equal."""
    columns = complete(*indicators)
    if columns.shape[1] < FEWEST_CASES or not all(map(varies, columns)):
        return math.nan
    if len(columns) < FEWEST_INDICATORS:
        spread = np.cov(columns)
        return float(4 * spread[0, 1] / spread.sum()) if spread[0, 1] > 0 else math.nan
    if not (
        fitted := _Model([len(columns)], paired=False).fit(np.atleast_2d(np.corrcoef(columns)))
    ):
        return math.nan
    loadings, uniques = np.split(fitted[0], 2)
    shared = (loadings @ columns.std(axis=1)) ** 2
    return float(shared / (shared + uniques @ columns.var(axis=1)))


def latent_correlation(
    first: Sequence[Floats], second: Sequence[Floats], *, paired: bool = False
) -> Latent | None:
    """`paired` lets the errors of indicators in the same place correlate, as those of one text."""
    columns = complete(*first, *second)
    size, n = columns.shape
    if n < FEWEST_CASES or not all(map(varies, columns)):
        return None
    observed = np.atleast_2d(np.corrcoef(columns))
    model = _Model([len(first), len(second)], paired)
    if not (fitted := model.fit(observed)) or abs(fitted[0][-1]) > 1:
        return None
    estimates, discrepancy, information = fitted
    signs = [np.sign(estimates[:size][model.factors == factor].sum()) for factor in (0, 1)]
    error = math.sqrt(np.linalg.inv(information)[-1, -1] / n)
    r, low, high = around(float(estimates[-1] * np.prod(signs)), error)
    df = size * (size + 1) // 2 - len(estimates)
    misfit = max(n * discrepancy - df, 0)
    baseline = max(-n * np.linalg.slogdet(observed).logabsdet - size * (size - 1) / 2, misfit)
    return Latent(
        Estimate(r, max(low, -1.0), min(high, 1.0)),
        n,
        n * discrepancy,
        df,
        cfi=float(1 - misfit / baseline) if baseline else 1.0,
        rmsea=math.sqrt(misfit / (n * df)),
    )
