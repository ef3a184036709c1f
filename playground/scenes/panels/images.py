"""A table of square images: each class's weights as an image, and the images that are still wrong."""

import math
import re
from dataclasses import replace

import numpy as np

from playground.common import work
from playground.common.arrays import Array
from playground.common.cache import PROBLEMS, cached
from playground.common.errors import quoted
from playground.data.dataset import SMALLEST_IMAGE, Dataset
from playground.maths.models.layers import contrasted
from playground.maths.models.problem import FitProblem
from playground.scenes.axes import bare_frame
from playground.scenes.layers import LegendEntry, Tiles
from playground.scenes.panels.row_scores import skipping, within_limit
from playground.scenes.scene import Panel
from playground.scenes.tracks import Track, fixed
from playground.studies.measures import drawn_rows

PIXEL_NAME = re.compile(r"(?i)pi?x(el)?[ _]?\d")
MOST_WRONG, MOST_IMAGE_STEPS, LONGEST_NAME = 20, 100, 5


@cached(PROBLEMS)
def image_side(dataset: Dataset) -> int:
    """0 unless the features are named as pixels, or each is more like the one below it than one half a row away."""
    side = math.isqrt(len(dataset.features))
    if dataset.target or side**2 != len(dataset.features) or side**2 < SMALLEST_IMAGE:
        return 0
    x = dataset.x[drawn_rows(len(dataset.y))]
    x = x - x.mean(axis=0)
    own, beside, halfway, below = (np.mean(x[:, lag:] * x[:, : side**2 - lag]) for lag in (0, 1, side // 2, side))
    alike = min(beside, below) > 0.2 * own and halfway < 0.7 * below
    return side if alike or all(map(PIXEL_NAME.match, dataset.features)) else 0


def tiles_panel(id: str, title: str, tiles: Tiles, count: int, caption: str) -> Panel:
    frame = bare_frame((-0.5, tiles.columns - 0.5), (0.5 - math.ceil(count / tiles.columns), 0.5))
    return Panel(id, title, frame, [tiles], caption=caption, quiet=True)


def _bottom_up(images: Array, side: int) -> Array:
    return images.reshape(*images.shape[:-1], side, side)[..., ::-1, :].reshape(images.shape)


def weight_images_panel(problem: FitProblem, weights: Track, side: int) -> Panel:
    dataset, some = problem.split.dataset, within_limit(weights)
    [matrix] = problem.model.layers.matrices(some.values, problem.features.size)
    images = _bottom_up(contrasted(matrix)[..., -(side**2) :], side)
    images /= np.maximum(np.quantile(np.abs(images), 0.99, axis=(1, 2), keepdims=True), 1e-300)
    names = [quoted(name, 2 * LONGEST_NAME)[1:-1] for name in dataset.classes[-images.shape[1] :]]
    columns = math.ceil((0.8 * len(names)) ** 0.5)
    tiles = Tiles(replace(some, values=images.clip(-1, 1), follows=None), side, names, columns, pixels=True)
    caption = f"A pixel's colour is its weight, against the largest at this step. {skipping(some)}"
    keys = [LegendEntry("■", "@positive", "ink counts for it"), LegendEntry("■", "@negative", "against it")]
    return replace(tiles_panel("weights", "Each class's weights", tiles, len(names), caption), keys=keys)


def wrong_images_panel(problem: FitProblem, weights: Track, side: int) -> Panel:
    """The test rows come first. Each pair of a row and what it is called is one picture."""
    split, dataset, some = problem.split, problem.split.dataset, weights.thinned(MOST_IMAGE_STEPS)
    rows = drawn_rows(len(dataset.y))
    rows = rows[np.argsort(~split.held_out[rows], kind="stable")]
    x, classes = split.units.scaled(dataset.x[rows]), len(dataset.classes)
    predictions = [
        problem.predictions(problem.model.scores(some.values[at], x)) for at in work.blocks(len(some.values), 20)
    ]
    pairs = np.full((len(some.values), MOST_WRONG), -1)
    for step, called in enumerate(np.vstack(predictions)):
        wrong = np.flatnonzero(called != dataset.y[rows])[:MOST_WRONG]
        pairs[step, : len(wrong)] = rows[wrong] * classes + called[wrong]
    pool = np.unique(pairs[pairs >= 0])
    shown = np.where(pairs < 0, -1, np.searchsorted(pool, pairs))
    names = [quoted(name, LONGEST_NAME)[1:-1] for name in dataset.classes]
    labels = [f"{names[int(dataset.y[each // classes])]} → {names[each % classes]}" for each in pool]
    ink = (dataset.x[pool // classes] - dataset.x.min()) / (np.ptp(dataset.x) or 1)
    tiles = Tiles(
        fixed(_bottom_up(ink.round(2), side)),
        side,
        labels,
        4,
        ["@ink"] * 2,
        replace(some, values=shown, follows=None),
        True,
    )
    caption = f"Up to {MOST_WRONG} of the rows that are wrong, with the test rows first. {skipping(some)}"
    panel = tiles_panel("wrong", "Still wrong", tiles, MOST_WRONG, caption)
    return replace(panel, keys=[LegendEntry("", "@muted", "its class → what it is called")])
