"""Made-up data. Each shape draws the points of one class, without noise.

Links hold a seed, so what a seed gives must never change: RandomState's stream is frozen, and
a changed shape needs a new name.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from playground.arrays import Array
from playground.data.dataset import Dataset

# (random numbers, how many points, their label, noise) → points
Shape = Callable[[RandomState, int, int, float], Array]


def _jitter(rng: RandomState, points: Array, noise: float) -> Array:
    return points + noise * rng.standard_normal(points.shape)


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def blobs(rng: RandomState, count: int, label: int, noise: float) -> Array:
    cloud = _jitter(rng, np.zeros((count, 2)), 4 * noise) @ np.array([[1.0, 0.45], [0.0, 0.8]])
    return cloud + label * np.array([1.0, -0.25])


def separable(rng: RandomState, count: int, label: int, noise: float) -> Array:
    # Noise only pushes points away from the gap, so no noise level closes it.
    across = label * (0.3 + np.abs(rng.standard_normal(count)) * 4 * noise)
    along = rng.uniform(-2, 2, count)
    return np.column_stack([across, along]) @ np.array([[0.8, 0.6], [-0.6, 0.8]])


def stretched(rng: RandomState, count: int, label: int, noise: float) -> Array:
    cloud = _jitter(rng, np.zeros((count, 2)), 4 * noise) + label * np.array([0.5, 0.8])
    return cloud * np.array([10.0, 1.0])


def moons(rng: RandomState, count: int, label: int, noise: float) -> Array:
    arc = _polar(1.0, rng.uniform(0, np.pi, count)) - np.array([0.5, 0.25])
    return _jitter(rng, -label * arc, noise)


def circles(rng: RandomState, count: int, label: int, noise: float) -> Array:
    return _jitter(rng, _polar(0.6 if label > 0 else 1.6, rng.uniform(0, 2 * np.pi, count)), noise)


def xor(rng: RandomState, count: int, label: int, noise: float) -> Array:
    side = rng.choice([-1.0, 1.0], count)
    return _jitter(rng, rng.uniform(0.2, 1.6, (count, 2)) * np.column_stack([side, side * label]), noise)


def spirals(rng: RandomState, count: int, label: int, noise: float) -> Array:
    turn = np.sqrt(rng.uniform(0.02, 1, count))
    return _jitter(rng, label * _polar(2 * turn, 2.6 * np.pi * turn), noise / 2)


@dataclass(frozen=True)
class Generator:
    title: str
    shape: Shape


GENERATORS = {
    "blobs": Generator("Two blobs", blobs),
    "separable": Generator("Separable", separable),
    "stretched": Generator("Stretched blobs", stretched),
    "moons": Generator("Moons", moons),
    "circles": Generator("Circles", circles),
    "xor": Generator("XOR", xor),
    "spirals": Generator("Spirals", spirals),
}


def generate(name: str, n: int, noise: float, balance: float, flip: float, seed: int) -> Dataset:
    """`n` points, a share `balance` of them positive, and then a share `flip` of the labels reversed."""
    rng = RandomState(seed)
    positives = min(max(round(n * balance), 1), n - 1)
    shape = GENERATORS[name].shape
    x = np.vstack([shape(rng, n - positives, -1, noise), shape(rng, positives, 1, noise)])
    y = np.repeat([-1.0, 1.0], [n - positives, positives])
    y[rng.permutation(n)[: round(n * flip)]] *= -1
    return Dataset(x, y)


def iris() -> Dataset:
    """The two species of Fisher's irises that overlap, by their petals."""
    from plotly import data

    flowers = data.iris().query("species != 'setosa'")
    return Dataset(
        flowers[["petal_length", "petal_width"]].to_numpy(dtype=float),
        np.where(flowers["species"] == "virginica", 1.0, -1.0),
        ("petal length (cm)", "petal width (cm)"),
        ("versicolor", "virginica"),
    )
