"""The plane through the data's space that a picture shows, where there are more than two features."""

from dataclasses import dataclass, replace

import numpy as np

from playground.common.arrays import Array
from playground.common.errors import InputError, quoted
from playground.data.dataset import Dataset
from playground.maths.models.layers import contrasted
from playground.maths.models.problem import FitProblem


@dataclass(frozen=True, eq=False)
class Projection:
    """`flat` is the data at its two coordinates. The place u on the picture is the point `origin + u @ axes`."""

    flat: Dataset
    origin: Array
    axes: Array
    caption: str


def along_the_scores(problem: FitProblem, weights: Array) -> Projection:
    """Across, the direction in which the scores of `weights` rise; up, the next such, or the widest that is left."""
    dataset, training = problem.split.dataset, ~problem.split.held_out
    mean, spread = dataset.x[training].mean(axis=0), dataset.x[training].std(axis=0)
    spread = np.where((spread > 0) & problem.choices.scale, spread, 1)
    centred = (dataset.x - mean) / spread
    products = centred[training].T @ centred[training]
    [scores] = contrasted(problem.objective.scores(weights[None]))
    scores = np.nan_to_num(scores - scores.mean(axis=0) * (len(scores) > 1))
    # For a linear model these are the directions of its weights.
    rises = np.linalg.lstsq(products, (scores @ centred[training]).T)[0]
    if len(scores) > 1:
        # Two mixtures of the classes' scores that vary the most.
        rises = rises @ np.linalg.eigh(rises.T @ products @ rises)[1][:, ::-1]
        rises *= np.sign(rises[np.abs(rises).argmax(axis=0), range(len(scores))])
    rise = rises[:, 0]
    first = rise / np.linalg.norm(rise) if np.linalg.norm(rise) > 1e-100 else np.eye(len(mean))[0]
    others = np.eye(len(mean)) - np.outer(first, first)
    second = np.linalg.eigh(others @ (products + np.eye(len(mean))) @ others)[1][:, -1]
    if len(scores) > 1 and np.linalg.norm(aside := others @ rises[:, 1]) > 1e-6 * np.linalg.norm(rise) + 1e-100:
        second = aside / np.linalg.norm(aside)
    directions = np.array([first, second * np.sign(second[np.abs(second).argmax()])])
    best = "best" if problem.optimum else "last"
    flat = replace(
        dataset,
        x=centred @ directions.T,
        features=(f"{best} model's direction", "sideways from that"),
    )
    return Projection(flat, mean, directions * spread, _caption(f"All {len(mean)} features, flattened onto a plane"))


def onto_features(problem: FitProblem, across: str, up: str) -> Projection:
    dataset = problem.split.dataset
    known = {name.casefold(): at for at, name in enumerate(dataset.features)}
    for name in filter(None, (across, up)):
        if name.casefold() not in known:
            raise InputError(f"The picture cannot show {quoted(name)}, which is not one of this model's features.")
    first = known.get(across.casefold(), int(known.get(up.casefold()) == 0))
    second = known[up.casefold()] if up and known[up.casefold()] != first else int(first == 0)
    axes, origin = np.eye(len(dataset.features))[[first, second]], dataset.x[~problem.split.held_out].mean(axis=0)
    flat = replace(
        dataset, x=dataset.x[:, [first, second]], features=(dataset.features[first], dataset.features[second])
    )
    caption = _caption(f"Two of {len(origin)} features, with the others held at their means")
    return Projection(flat, origin * (1 - axes.sum(axis=0)), axes, caption)


def with_classes_upwards(dataset: Dataset) -> Projection:
    """One feature, and a line of points for each of many classes."""
    flat = replace(dataset, x=np.column_stack([dataset.x, dataset.y]), features=(*dataset.features, "class number"))
    return Projection(flat, np.zeros(1), np.eye(2, 1), "")


def _caption(which: str) -> str:
    return f"{which}. Points lie off this slice, so a point's side of the line can mislead."
