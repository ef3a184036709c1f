"""The one objective: F(w) = c·Σ cost(yᵢ, wᵀφᵢ) + λ‖w‖²."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from playground import work
from playground.arrays import Array, Indices
from playground.models.costs import LOGISTIC, Cost

# Costs are formed this many at a time, so memory does not grow with points × rows.
BLOCK = 1 << 14
DENSE_EIGENVALUES_UP_TO = 64


@dataclass(frozen=True, eq=False)
class DataObjective:
    """`phi` is (rows, p), `y` holds ±1, `c` is 1 or 1/rows, and `lam` holds each weight's λ."""

    phi: Array
    y: Array
    c: float
    lam: Array
    cost: Cost = LOGISTIC

    def margins(self, w: Array) -> Array:
        return (w @ self.phi.T) * self.y

    def penalty(self, w: Array) -> Array:
        return (w * w) @ self.lam

    def value(self, w: Array) -> Array:
        blocks = work.blocks(len(w), BLOCK // len(self.y))
        data_term = np.concatenate([self.cost(self.y, w[block] @ self.phi.T).sum(axis=1) for block in blocks])
        return self.c * data_term + self.penalty(w)

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        scores = w @ self.phi.T
        if scores.size <= BLOCK or len(w) == 1:
            costs, slopes = self.cost.with_slope(self.y, scores)
            totals = costs.sum(axis=1)
        else:
            slopes, totals = scores, np.empty(len(w))
            for block in np.array_split(np.arange(len(w)), min(scores.size // BLOCK + 1, len(w))):
                costs, slopes[block] = self.cost.with_slope(self.y, scores[block])
                totals[block] = costs.sum(axis=1)
        return self.c * totals + self.penalty(w), 2 * self.lam * w + self.c * (slopes @ self.phi)

    def row_curvatures(self, w: Array) -> Array:
        return self.c * self.cost(self.y, w @ self.phi.T, order=2)

    def hessian(self, w: Array) -> Array:
        return np.stack([self._curvature_matrix(rows) for rows in self.row_curvatures(w)])

    def batch_gradient(self, w: Array, rows: Indices) -> Array:
        phi = self.phi[rows]
        slopes = self.cost(self.y[rows], w @ phi.T, order=1)
        return 2 * self.lam * w + self.c * len(self.y) / len(rows) * (slopes @ phi)

    def curvature_times(self, row_curvatures: Array, direction: Array) -> Array:
        return (row_curvatures * (self.phi @ direction)) @ self.phi + 2 * self.lam * direction

    def sharpness(self, w: Array) -> float:
        """h, the largest eigenvalue of the Hessian at one point."""
        return self._top_eigenvalue(self.row_curvatures(w[None])[0])

    @cached_property
    def smoothness(self) -> float:
        """L = c·λmax(ΦᵀΦ)·(the cost's most curvature) + 2λ."""
        steepest = np.full(len(self.y), self.c * self.cost.most_curvature)
        return replace(self, lam=0 * self.lam)._top_eigenvalue(steepest) + 2 * float(self.lam.max())

    @cached_property
    def gradient_bound(self) -> float:
        """No gradient of the data term is longer than this."""
        return self.c * float(np.sqrt(np.einsum("ij,ij->i", self.phi, self.phi)).sum())

    def _curvature_matrix(self, row_curvatures: Array) -> Array:
        weighted = self.phi * np.sqrt(row_curvatures)[:, None]
        return weighted.T @ weighted + np.diag(2 * self.lam)

    def _top_eigenvalue(self, row_curvatures: Array) -> float:
        size = self.phi.shape[1]
        if size <= DENSE_EIGENVALUES_UP_TO:
            return float(np.linalg.eigvalsh(self._curvature_matrix(row_curvatures))[-1])
        operator: Any = LinearOperator(
            (size, size), matvec=lambda v: self.curvature_times(row_curvatures, v), dtype=np.float64
        )
        # A fixed start keeps L, and so η = 1/L in a link, the same on every run.
        start = np.random.RandomState(0).uniform(0.5, 1, (size,))
        return float(eigsh(operator, k=1, which="LA", v0=start, tol=1e-10, return_eigenvectors=False)[0])
