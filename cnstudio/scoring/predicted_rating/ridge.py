"""Ridge regression with a penalty for each block of predictors, for more predictors than rows.

It is solved as a Gaussian process: Rasmussen and Williams (2006), sections 2.1 and 5.4.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, optimize

from cnstudio.metrics import Floats

# The best penalties do not depend on the number of rows, so a sample of them will do.
_ROWS_FOR_PENALTIES = 500
# The variances of a prior on the penalties' logarithms: of all together, and of each apart.
_SHARED_DOUBT, _OWN_DOUBT = 2, 1


class Ridge:
    """Give it the rows in random order, as the first ones stand for all."""

    def __init__(self, blocks: Sequence[Floats], values: Floats, usual: Sequence[float]) -> None:
        """`usual` is the variance that each block is expected to explain, over the noise's."""
        self._centres = [block.mean(axis=0) for block in blocks]
        self._mean = float(values.mean())
        centred = [block - centre for block, centre in zip(blocks, self._centres, strict=True)]
        spreads = np.array([np.sum(each**2) / len(each) or 1 for each in centred], float)
        sample = [each[:_ROWS_FOR_PENALTIES] for each in centred]
        products = np.array([each @ each.T for each in sample]) / spreads[:, None, None]
        shares = _likeliest_shares(products, values[:_ROWS_FOR_PENALTIES], np.log(usual))
        self._scales = np.sqrt(shares / spreads).tolist()
        self._rows = self._scaled(blocks)
        self._factor = linalg.cholesky(_with_noise(self._rows @ self._rows.T), lower=True)
        self._whitened = self._solve(values - self._mean)
        self.duals: Floats = linalg.solve_triangular(self._factor.T, self._whitened)

    def formula(self) -> tuple[float, list[Floats]]:
        """The intercept, and each block's weights."""
        ends = np.cumsum([len(centre) for centre in self._centres])
        scaled = np.split(self.duals @ self._rows, ends[:-1])
        weights = [each * scale for each, scale in zip(scaled, self._scales, strict=True)]
        at_centre = sum(w @ centre for w, centre in zip(weights, self._centres, strict=True))
        return float(self._mean + self.duals.sum() - at_centre), weights

    def held_out_errors(self, groups: np.ndarray) -> Floats:
        """Each row's error, exactly as if its whole group had been left out of the fit."""
        inverse = linalg.lapack.dtrtri(self._factor, lower=True)[0]
        errors: Floats = self.duals / np.einsum("ij,ij->j", inverse, inverse)
        names, sizes = np.unique(groups, return_counts=True)
        for name in names[sizes > 1]:
            own = inverse[:, groups == name]
            errors[groups == name] = np.linalg.solve(own.T @ own, self.duals[groups == name])
        return errors

    def from_first_rows(self, blocks: Sequence[Floats], counts: Sequence[int]) -> Floats:
        """For each count, what so many of its rows would predict, under the same penalties.

        The Cholesky factor of the first rows is a corner of the whole one, so this is one solve.
        """
        steps = self._solve(self._rows @ self._scaled(blocks).T + 1) * self._whitened[:, None]
        predicted: Floats = self._mean + np.cumsum(steps, axis=0)[np.array(counts) - 1]
        return predicted

    def _scaled(self, blocks: Sequence[Floats]) -> Floats:
        parts = zip(blocks, self._centres, self._scales, strict=True)
        return np.hstack([(each - mid) * scale for each, mid, scale in parts], dtype=np.float32)

    def _solve(self, right: Floats) -> Floats:
        solved: Floats = linalg.solve_triangular(self._factor, right, lower=True)
        return solved


def _with_noise(products: Floats) -> Floats:
    """The covariance of the values: the predictors' part, 1 for the intercept, and the noise."""
    covariance: Floats = np.add(products, 1, dtype=np.float64)
    covariance[np.diag_indices_from(covariance)] += 1
    return covariance


def _likeliest_shares(products: Floats, values: Floats, usual: Floats) -> Floats:
    """By marginal likelihood, which is steadier than cross-validation where rows are few."""
    if not np.ptp(values):
        return np.exp(usual)
    values, flat = (values - values.mean()) / values.std(), products.reshape(len(products), -1)
    precision = np.linalg.inv(_SHARED_DOUBT + _OWN_DOUBT * np.eye(len(usual)))

    def cost(logs: Floats) -> tuple[float, Floats]:
        """Twice the negative log posterior, with the noise at its best, and its gradient."""
        shares, pull = np.exp(logs), precision @ (logs - usual)
        covariance = _with_noise((shares @ flat).reshape(len(values), -1))
        factor = linalg.cholesky(covariance, lower=True)
        duals = linalg.cho_solve((factor, True), values)
        noise = values @ duals / len(values)
        half = linalg.lapack.dpotri(factor, lower=True)[0]
        slope = half + np.tril(half, -1).T - np.outer(duals, duals / noise)
        value = len(values) * np.log(noise) + 2 * np.log(factor.diagonal()).sum()
        return value + (logs - usual) @ pull, shares * (flat @ slope.ravel()) + 2 * pull

    bounds = [(each - 6, each + 6) for each in usual]
    found = optimize.minimize(cost, usual, jac=True, bounds=bounds, options={"gtol": 0.3})
    shares: Floats = np.exp(found.x)
    return shares
