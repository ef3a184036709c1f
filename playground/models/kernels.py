"""Kernels, as scikit-learn defines them, and the factor Φ with ΦΦᵀ = K."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.spatial.distance import cdist

from playground import work
from playground.arrays import Array, Indices
from playground.errors import InputError

TOLERANCE = 1e-8
LARGEST_VALUE = 1e30
# Past this rank, one blocked factorisation of the whole matrix beats adding columns one by one.
LOW_RANK = 400


def _decay(distances: Array, gamma: float) -> Array:
    distances *= -gamma
    # Subnormal results would slow every later product a hundredfold.
    return np.exp(np.maximum(distances, -100, out=distances), out=distances)


@dataclass(frozen=True)
class Family:
    """`reach` is the distance over which the kernel fades; None for one that does not."""

    title: str
    matrix: Callable[[Array, Array, float, int], Array]
    reach: Callable[[float], float] | None
    latex: str
    code: str


KERNELS = {
    "rbf": Family(
        "RBF",
        lambda a, b, gamma, degree: _decay(cdist(a, b, "sqeuclidean"), gamma),
        lambda gamma: gamma**-0.5,
        r"\exp(-GAMMA\, ‖x - x'‖^2)",
        "np.exp(-gamma * ((a[:, None] - b) ** 2).sum(axis=2))",
    ),
    "poly": Family(
        "Polynomial",
        lambda a, b, gamma, degree: (1 + gamma * (a @ b.T)) ** degree,
        None,
        r"(1 + GAMMA\, x \cdot x')^{DEGREE}",
        "(1 + gamma * a @ b.T) ** degree",
    ),
    "laplace": Family(
        "Laplace",
        lambda a, b, gamma, degree: _decay(cdist(a, b, "cityblock"), gamma),
        lambda gamma: 1 / gamma,
        r"\exp(-GAMMA\, ‖x - x'‖_1)",
        "np.exp(-gamma * np.abs(a[:, None] - b).sum(axis=2))",
    ),
}


@dataclass(frozen=True)
class Kernel:
    name: str
    gamma: float
    degree: int

    def __call__(self, a: Array, b: Array) -> Array:
        return KERNELS[self.name].matrix(a, b, self.gamma, self.degree)

    @property
    def reach(self) -> float | None:
        reach = KERNELS[self.name].reach
        return reach(self.gamma) if reach else None

    def diagonal(self, x: Array) -> Array:
        """k(xᵢ, xᵢ) for each row, refusing values that arithmetic could not carry."""
        with np.errstate(over="ignore"):
            diagonal = np.concatenate([np.diag(self(x[rows], x[rows])) for rows in work.blocks(len(x), 64)])
        if not diagonal.max() <= LARGEST_VALUE:
            raise InputError(
                f"The kernel's values pass {LARGEST_VALUE:g} on this data. "
                "Lower γ or the degree, or standardise the features."
            )
        return diagonal


def factor(kernel: Kernel, x: Array) -> tuple[Array, Indices]:
    """Pivoted Cholesky: Φ with ΦΦᵀ = K to 1e-8, and the rows on which it is lower triangular."""
    rows = len(x)
    residual = kernel.diagonal(x)
    tolerance = max(TOLERANCE, 1e-14 * residual.max())
    columns = np.empty((min(rows, LOW_RANK), rows))
    pivots: list[int] = []
    with work.job("Factoring the kernel matrix", 3e-10 * rows * len(columns) ** 2):
        for rank in range(len(columns) + 1):
            pivot = int(residual.argmax())
            if residual[pivot] <= tolerance or rank == rows:
                return columns[:rank].T, np.array(pivots)
            if rank < len(columns):
                column = kernel(x[pivot : pivot + 1], x)[0] - columns[:rank, pivot] @ columns[:rank]
                columns[rank] = column / np.sqrt(residual[pivot])
                residual -= columns[rank] ** 2
                residual[pivot] = 0
                pivots.append(pivot)
                work.progress(rank / len(columns))
    with work.job("Factoring the kernel matrix", 2e-11 * rows**3, 2 * rows**2, "γ or the number of rows"):
        lower, order, rank, _ = lapack.dpstrf(kernel(x, x).T, tol=tolerance, lower=1, overwrite_a=1)
        for column_index in range(1, rank):
            lower[:column_index, column_index] = 0
        return lower[np.argsort(order), :rank], order[:rank].astype(np.intp) - 1
