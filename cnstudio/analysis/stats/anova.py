"""The mixed ANOVA with Type III sums of squares, which scipy and statsmodels lack.

It is the multivariate linear model of R's afex: factors are coded to sum to zero, covariates are
centred, and each effect is tested on the participants' means or on their contrasts.
"""

import math
from collections.abc import Mapping
from functools import reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, stats

from cnstudio.analysis.stats.intervals import (
    UNKNOWN,
    Estimate,
    around,
    partial_eta_squared,
    standardised_difference,
)
from cnstudio.metrics import Floats

Codes = NDArray[np.intp]  # each participant's level of a factor, from 0
Term = tuple[str, ...]  # factors that are crossed, or one covariate; the intercept is empty

PERMUTATIONS = 9999
_PERMUTED_AT_ONCE = 2_000_000  # numbers
_ROUNDING = 1e-10


class Effect(NamedTuple):
    f: float
    df1: int
    df2: int
    p: float
    eta: Estimate
    corrected_p: float  # Greenhouse-Geisser


class Sphericity(NamedTuple):
    w: float
    p: float
    epsilon: float


class Contrast(NamedTuple):
    difference: Estimate
    t: float
    p: float
    d: Estimate


class MixedModel:
    def __init__(
        self, values: Floats, factors: Mapping[str, Codes], covariates: Mapping[str, Floats]
    ) -> None:
        """`values` has a row for each participant and a column for each condition, and no gaps."""
        self.values = values
        count, self.conditions = values.shape
        self._codings = {name: _sum_coding(codes.max() + 1) for name, codes in factors.items()}
        blocks: dict[Term, Floats] = {(): np.ones((count, 1))}
        for size in range(1, len(factors) + 1):
            for term in combinations(factors, size):
                coded = [self._codings[name][factors[name]] for name in term]
                blocks[term] = reduce(lambda a, b: linalg.khatri_rao(a.T, b.T).T, coded)
        for name, covariate in covariates.items():
            blocks[(name,)] = ((covariate - covariate.mean()) / covariate.std())[:, None]
        self.terms = list(blocks)
        self._owners = np.repeat(range(len(blocks)), [each.shape[1] for each in blocks.values()])
        self._design = np.hstack(list(blocks.values()))
        self.df = count - self._design.shape[1]
        self.is_estimable = np.linalg.matrix_rank(self._design) == self._design.shape[1]
        self._solver = np.linalg.pinv(self._design)
        self.residuals = values - self._design @ (self._solver @ values)

    def has_error_variance(self, within: bool) -> bool:
        return self._exceeds_rounding(self.residuals @ self._transform(within))

    def test(self, term: Term, within: bool) -> tuple[float, int, int, float]:
        """F, its degrees of freedom and p. With `within`, of the term crossed with condition."""
        responses = self.values @ self._transform(within)
        tested = self._bases(term)[1]
        explained = float(np.sum((tested.T @ responses) ** 2))
        error = float(np.sum((self.residuals @ self._transform(within)) ** 2))
        df1, df2 = tested.shape[1] * responses.shape[1], self.df * responses.shape[1]
        f = explained / df1 / (error / df2)
        return f, df1, df2, float(stats.f.sf(f, df1, df2))

    def effect(self, term: Term, within: bool) -> Effect:
        f, df1, df2, p = self.test(term, within)
        epsilon = self.sphericity().epsilon if within else 1.0
        corrected = float(stats.f.sf(f, df1 * epsilon, df2 * epsilon))
        return Effect(f, df1, df2, p, partial_eta_squared(f, df1, df2), corrected)

    def sphericity(self) -> Sphericity:
        """Mauchly's test, and the Greenhouse-Geisser ε."""
        size = self.conditions - 1
        if size == 1:
            return Sphericity(1.0, math.nan, 1.0)
        spread = np.cov(self.residuals @ self._transform(True), rowvar=False)
        roots = np.linalg.eigvalsh(spread).clip(0)
        epsilon = float(roots.sum() ** 2 / (size * np.sum(roots**2)))
        w = float(np.prod(roots / roots.mean()))
        if self.df < size or not w:
            return Sphericity(math.nan, math.nan, epsilon)
        scale = self.df - (2 * size**2 + size + 2) / (6 * size)
        weight = (size**2 - 4) * (size - 1) * (2 * size**3 + 6 * size**2 + 3 * size + 5)
        df = size * (size + 1) / 2 - 1
        first, second = (stats.chi2.sf(-scale * math.log(w), each) for each in (df, df + 4))
        p = first + weight / (288 * (size * scale) ** 2) * (second - first)
        return Sphericity(w, float(p), epsilon)

    def permutation_p(self, term: Term, within: bool) -> float:
        """Freedman and Lane's (1983) test, on the residuals of the model without the term.

        For condition itself, each participant's conditions are shuffled. Otherwise participants
        are, which without covariates is the same as shuffling their group labels.
        """
        others, tested = self._bases(term)
        residuals = self.values - others @ (others.T @ self.values)
        transform, random = self._transform(within), np.random.default_rng(0)

        def share(responses: Floats) -> Floats:
            """Partial η², which orders the permutations as F does, and is never infinite."""
            unexplained = responses - others @ (others.T @ responses)
            total = np.maximum(np.sum(unexplained**2, axis=(-1, -2)), np.finfo(float).tiny)
            return np.asarray(np.sum((tested.T @ responses) ** 2, axis=(-1, -2)) / total)

        observed = share(residuals @ transform) * (1 - _ROUNDING) - _ROUNDING**2
        as_large, step = 0, max(_PERMUTED_AT_ONCE // residuals.size, 1)
        for start in range(0, PERMUTATIONS, step):
            copies = min(step, PERMUTATIONS - start)
            if term:
                rows = random.permuted(np.tile(np.arange(len(residuals)), (copies, 1)), axis=1)
                shuffled = residuals[rows]
            else:
                shuffled = random.permuted(np.tile(residuals, (copies, 1, 1)), axis=2)
            as_large += int(np.sum(share(shuffled @ transform) >= observed))
        return (as_large + 1) / (PERMUTATIONS + 1)

    def contrast(self, factor: str, levels: Floats, conditions: Floats) -> Contrast:
        """A weighted sum of cell means, at the covariates' means, as emmeans estimates it."""
        weights = np.zeros(len(self._owners))
        weights[0] = levels.sum()
        weights[self._owners == self.terms.index((factor,))] = levels @ self._codings[factor]
        per_participant = weights @ self._solver
        value = float(per_participant @ self.values @ conditions)
        residuals = self.residuals @ conditions
        if not self._exceeds_rounding(residuals):
            return Contrast(UNKNOWN._replace(value=value), math.nan, math.nan, UNKNOWN)
        scale = float(np.linalg.norm(per_participant))
        error = scale * math.sqrt(residuals @ residuals / self.df)
        t = value / error
        p = float(2 * stats.t.sf(abs(t), self.df))
        d = standardised_difference(t, self.df, scale)
        return Contrast(around(value, error, self.df), t, p, d)

    def _transform(self, within: bool) -> Floats:
        rows = linalg.helmert(self.conditions, full=True)
        return np.asarray((rows[1:] if within else rows[:1]).T)

    def _bases(self, term: Term) -> tuple[Floats, Floats]:
        """Orthonormal: for the other terms, and for what this one adds to them."""
        is_own = self._owners == self.terms.index(term)
        basis = np.linalg.qr(np.hstack([self._design[:, ~is_own], self._design[:, is_own]])).Q
        return basis[:, : -is_own.sum()], basis[:, -is_own.sum() :]

    def _exceeds_rounding(self, residuals: Floats) -> bool:
        return bool(np.abs(residuals).max() > _ROUNDING * np.abs(self.values).max())


def _sum_coding(levels: int) -> Floats:
    return np.vstack([np.eye(levels - 1), -np.ones(levels - 1)])
