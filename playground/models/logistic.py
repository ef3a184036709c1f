"""The one objective: F(w) = c·Σ ln(1 + exp(−yᵢ wᵀφᵢ)) + λ‖w‖²."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh
from scipy.special import expit

from playground import work
from playground.arrays import Array, Indices

# Margins are formed this many at a time, so memory does not grow with points × rows.
BLOCK = 1 << 14
DENSE_EIGENVALUES_UP_TO = 64


def log_loss(margins: Array) -> Array:
    """ln(1 + e^−m), in a form that neither overflows nor loses a small loss."""
    return np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0.0)


@dataclass(frozen=True, eq=False)
class LogisticObjective:
    """`phi` is (rows, p), `y` holds ±1, `c` is 1 or 1/rows, and `lam` holds each weight's λ."""

    phi: Array
    y: Array
    c: float
    lam: Array

    def margins(self, w: Array) -> Array:
        return (w @ self.phi.T) * self.y

    def penalty(self, w: Array) -> Array:
        return (w * w) @ self.lam

    def value(self, w: Array) -> Array:
        blocks = work.blocks(len(w), BLOCK // len(self.y))
        data_term = np.concatenate([log_loss(self.margins(w[block])).sum(axis=1) for block in blocks])
        return self.c * data_term + self.penalty(w)

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        margins = self.margins(w)
        # One exponential serves both the loss and σ(−m).
        small = np.exp(-np.abs(margins))
        losses = np.log1p(small) - np.minimum(margins, 0.0)
        pull = np.where(margins > 0, small, 1.0) / (1.0 + small) * self.y
        return self.c * losses.sum(axis=1) + self.penalty(w), 2 * self.lam * w - self.c * (pull @ self.phi)

    def row_curvatures(self, w: Array) -> Array:
        margins = self.margins(w)
        return self.c * expit(margins) * expit(-margins)

    def hessian(self, w: Array) -> Array:
        return np.stack([self._curvature_matrix(rows) for rows in self.row_curvatures(w)])

    def batch_gradient(self, w: Array, rows: Indices) -> Array:
        """The gradient on some rows, scaled to be an unbiased estimate of the whole."""
        scale = self.c * len(self.y) / len(rows)
        return LogisticObjective(self.phi[rows], self.y[rows], scale, self.lam).value_and_gradient(w)[1]

    def curvature_times(self, row_curvatures: Array, direction: Array) -> Array:
        return (row_curvatures * (self.phi @ direction)) @ self.phi + 2 * self.lam * direction

    def sharpness(self, w: Array) -> float:
        """h, the largest eigenvalue of the Hessian at one point."""
        return self._top_eigenvalue(self.row_curvatures(w[None])[0])

    @cached_property
    def smoothness(self) -> float:
        """L = c·λmax(ΦᵀΦ)/4 + 2λ."""
        data_term = LogisticObjective(self.phi, self.y, self.c, np.zeros_like(self.lam))
        return data_term._top_eigenvalue(np.full(len(self.y), self.c / 4)) + 2 * float(self.lam.max())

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
