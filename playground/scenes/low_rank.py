"""A model's scores at many points and steps, as a small product that the player multiplies out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from playground.common import estimates, work
from playground.common.arrays import Array

PROBABILITY_ERROR = 0.004
MAX_RANK = 64
# σ's slope is at most 1/4; a little is left over for the basis travelling as 16-bit integers.
SCORE_ERROR = 3.6 * PROBABILITY_ERROR
# Where scores are huge, an error this small beside the largest moves the boundary by less than a pixel.
RELATIVE_ERROR = 1e-4
CHECKED_STEPS = 6
SKETCH_ROWS = 4_096


@dataclass(frozen=True, eq=False)
class LowRank:
    """`error` is the largest error of a probability on a few steps, the worst among them."""

    coefficients: Array
    basis: Array
    error: float


def compress(scores_of: Callable[[Array], Array], places: int, weights: Array) -> LowRank:
    """`scores_of(weights)`, a linear map to so many places, at the lowest rank that keeps it right."""
    estimates.regions(len(weights), weights.shape[1], places).begin()
    # Each step counts alike, or a diverging run's last steps would crowd out the rest.
    squares = np.einsum("kp,kp->k", weights, weights)
    sizes = np.sqrt(np.maximum(squares, 1.0))[:, None]
    directions = _row_space(weights / sizes)
    mix = weights @ directions.T
    checked = np.linspace(0, len(weights) - 1, CHECKED_STEPS).astype(int)
    checked[1] = ((squares - np.einsum("kr,kr->k", mix, mix)) / sizes[:, 0] ** 2).argmax()
    scores, exact = np.split(scores_of(np.vstack([directions, weights[checked]])), [len(directions)])
    # The SVD of the scores of the path, through two small factors in place of the whole matrix.
    factor = np.linalg.qr(mix / sizes, mode="r")
    weighted = factor @ scores
    rotation = np.linalg.eigh(weighted @ weighted.T)[1][:, ::-1]
    basis = rotation.T @ weighted
    peaks = np.maximum(np.abs(basis).max(axis=1), 1e-300)
    coefficients = mix @ np.linalg.pinv(factor) @ rotation * peaks
    basis /= peaks[:, None]
    left_out = np.cumsum(np.abs(coefficients[:, ::-1]), axis=1)[:, ::-1]
    allowed = np.maximum(SCORE_ERROR, RELATIVE_ERROR * left_out[:, :1])
    rank = int(np.clip((left_out > allowed).any(axis=0).sum(), 1, MAX_RANK))
    coefficients, basis = coefficients[:, :rank], basis[:rank]
    error = np.abs(expit(coefficients[checked] @ basis) - expit(exact)).max()
    return LowRank(coefficients, basis, float(error))


def _row_space(rows: Array) -> Array:
    """Orthonormal directions that hold the rows, found from a random sketch of them."""
    width = MAX_RANK + 16
    sketch, rng = rows, np.random.RandomState(0)
    if len(rows) > width:
        sketch = np.zeros((width, rows.shape[1]))
        for block in work.blocks(len(rows), SKETCH_ROWS):
            sketch += rng.uniform(-1, 1, (width, len(rows[block]))) @ rows[block]
    _, singular, directions = np.linalg.svd(sketch, full_matrices=False)
    return directions[: max(1, int((singular > 1e-7 * singular[0]).sum()))]
