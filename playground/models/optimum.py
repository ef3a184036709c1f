"""Whether the logistic objective has a minimum, and where, by SciPy's solvers."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linprog, minimize

from playground import work
from playground.arrays import Array
from playground.models.features import Features
from playground.models.logistic import LogisticObjective

# Up to this many weights the solver takes the whole Hessian; past it, gradients alone.
DENSE_UP_TO = 450
WORKING_ROWS = 500
# A polynomial kernel's columns span at most 66 dimensions, so this many mixtures of them span the same.
POLYNOMIAL_SPAN = 80


@dataclass(frozen=True, eq=False)
class Optimum:
    """`sharpness` is h. `exact` is false where the solver stopped before the gradient vanished."""

    weights: Array
    loss: float
    sharpness: float
    exact: bool


def optimum_cost(objective: LogisticObjective) -> float:
    rows, size = objective.phi.shape
    return 0.005 + rows * (1.5e-6 + size * (4e-9 * size if size <= DENSE_UP_TO else 4e-7))


def find_optimum(objective: LogisticObjective, features: Features, x: Array) -> Optimum | None:
    """The minimum, or None where the loss only approaches its lower bound."""
    size = features.size
    with work.job("Finding the optimum", optimum_cost(objective), lower="γ or the number of rows"):
        if not objective.lam.any() and _separable(objective, features, x):
            return None
        weights, exact = _solve_dense(objective) if size <= DENSE_UP_TO else _solve_large(objective)
        return Optimum(weights, float(objective.value(weights[None])[0]), objective.sharpness(weights), exact)


def _whitening(matrix: Array) -> Array:
    """M such that the columns of `matrix @ M` are orthonormal and span those of `matrix`."""
    lengths = np.linalg.norm(matrix, axis=0)
    lengths[lengths == 0] = 1
    _, singular, right = np.linalg.svd(np.linalg.qr(matrix / lengths, mode="r"), full_matrices=False)
    kept = singular > 1e-13 * singular[0]
    return right[kept].T / singular[kept] / lengths[:, None]


def _separable(objective: LogisticObjective, features: Features, x: Array) -> bool:
    """Whether some w gives no row a negative margin and some row a positive one."""
    if features.kernel is not None and features.kernel.reach is not None:
        # These kernels can take any values on distinct points, so one undisputed point is enough.
        _, place, repeats = np.unique(x, axis=0, return_inverse=True, return_counts=True)
        return bool((np.abs(np.bincount(place.ravel(), objective.y)) == repeats).any())
    phi = objective.phi
    if features.size > POLYNOMIAL_SPAN:
        mixtures = np.random.RandomState(0).standard_normal((features.size, POLYNOMIAL_SPAN))
        phi = phi @ (mixtures / np.sqrt(np.einsum("ij,ij->j", phi, phi))[:, None])
    signed = phi @ _whitening(phi) * objective.y[:, None] * np.sqrt(len(x))
    if not signed.shape[1]:
        return False
    # The programme starts from a few rows and takes in those that its answer gets wrong.
    working = np.arange(0, len(x), 1 + len(x) // WORKING_ROWS)
    while True:
        answer = linprog(-signed.mean(axis=0), -signed[working], np.zeros(len(working)), bounds=(-1, 1))
        if answer.x is None or answer.fun is None or -answer.fun < 1e-6 / len(x):
            return False
        margins = signed @ answer.x
        worst = np.argsort(margins)[:WORKING_ROWS]
        wrong = np.setdiff1d(worst[margins[worst] < -1e-9], working)
        if not len(wrong):
            return bool(margins.max() > 1e-5)
        working = np.concatenate([working, wrong])


def _solve_dense(objective: LogisticObjective) -> tuple[Array, bool]:
    # Solving in coordinates where the Hessian at 0 is the identity makes the features' units irrelevant.
    total = objective.c * len(objective.y)
    curvature = np.vstack([objective.phi * np.sqrt(objective.c / 4), np.diag(np.sqrt(2 * objective.lam))])
    basis = _whitening(curvature / np.sqrt(total))
    if not basis.shape[1]:
        return np.zeros(len(basis)), True
    data_term = LogisticObjective(objective.phi @ basis, objective.y, objective.c, np.zeros(basis.shape[1]))
    penalty = basis.T @ (objective.lam[:, None] * basis)

    def value_and_gradient(u: Array) -> tuple[float, Array]:
        work.progress(0.5)
        value, gradient = data_term.value_and_gradient(u[None])
        return (value[0] + u @ penalty @ u) / total, (gradient[0] + 2 * penalty @ u) / total

    def hessian(u: Array) -> Array:
        return (data_term.hessian(u[None])[0] + 2 * penalty) / total

    options = {"gtol": 1e-12, "maxiter": 200, "max_trust_radius": 1e9}
    answer = minimize(  # type: ignore[call-overload]
        value_and_gradient,
        np.zeros(basis.shape[1]),
        jac=True,
        hess=hessian,
        method="trust-exact",
        options=options,
    )
    weights = basis @ answer.x
    if basis.shape[1] < len(basis) and not objective.lam.any():
        # Of the many minimisers, take the shortest: it is the one that descent from zero finds.
        weights = np.linalg.lstsq(objective.phi, objective.phi @ weights)[0]
    return weights, bool(np.linalg.norm(answer.jac) < 1e-6)


def _solve_large(objective: LogisticObjective) -> tuple[Array, bool]:
    def value_and_gradient(w: Array) -> tuple[float, Array]:
        work.progress(0.5)
        value, gradient = objective.value_and_gradient(w[None])
        return value[0], gradient[0]

    start = np.zeros(objective.phi.shape[1])
    slope = np.linalg.norm(value_and_gradient(start)[1])
    options = {"gtol": 1e-9 * slope, "ftol": 1e-15, "maxfun": 600, "maxiter": 600, "maxcor": 30}
    answer = minimize(value_and_gradient, start, jac=True, method="L-BFGS-B", options=options)  # type: ignore[call-overload]
    return answer.x, bool(np.linalg.norm(answer.jac) <= 1e-5 * slope)
