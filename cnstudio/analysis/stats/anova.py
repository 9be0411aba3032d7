"""The mixed ANOVA with Type III sums of squares, which scipy and statsmodels lack.

It is the multivariate linear model of R's afex: factors are coded to sum to zero, covariates are
centred, and each effect is tested on the participants' means or on their contrasts.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, stats

from cnstudio.analysis.stats.intervals import (
    ALPHA,
    UNKNOWN,
    Estimate,
    around,
    partial_eta_squared,
    standardised_difference,
)
from cnstudio.metrics import Floats

Codes = NDArray[np.intp]  # each participant's level of a factor, from 0
Term = tuple[str, ...]  # what is crossed: factors of either kind, or a covariate and those within
Weights = Mapping[str, Floats]  # for each level of some factors; the others are averaged over

PERMUTATIONS = 9999
_PERMUTED_AT_ONCE = 2_000_000  # numbers
_ROUNDING = 1e-10


class Welch(NamedTuple):
    f: float
    df1: float
    df2: float
    p: float


class Effect(NamedTuple):
    f: float
    df1: int
    df2: int
    p: float
    eta: Estimate
    corrected_p: float  # Greenhouse-Geisser
    welch: Welch

    @property
    def is_significant(self) -> bool:
        return deciding_p(self.corrected_p, self.welch.p) < ALPHA


class Sphericity(NamedTuple):
    w: float
    p: float
    epsilon: float


class Contrast(NamedTuple):
    difference: Estimate
    t: float
    p: float
    d: Estimate
    welch_p: float

    @property
    def is_significant(self) -> bool:
        return deciding_p(self.p, self.welch_p) < ALPHA


def deciding_p(pooled: float, welch: float) -> float:
    """The larger. The first fails with unequal spreads, and the second with skewed scores."""
    return float(np.fmax(pooled, welch))


class MixedModel:
    def __init__(
        self,
        values: Floats,
        between: Mapping[str, Codes],
        within: Mapping[str, int],
        covariates: Mapping[str, Floats],
        groups: Codes,
    ) -> None:
        """`values` has a row for each participant, and no gaps.

        `within` gives each such factor's number of levels, and the last changes fastest along a
        row. `groups` numbers the sets of participants whose spreads may differ.
        """
        self.values, self.within, self._groups = values, within, groups
        self._sizes = {name: int(codes.max()) + 1 for name, codes in between.items()}
        blocks = self._coded(between, len(values))
        for name, covariate in covariates.items():
            blocks[(name,)] = ((covariate - covariate.mean()) / covariate.std())[:, None]
        self._terms = list(blocks)
        self._owners = np.repeat(range(len(blocks)), [each.shape[1] for each in blocks.values()])
        self._design = np.hstack(list(blocks.values()))
        self.df = len(values) - self._design.shape[1]
        self.is_estimable = np.linalg.matrix_rank(self._design) == self._design.shape[1]
        self._solver = np.linalg.pinv(self._design)
        self.residuals = values - self._design @ (self._solver @ values)

    def has_error_variance(self, term: Term) -> bool:
        return self._exceeds_rounding(self.residuals @ self._transform(term))

    def test(self, term: Term) -> tuple[float, int, int, float]:
        """F, its degrees of freedom and p."""
        transform, tested = self._transform(term), self._bases(term)[1]
        explained = float(np.sum((tested.T @ self.values @ transform) ** 2))
        error = float(np.sum((self.residuals @ transform) ** 2))
        df1, df2 = tested.shape[1] * transform.shape[1], self.df * transform.shape[1]
        f = explained / df1 / (error / df2)
        return f, df1, df2, float(stats.f.sf(f, df1, df2))

    def corrected_p(self, term: Term) -> float:
        f, df1, df2, _ = self.test(term)
        epsilon = self.sphericity(term).epsilon
        return float(stats.f.sf(f, df1 * epsilon, df2 * epsilon))

    def welch(self, term: Term) -> Welch:
        return self._welch(self._bases(term)[1], self._transform(term))

    def effect(self, term: Term) -> Effect:
        f, df1, df2, p = self.test(term)
        eta = partial_eta_squared(f, df1, df2)
        return Effect(f, df1, df2, p, eta, self.corrected_p(term), self.welch(term))

    def sphericity(self, term: Term) -> Sphericity:
        """Mauchly's test, and the Greenhouse-Geisser ε."""
        transform = self._transform(term)
        if (size := transform.shape[1]) == 1:
            return Sphericity(1.0, math.nan, 1.0)
        roots = np.linalg.eigvalsh(np.cov(self.residuals @ transform, rowvar=False)).clip(0)
        epsilon = float(roots.sum() ** 2 / (size * np.sum(roots**2)))
        w = float(np.prod(roots / roots.mean()))
        if self.df < size or not w:
            return Sphericity(math.nan, math.nan, epsilon)
        scale = self.df - (2 * size**2 + size + 2) / (6 * size)
        # As car has it, with the number of cells where Box has that of the contrasts.
        last = 2 * size**3 + 6 * size**2 + 3 * len(transform) + 2
        weight = (size**2 - 4) * (size - 1) * last
        df = size * (size + 1) / 2 - 1
        first, second = (stats.chi2.sf(-scale * math.log(w), each) for each in (df, df + 4))
        p = first + weight / (288 * (size * scale) ** 2) * (second - first)
        return Sphericity(w, float(p), epsilon)

    def permutation_p(self, term: Term) -> float:
        """Freedman and Lane's (1983) test, on the residuals of the model without the term.

        For a term that is wholly within participants, the levels of its first factor are shuffled
        in each. Otherwise participants are, which without covariates shuffles their group labels.
        """
        others, tested = self._bases(term)
        residuals = self.values - others @ (others.T @ self.values)
        transform, random = self._transform(term), np.random.default_rng(0)

        def share(responses: Floats) -> Floats:
            """Partial η², which orders the permutations as F does, and is never infinite."""
            unexplained = responses - others @ (others.T @ responses)
            total = np.maximum(np.sum(unexplained**2, axis=(-1, -2)), np.finfo(float).tiny)
            return np.asarray(np.sum((tested.T @ responses) ** 2, axis=(-1, -2)) / total)

        def orders(size: int, *shape: int) -> Codes:
            return random.permuted(np.tile(np.arange(size), (*shape, 1)), axis=-1)

        def shuffled(copies: int) -> Floats:
            if self._between(term):
                return np.asarray((residuals @ transform)[orders(len(residuals), copies)])
            cells = np.arange(len(transform)).reshape(*self.within.values())
            cells = np.moveaxis(cells, list(self.within).index(term[0]), 0)
            taken = cells[orders(len(cells), copies, len(residuals))]
            rows = np.arange(len(residuals))[:, None]
            moved = residuals[rows, taken.reshape(copies, len(residuals), -1)]
            return np.asarray(moved @ transform[cells.ravel()])

        observed = share(residuals @ transform) * (1 - _ROUNDING) - _ROUNDING**2
        as_large, step = 0, max(_PERMUTED_AT_ONCE // residuals.size, 1)
        for start in range(0, PERMUTATIONS, step):
            as_large += int(np.sum(share(shuffled(min(step, PERMUTATIONS - start))) >= observed))
        return (as_large + 1) / (PERMUTATIONS + 1)

    def contrast(self, weights: Weights) -> Contrast:
        """A weighted sum of cell means, at the covariates' means, as emmeans estimates it."""
        of_groups, of_conditions = (
            _product([weights.get(name, np.ones(n) / n) for name, n in sizes.items()]).ravel()
            for sizes in (self._sizes, self.within)
        )
        cells = np.indices([*self._sizes.values()]).reshape(len(self._sizes), len(of_groups))
        grid = self._coded(dict(zip(self._sizes, cells, strict=True)), len(of_groups))
        row = of_groups @ np.hstack(list(grid.values()))
        per_participant = row @ self._solver[: len(row)]
        value = float(per_participant @ self.values @ of_conditions)
        residuals = self.residuals @ of_conditions
        if not self._exceeds_rounding(residuals):
            return Contrast(UNKNOWN._replace(value=value), math.nan, math.nan, UNKNOWN, math.nan)
        scale = float(np.linalg.norm(per_participant))
        error = scale * math.sqrt(residuals @ residuals / self.df)
        t = value / error
        p = float(2 * stats.t.sf(abs(t), self.df))
        d = standardised_difference(t, self.df, scale)
        welch = self._welch(per_participant[:, None] / scale, np.c_[of_conditions])
        return Contrast(around(value, error, self.df), t, p, d, welch.p)

    def _welch(self, tested: Floats, transform: Floats) -> Welch:
        """The F test with each group's own spread in place of the pooled, by Box's (1954) method.

        With one degree of freedom it is Welch's t test, and with one group it is the
        Greenhouse-Geisser test. It is NaN where the groups concerned show no spread.
        """
        residuals = self.residuals @ transform
        leverages = np.einsum("ij,ji->i", self._design, self._solver)
        covariance, noise = np.zeros(2 * [tested.shape[1] * transform.shape[1]]), 0.0
        for group in np.unique(self._groups):
            own = self._groups == group
            if (df := float(np.sum(1 - leverages[own]))) > _ROUNDING:
                weight, spread = tested[own].T @ tested[own], residuals[own].T @ residuals[own] / df
                covariance += np.kron(weight, spread)
                noise += np.trace(weight) ** 2 * np.sum(spread**2) / df
        expected = float(np.trace(covariance))
        if not self._exceeds_rounding(np.sqrt([expected])):
            return Welch(math.nan, math.nan, math.nan, math.nan)
        f = float(np.sum((tested.T @ self.values @ transform) ** 2)) / expected
        df1, df2 = expected**2 / float(np.sum(covariance**2)), expected**2 / float(noise)
        return Welch(f, df1, df2, float(stats.f.sf(f, df1, df2)))

    def _coded(self, between: Mapping[str, Codes], rows: int) -> dict[Term, Floats]:
        blocks: dict[Term, Floats] = {(): np.ones((rows, 1))}
        for term in crossings(list(between)):
            coded = [_sum_coding(self._sizes[name])[between[name]] for name in term]
            blocks[term] = reduce(lambda a, b: linalg.khatri_rao(a.T, b.T).T, coded)
        return blocks

    def _between(self, term: Term) -> Term:
        return tuple(name for name in term if name not in self.within)

    def _transform(self, term: Term) -> Floats:
        """From a participant's cells to the term's contrasts among them, or else to their mean."""
        parts = (
            linalg.helmert(size, full=True)[slice(1, None) if name in term else slice(1)]
            for name, size in self.within.items()
        )
        return _product(parts).T

    def _bases(self, term: Term) -> tuple[Floats, Floats]:
        """Orthonormal: for the other terms, and for what this one adds to them."""
        is_own = self._owners == self._terms.index(self._between(term))
        basis = np.linalg.qr(np.hstack([self._design[:, ~is_own], self._design[:, is_own]])).Q
        return basis[:, : -is_own.sum()], basis[:, -is_own.sum() :]

    def _exceeds_rounding(self, residuals: Floats) -> bool:
        return bool(np.abs(residuals).max() > _ROUNDING * np.abs(self.values).max())


def crossings(factors: Sequence[str]) -> list[Term]:
    """The main effects, and then the interactions."""
    return [term for size in range(len(factors)) for term in combinations(factors, size + 1)]


def _product(parts: Iterable[Floats]) -> Floats:
    """Kronecker's, in which the last part changes fastest."""
    product: Floats = np.ones((1, 1))
    for part in parts:
        product = np.kron(product, part)
    return product


def _sum_coding(levels: int) -> Floats:
    return np.vstack([np.eye(levels - 1), -np.ones(levels - 1)])
